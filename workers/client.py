"""Train and predict through the workers. ``settings`` must name a running Neo4j and Redis."""

import datetime as dt
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import msgspec

from graphstore import forecasts
from graphstore.connection import Row
from graphstore.forecasts import Forecast, subjects
from graphstore.operations import runs
from graphstore.operations.runs import Run
from graphstore.stored import now
from learners.model import Progress, no_progress
from workers.choices import check_training, choose_legislature
from workers.errors import JobError
from workers.settings import Settings
from workers.submission import follow, new_id, run_job, submit

__all__ = ["PredictResult", "choose_legislature", "follow", "predict", "run_job", "submit", "train"]


class PredictResult(msgspec.Struct, frozen=True, kw_only=True):
    run: Run
    #: Forecasts that are new, and those that the graph had already.
    created: int
    unchanged: int
    #: Members' predictions in all of them.
    predictions: int
    forecasts: list[Forecast]
    #: Each member's prediction, when there is just one forecast.
    members: list[Row]
    warnings: list[str]


def train(
    settings: Settings,
    model: str,
    *,
    legislature: str | None = None,
    since: dt.date | None = None,
    until: dt.date | None = None,
    validate_from: dt.date | None = None,
    seed: int = 0,
    options: Mapping[str, Any] | None = None,
    detach: bool = False,
    progress: Progress = no_progress,
) -> Run:
    """Train up to ``until``, by default the last roll call, and make the run current."""
    check_training(model, since, until, validate_from, seed)
    with settings.graph() as graph:
        legislature = choose_legislature(graph, legislature)
        last = subjects.last_roll_call_day(graph, legislature, until)
        if last is None or last < (since or last):
            raise JobError(
                f"{legislature} has no roll calls from {since or 'the start'} to {until or 'the end'}"
            )
        id = new_id(f"{model}-{legislature}")
        run = Run(
            id=id,
            job=id,
            legislature=legislature,
            model=model,
            created_at=now(),
            trained_since=since,
            trained_until=until or last,
            validate_from=validate_from,
            seed=seed,
            options=dict(options or {}),
        )
        submit(settings, "training", {"run": run, "make_current": True}, id)
        runs.create(graph, run)
        if not detach:
            follow(settings, id, progress)
        return runs.named(graph, id)


def predict(
    settings: Settings,
    model: str,
    *,
    legislature: str | None = None,
    bill: str | None = None,
    motion: str | None = None,
    roll_call: str | None = None,
    start: dt.date | None = None,
    end: dt.date | None = None,
    draft: Path | None = None,
    run: str | None = None,
    chamber: str | None = None,
    kind: str | None = None,
    progress: Progress = no_progress,
) -> PredictResult:
    """Forecast a bill, a motion, a roll call, the roll calls from ``start`` to ``end``, or a draft."""
    from workers.wanted import Wanted  # it imports much that only predicting needs

    wanted = Wanted(model, legislature, bill, motion, roll_call, start, end, draft, run, chamber, kind)
    with settings.graph() as graph:
        chosen, request, warnings = wanted.resolve(graph)
        written = run_job(
            settings, "forecast", {"legislature": chosen.legislature, "request": request}, progress
        )
        made = forecasts.read(graph, written["forecasts"])
        members = forecasts.members(graph, made[0].id) if len(made) == 1 else []
    if seen := sum(forecast.in_sample for forecast in made):
        warnings.append(
            f"the run was trained up to {chosen.trained_until}, so {seen} of these backtests are in sample: "
            "they flatter the model, and no scoreboard counts them"
        )
    if written["skipped"]:
        warnings.append(f"{model} had no member to predict on {written['skipped']} of the roll calls")
    return PredictResult(
        run=chosen,
        created=written["created"],
        unchanged=len(made) - written["created"],
        predictions=sum(forecast.members for forecast in made),
        forecasts=made,
        members=members,
        warnings=warnings,
    )
