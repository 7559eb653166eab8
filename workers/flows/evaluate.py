"""Train up to a day and score the roll calls after it. Sessions spread over the workers."""

import datetime as dt
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import msgspec
from msgspec.structs import replace

from graphstore.forecasts import subjects
from graphstore.operations import runs
from graphstore.operations.runs import Run
from graphstore.stored import now
from learners.model import Progress, Training, no_progress
from learners.tasks.member_vote.backtest import Period, averaged, backtest, rolling_periods
from workers import snapshots
from workers.engine.client import follow, submit
from workers.engine.queues import TRAIN_QUEUE
from workers.engine.tasks import Job, task
from workers.errors import JobError, RequestError
from workers.flows.checks import choose_legislature
from workers.flows.export import Exported, export
from workers.flows.train import TrainRequest
from workers.settings import Settings

DEFAULT_SCOPES = {"party-matters": "passage", "tec": "speakers"}
_DAY = dt.timedelta(days=1)


class EvaluateRequest(TrainRequest, frozen=True, kw_only=True):
    """What to train, and what to score. Training and testing meet unless both ends are given."""

    start: dt.date | None = None
    end: dt.date | None = None
    scope: str | None = None
    rolling: bool = False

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
        super().__post_init__()

    @property
    def last_trained(self) -> dt.date | None:
        return self.until or (self.start - _DAY if self.start and not self.rolling else None)

    @property
    def first_tested(self) -> dt.date | None:
        return self.start or (self.until + _DAY if self.until else None)

    @property
    def scored(self) -> str:
        """The scope in force."""
        return self.scope or DEFAULT_SCOPES.get(self.model, "all")


def evaluate(settings: Settings, request: EvaluateRequest, progress: Progress = no_progress) -> Run:
    """The run's ``metrics`` hold the scores. It keeps no weights, so it is never current."""
    with settings.graph() as graph:
        legislature = choose_legislature(graph, request.legislature)
        last = subjects.last_roll_call_day(graph, legislature, request.end)
    if last is None or last < (request.first_tested or last):
        raise JobError(
            f"{legislature} has no roll calls to test on from {request.first_tested or 'the start'}"
            f" to {request.end or 'the end'}"
        )
    run = request.new_run(legislature, "evaluate")
    request = replace(request, legislature=legislature, end=request.end or last)
    submit(settings, "evaluate", {"run": run, "request": request}, run.id)
    return msgspec.convert(follow(settings, run.id, progress), Run)


@task("evaluate")
def evaluation(job: Job, run: Run, request: EvaluateRequest) -> Run:
    scope, start, end, rolling = request.scored, request.first_tested, request.end, request.rolling
    assert end
    with registered(job, run):
        snapshot = job.call(export, legislature=run.legislature, as_of=snapshots.day_after(end))
        common = {"snapshot": snapshot.name, "scope": scope}
        if rolling:
            periods, notes = job.call(find_sessions, since=run.trained_since, start=start, **common)
        else:
            assert run.trained_until and start
            periods, notes = [Period(run.trained_until, start, end)], []
        found = job.map(score_period, [{"run": run, "period": period, **common} for period in periods])
    pooled = {
        "scope": scope,
        "sessions": found,
        "notes": notes,
        "from": found[0]["from"],
        "to": found[-1]["to"],
    }
    scores = averaged(found) | pooled if rolling else found[0]
    return done(job, replace(run, settings=found[0]["settings"], metrics=scores), snapshot)


@task("find-sessions")
def find_sessions(
    job: Job, snapshot: str, scope: str, since: dt.date | None, start: dt.date | None
) -> tuple[list[Period], list[str]]:
    return rolling_periods(snapshots.shared(job.storage, snapshot), scope, since, start)


@task("backtest", queue=TRAIN_QUEUE)
def score_period(job: Job, run: Run, snapshot: str, period: Period, scope: str) -> dict[str, Any]:
    training = Training(period.until, run.trained_since, run.validate_from, run.seed, run.options)
    return backtest(
        snapshots.shared(job.storage, snapshot), run.model, training, period, scope, job.workspace()
    )


@contextmanager
def registered(job: Job, run: Run) -> Iterator[None]:
    runs.record(job.graph, replace(run, status="running"))
    try:
        yield
    except JobError as error:
        runs.record(job.graph, replace(run, status="failed", error=str(error), finished_at=now()))
        raise


def done(job: Job, run: Run, snapshot: Exported) -> Run:
    run = replace(run, snapshot=snapshot.hash, data_version=snapshot.data_version)
    run = replace(run, status="done", timings=job.timings(), finished_at=now())
    runs.record(job.graph, run)
    return run
