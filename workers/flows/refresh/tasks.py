"""What a schedule runs: load new data; then, for each model, retrain, forecast and prune.

A step that fails is reported and the rest go on, so that a publisher's bad night still leaves forecasts.
"""

import datetime as dt
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import msgspec

from graphstore.forecasts import subjects
from graphstore.operations import runs, schedules
from graphstore.operations.runs import Run
from graphstore.operations.schedules import Plan
from workers.engine.tasks import Job, task
from workers.errors import JobError
from workers.flows.predict.request import PredictRequest
from workers.flows.predict.tasks import forecast
from workers.flows.refresh.retrain import retrain
from workers.flows.refresh.scheduling import BUILT_IN
from workers.weights import prune_run

#: Hansard is corrected for some days after a sitting, so a fetch looks back this far from the last division.
LOOK_BACK = dt.timedelta(days=14)
_FAULTS_LISTED = 10


class Report(msgspec.Struct):
    lines: list[str] = msgspec.field(default_factory=list)
    failed: bool = False

    def add(self, other: "Report") -> None:
        self.lines += other.lines
        self.failed |= other.failed

    def faults(self, step: str, faults: list[str]) -> None:
        self.add(Report([f"{step} failed: {fault}" for fault in faults[:_FAULTS_LISTED]], bool(faults)))

    @contextmanager
    def step(self, name: str) -> Iterator[None]:
        try:
            yield
        except JobError as error:
            self.faults(name, [str(error)])


@task("refresh")
def refresh(job: Job, legislature: str, plan: Plan) -> Report:
    report = Report()
    if plan.fetch:
        with report.step("fetch"):
            report.add(job.call(fetch, legislature=legislature, congresses=plan.congresses))
    if plan.paths:
        with report.step("ingest"):
            report.add(job.call(ingest, legislature=legislature, paths=plan.paths))
    with report.step("refresh"):
        calls = [{"legislature": legislature, "model": model, "plan": plan} for model in plan.models]
        for outcome in job.map(refresh_model, calls):
            report.add(outcome)
    schedules.report(job.graph, job.id, "failed" if report.failed else "done", report.lines)
    return report


@task("fetch")
def fetch(job: Job, legislature: str, congresses: list[int]) -> Report:
    from workers.flows import (
        fetch as fetching,  # the readers are slow to import, and most workers never need them
    )

    def progress(text: str) -> None:
        job.progress(text, 0, 0)

    if legislature == "us":
        fetched = fetching.download_us(
            job.settings, congresses or [fetching.current_congress()], progress=progress
        )
    else:
        today = dt.date.today()
        last = subjects.last_roll_call_day(job.graph, legislature, today) or today
        fetched = fetching.download_uk(job.settings, last - LOOK_BACK, progress=progress)
    report = Report([f"fetch: {fetched.downloaded} downloaded, {fetched.unchanged} unchanged"])
    report.faults("fetch", [f"{failure.url}: {failure.cause}" for failure in fetched.failures])
    # The files lie on this machine, so it is this worker that must read them.
    report.add(ingest.function(job, legislature, [str(path) for path in fetched.paths]))
    return report


@task("ingest")
def ingest(job: Job, legislature: str, paths: list[str]) -> Report:
    from workers.flows.ingest import ingest_paths

    own = None if legislature in BUILT_IN else legislature
    loaded = ingest_paths(job.graph, map(Path, paths), legislature=own, progress=job.progress)
    report = Report([f"ingest: {loaded.created} created, {loaded.updated} updated, {loaded.removed} removed"])
    report.faults("ingest", [f"{rejected.file}: {rejected.cause}" for rejected in loaded.rejections])
    return report


@task("refresh-model")
def refresh_model(job: Job, legislature: str, model: str, plan: Plan) -> Report:
    report, which = Report(), {"legislature": legislature, "model": model}
    with report.step(f"{model}: retraining"):
        report.lines.append(f"{model}: {job.call(retrain, plan=plan, **which)}")
    with report.step(f"{model}: forecasting"):
        if request := job.call(find_pending, limit=plan.pending, **which):
            written = job.call(forecast, request=request)
            report.lines.append(
                f"{model}: {written.created} new forecasts for {len(request.measures)} pending measures"
            )
    with report.step(f"{model}: pruning"):
        if pruned := job.call(prune, keep=plan.keep, **which):
            report.lines.append(f"{model}: pruned {', '.join(pruned)}")
    return report


@task("find-pending")
def find_pending(job: Job, legislature: str, model: str, limit: int) -> PredictRequest | None:
    current = runs.current(job.graph, model, legislature)
    measures = tuple(subjects.pending(job.graph, legislature, limit))
    if not current or not measures:
        return None
    return PredictRequest(
        model=model,
        legislature=legislature,
        run=current[0].id,
        today=job.created_at.date(),
        measures=measures,
        lenient=True,
    )


@task("prune")
def prune(job: Job, legislature: str, model: str, keep: int) -> list[str]:
    old = prunable(runs.find(job.graph, legislature, model), keep)
    return [run.id for run in old if prune_run(job.settings, job.graph, run.id)]


def prunable(found: Sequence[Run], keep: int) -> list[Run]:
    """Of one model's runs, newest first: scheduled ones past the newest ``keep``.

    Runs trained by hand are never among them, nor the current run, nor the one that was current before it.
    """
    promoted = sorted(
        (run for run in found if run.usable and run.promoted_at), key=lambda run: run.promoted_at or 0
    )
    needed = {run.id for run in promoted[-2:]}
    ended = [run for run in found if run.origin == "schedule" and run.status in ("done", "failed")]
    return [run for run in ended[keep:] if not run.current and run.id not in needed]
