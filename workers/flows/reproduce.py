"""Run a paper's experiments. Its trials spread over the workers."""

from typing import Any

import msgspec
from msgspec.structs import replace

from graphstore.forecasts import subjects
from graphstore.operations.runs import Run
from learners.model import Progress, no_progress
from learners.reproduce import PAPERS, Plan, Result, Table, Trial, reproduction
from workers import snapshots
from workers.engine.client import follow, submit
from workers.engine.queues import TRAIN_QUEUE
from workers.engine.tasks import Job, task
from workers.errors import RequestError
from workers.flows.checks import choose_legislature
from workers.flows.evaluate import done, registered
from workers.flows.export import export
from workers.flows.train import TrainRequest
from workers.settings import Settings


class ReproduceRequest(TrainRequest, frozen=True, kw_only=True):
    """``model`` names the paper, which sets its own dates."""

    def __post_init__(self) -> None:
        if self.model not in PAPERS:
            raise RequestError(f"unknown paper {self.model!r}: choose from {', '.join(PAPERS)}")
        super().__post_init__()


def reproduce(settings: Settings, request: ReproduceRequest, progress: Progress = no_progress) -> Run:
    """The run's ``metrics`` hold ``tables`` and ``notes``. The paper's legislature is used if it is there."""
    legislature, studied = request.legislature, PAPERS[request.model][1]
    with settings.graph() as graph:
        if legislature is None and subjects.last_roll_call_day(graph, studied, None):
            legislature = studied
        run = request.new_run(choose_legislature(graph, legislature), "reproduce")
    submit(settings, "reproduce", {"run": run}, run.id)
    return msgspec.convert(follow(settings, run.id, progress), Run)


@task("reproduce")
def experiments(job: Job, run: Run) -> Run:
    with registered(job, run):
        snapshot = job.call(export, legislature=run.legislature, as_of=None)
        common = {"paper": run.model, "snapshot": snapshot.name}
        plan = job.call(plan_trials, options=run.options | {"seed": run.seed}, **common)
        results = job.map(run_trial, [{"trial": trial, **common} for trial in plan.trials])
        tables = job.call(tabulate, paper=run.model, trials=plan.trials, results=results)
    return done(
        job, replace(run, metrics={"tables": msgspec.to_builtins(tables), "notes": plan.notes}), snapshot
    )


# A paper's module imports torch, so all three of its steps run where training does.
@task("plan-trials", queue=TRAIN_QUEUE)
def plan_trials(job: Job, paper: str, snapshot: str, options: dict[str, Any]) -> Plan:
    return reproduction(paper).plan(snapshots.shared(job.storage, snapshot), options)


@task("trial", queue=TRAIN_QUEUE)
def run_trial(job: Job, paper: str, snapshot: str, trial: Trial) -> Result:
    return reproduction(paper).run(snapshots.shared(job.storage, snapshot), trial, job.workspace())


@task("tabulate", queue=TRAIN_QUEUE)
def tabulate(job: Job, paper: str, trials: list[Trial], results: list[Result]) -> list[Table]:
    return reproduction(paper).tables(trials, results)
