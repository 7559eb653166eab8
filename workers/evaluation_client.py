"""Evaluate and reproduce through the workers. ``settings`` must name a running Neo4j and Redis."""

import datetime as dt
from collections.abc import Mapping
from typing import Any

import msgspec

from graphstore.forecasts import subjects
from graphstore.operations.runs import Run
from graphstore.stored import now
from learners.model import Progress, no_progress
from learners.reproduce import PAPERS
from workers.choices import check_training, choose_legislature
from workers.errors import JobError, RequestError
from workers.settings import Settings
from workers.submission import follow, new_id, submit

DEFAULT_SCOPES = {"party-matters": "passage", "tec": "speakers"}
_DAY = dt.timedelta(days=1)


class Evaluation(msgspec.Struct, frozen=True, kw_only=True):
    """What to evaluate. Dates include their day, and training and testing meet unless both ends are given."""

    model: str
    legislature: str | None = None
    since: dt.date | None = None
    until: dt.date | None = None
    validate_from: dt.date | None = None
    start: dt.date | None = None
    end: dt.date | None = None
    scope: str | None = None
    rolling: bool = False
    seed: int = 0
    options: dict[str, Any] = {}

    def __post_init__(self) -> None:
        if self.rolling and (self.until or self.validate_from):
            raise RequestError(
                "--rolling trains up to each session, so it takes no --until or --validate-from"
            )
        if not (self.rolling or self.until or self.start):
            raise RequestError("say where training ends with --until or --from, or use --rolling")
        if self.until and self.start and self.start <= self.until:
            raise RequestError(
                f"the test range must follow training: --from {self.start} is not after --until {self.until}"
            )
        if self.until == dt.date.max or self.start == dt.date.min:
            raise RequestError("the dates leave no day for either training or testing")
        if self.end and self.first_tested and self.end < self.first_tested:
            raise RequestError(f"--to {self.end} is before the test range starts, on {self.first_tested}")
        check_training(self.model, self.since, self.last_trained, self.validate_from, self.seed)

    @property
    def last_trained(self) -> dt.date | None:
        return self.until or (self.start - _DAY if self.start and not self.rolling else None)

    @property
    def first_tested(self) -> dt.date | None:
        return self.start or (self.until + _DAY if self.until else None)


def evaluate(settings: Settings, asked: Evaluation, progress: Progress = no_progress) -> Run:
    """The run's ``metrics`` hold the scores. It keeps no weights, so it is never current."""
    with settings.graph() as graph:
        legislature = choose_legislature(graph, asked.legislature)
        last = subjects.last_roll_call_day(graph, legislature, asked.end)
    if last is None or last < (asked.first_tested or last):
        raise JobError(
            f"{legislature} has no roll calls to test on from {asked.first_tested or 'the start'}"
            f" to {asked.end or 'the end'}"
        )
    id = new_id(f"evaluate-{asked.model}-{legislature}")
    run = Run(
        id=id,
        job=id,
        origin="evaluate",
        legislature=legislature,
        model=asked.model,
        created_at=now(),
        trained_since=asked.since,
        trained_until=asked.last_trained,
        validate_from=asked.validate_from,
        seed=asked.seed,
        options=asked.options,
    )
    scope = asked.scope or DEFAULT_SCOPES.get(asked.model, "all")
    end = asked.end or last
    params = {"scope": scope, "start": asked.first_tested, "end": end, "rolling": asked.rolling}
    return _run(settings, run, params, progress)


def check_paper(paper: str, seed: int) -> None:
    if paper not in PAPERS:
        raise RequestError(f"unknown paper {paper!r}: choose from {', '.join(PAPERS)}")
    check_training(paper, None, None, None, seed)


def reproduce(
    settings: Settings,
    paper: str,
    *,
    legislature: str | None = None,
    seed: int = 0,
    options: Mapping[str, Any] | None = None,
    progress: Progress = no_progress,
) -> Run:
    """The run's ``metrics`` hold ``tables`` and ``notes``. The paper's legislature is used if it is there."""
    check_paper(paper, seed)
    with settings.graph() as graph:
        studied = PAPERS[paper][1]
        if legislature is None and subjects.last_roll_call_day(graph, studied, None):
            legislature = studied
        legislature = choose_legislature(graph, legislature)
    id = new_id(f"reproduce-{paper}-{legislature}")
    run = Run(
        id=id,
        job=id,
        origin="reproduce",
        legislature=legislature,
        model=paper,
        created_at=now(),
        seed=seed,
        options=dict(options or {}),
    )
    return _run(settings, run, {}, progress)


def _run(settings: Settings, run: Run, params: Mapping[str, Any], progress: Progress) -> Run:
    submit(settings, run.origin, {"run": run, **params}, run.id)
    return msgspec.convert(follow(settings, run.id, progress), Run)
