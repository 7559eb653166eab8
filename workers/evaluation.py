"""`evaluate` and `reproduce` as jobs. Sessions and trials fan out over the workers."""

import datetime as dt
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from typing import Any

import msgspec
from msgspec.structs import replace

from graphstore.operations import runs
from graphstore.operations.runs import Run
from graphstore.snapshot import Snapshot
from graphstore.stored import now
from learners.model import Training
from learners.reproduce import Plan, Result, Table, Trial, reproduction
from learners.tasks.member_vote.backtest import Period, averaged, backtest, rolling_periods
from workers import snapshots
from workers.errors import JobError
from workers.queues import TRAIN_QUEUE
from workers.tasks import Job, task


@task("evaluate")
def evaluate(job: Job, run: Run, scope: str, start: dt.date | None, end: dt.date, rolling: bool) -> Run:
    with _registered(job, run):
        snapshot = job.call(snapshots.export, legislature=run.legislature, as_of=snapshots.day_after(end))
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
    return _done(job, replace(run, settings=found[0]["settings"], metrics=scores), snapshot)


@task("find-sessions")
def find_sessions(
    job: Job, snapshot: str, scope: str, since: dt.date | None, start: dt.date | None
) -> tuple[list[Period], list[str]]:
    return rolling_periods(_load(job.storage.folder(snapshot)), scope, since, start)


@task("backtest", queue=TRAIN_QUEUE)
def score_period(job: Job, run: Run, snapshot: str, period: Period, scope: str) -> dict[str, Any]:
    training = Training(period.until, run.trained_since, run.validate_from, run.seed, run.options)
    return backtest(_load(job.storage.folder(snapshot)), run.model, training, period, scope, job.workspace())


@task("reproduce")
def reproduce(job: Job, run: Run) -> Run:
    with _registered(job, run):
        snapshot = job.call(snapshots.export, legislature=run.legislature, as_of=None)
        common = {"paper": run.model, "snapshot": snapshot.name}
        plan = job.call(plan_trials, options=run.options | {"seed": run.seed}, **common)
        results = job.map(run_trial, [{"trial": trial, **common} for trial in plan.trials])
        tables = job.call(tabulate, paper=run.model, trials=plan.trials, results=results)
    return _done(
        job, replace(run, metrics={"tables": msgspec.to_builtins(tables), "notes": plan.notes}), snapshot
    )


# A paper's module imports torch, so all three of its steps run where training does.
@task("plan-trials", queue=TRAIN_QUEUE)
def plan_trials(job: Job, paper: str, snapshot: str, options: dict[str, Any]) -> Plan:
    return reproduction(paper).plan(_load(job.storage.folder(snapshot)), options)


@task("trial", queue=TRAIN_QUEUE)
def run_trial(job: Job, paper: str, snapshot: str, trial: Trial) -> Result:
    return reproduction(paper).run(_load(job.storage.folder(snapshot)), trial, job.workspace())


@task("tabulate", queue=TRAIN_QUEUE)
def tabulate(job: Job, paper: str, trials: list[Trial], results: list[Result]) -> list[Table]:
    return reproduction(paper).tables(trials, results)


@lru_cache(maxsize=1)
def _load(folder: Path) -> Snapshot:
    return Snapshot.load(folder)


@contextmanager
def _registered(job: Job, run: Run) -> Iterator[None]:
    runs.record(job.graph, replace(run, status="running"))
    try:
        yield
    except JobError as error:
        runs.record(job.graph, replace(run, status="failed", error=str(error), finished_at=now()))
        raise


def _done(job: Job, run: Run, snapshot: snapshots.Exported) -> Run:
    run = replace(run, snapshot=snapshot.hash, data_version=snapshot.data_version)
    run = replace(run, status="done", timings=job.timings(), finished_at=now())
    runs.record(job.graph, run)
    return run
