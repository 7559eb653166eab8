"""Export, train and register a run."""

from functools import lru_cache
from pathlib import Path

import msgspec
from msgspec.structs import replace

from graphstore.operations import runs
from graphstore.operations.runs import Run
from graphstore.stored import as_json, now
from learners.model import Model, Training, model_class
from learners.view import View
from workers import snapshots
from workers.errors import JobError
from workers.queues import TRAIN_QUEUE
from workers.storage import Storage
from workers.tasks import Job, task

#: Beside the weights: the run as training left it.
RUN_FILE = "run.json"
MODELS_FOLDER = "models"


@task("training")
def training(job: Job, run: Run, make_current: bool) -> str:
    assert run.trained_until
    try:
        runs.create(job.graph, run)
        as_of = snapshots.day_after(run.trained_until)
        snapshot = job.call(snapshots.export, legislature=run.legislature, as_of=as_of)
        run = replace(run, snapshot=snapshot.hash, data_version=snapshot.data_version)
        run = replace(job.call(train, run=run, snapshot=snapshot.name), status="done")
    except JobError as error:
        _end(job, replace(run, status="failed", error=str(error)), make_current=False)
        raise
    _end(job, run, make_current)
    return run.id


@task("train", queue=TRAIN_QUEUE)
def train(job: Job, run: Run, snapshot: str) -> Run:
    name = weights(run.id)
    if not job.storage.has(name):
        runs.record(job.graph, replace(run, status="running"))
        job.progress("loading the snapshot", 0, 0)
        model, trained = _fit(job, run, View(snapshots.load(job.storage, snapshot)))
        with job.storage.writing(name) as folder:
            model.save(folder)
            (folder / RUN_FILE).write_text(as_json(trained), encoding="utf-8")
    return msgspec.json.decode((job.storage.folder(name) / RUN_FILE).read_bytes(), type=Run)


def weights(run: str) -> str:
    """Where a run's model lies in the storage."""
    return f"{MODELS_FOLDER}/{run}"


def trained_model(storage: Storage, run: Run) -> Model:
    """The last few stay in memory."""
    return _load(run.model, storage.folder(weights(run.id)))


def _fit(job: Job, run: Run, view: View) -> tuple[Model, Run]:
    assert run.trained_until
    asked = Training(run.trained_until, run.trained_since, run.validate_from, run.seed, run.options)
    days = view.questions(run.trained_since)["date"]
    if days.empty:
        raise JobError(f"{run.legislature} has no roll calls from {run.trained_since} to {run.trained_until}")
    model = model_class(run.model).fit(view, asked, job.workspace())
    return model, replace(run, settings=model.settings, metrics=model.metrics, last_trained=days.max().date())


def _end(job: Job, run: Run, make_current: bool) -> None:
    runs.record(job.graph, replace(run, timings=job.timings(), finished_at=now()), make_current=make_current)


@lru_cache(maxsize=3)
def _load(model: str, folder: Path) -> Model:
    return model_class(model).load(folder)
