"""Export, predict and write back."""

import hashlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
import pandas as pd

from graphstore import forecasts, runs
from graphstore.connection import Graph
from graphstore.export import data_version
from graphstore.forecasts import Forecast
from graphstore.nodes import as_json
from graphstore.runs import Run
from learners.model import LearnerError, Predictions, Progress
from workers import snapshots
from workers.errors import JobError
from workers.questions import Asked, Request, ask
from workers.snapshots import Exported
from workers.tasks import Job, task
from workers.training import trained_model

#: Questions that a model gets at once. This bounds the memory of a long range.
CHUNK = 1000
#: Predictions in one file, and so in one transaction.
BATCH = 20_000


class Predicted(msgspec.Struct, frozen=True):
    #: The place in the storage of the batches to write.
    name: str
    #: The ids of all forecasts that answer the request, in order, new or not.
    forecasts: list[str]
    #: Questions for which the model predicted nobody.
    skipped: int


class Written(msgspec.Struct, frozen=True):
    forecasts: list[str]
    created: int
    skipped: int


@task("forecast")
def forecast(job: Job, legislature: str, request: Request) -> Written:
    """Always from a snapshot of everything, so that a question has one answer however it was asked."""
    snapshot = job.call(snapshots.export, legislature=legislature, as_of=None)
    predicted = job.call(predict, request=request, snapshot=snapshot)
    created = job.call(write_back, run=request.run, predicted=predicted, version=snapshot.data_version)
    return Written(predicted.forecasts, created, predicted.skipped)


@task("predict")
def predict(job: Job, request: Request, snapshot: Exported) -> Predicted:
    run = runs.named(job.graph, request.run)
    job.progress("loading the snapshot", 0, 0)
    asked = ask(snapshots.view(job.storage, snapshot.name), request)
    questions = asked.questions
    keys = questions[["id", "chamber", "kind"]].to_dict("records")
    ids = forecasts.up_to_date(job.graph, run.id, snapshot.data_version, keys)
    wanted = questions[~questions["id"].isin(ids)]
    name = f"{job.scratch}/{job.id}"
    job.storage.remove(name)
    with job.storage.writing(name) as folder:
        for first in range(0, len(wanted), CHUNK):
            job.progress("predicting", first, len(wanted))
            chunk = wanted.iloc[first : first + CHUNK].reset_index(drop=True)
            predictions = trained_model(job.storage, run).predict(asked.view, chunk, job.workspace())
            made, members = as_forecasts(run, Asked(asked.mode, asked.view, chunk), predictions)
            save_batches(folder, made, members)
            ids |= {forecast.subject: forecast.id for forecast in made}
    if not ids:
        raise JobError(f"{run.model} has no member to predict here; `whip` predicts every sitting member")
    return Predicted(name, [ids[id] for id in questions["id"] if id in ids], len(questions) - len(ids))


@task("write-back")
def write_back(job: Job, run: str, predicted: Predicted, version: str) -> int:
    """Returns how many forecasts are new."""
    graph, legislature = job.graph, runs.named(job.graph, run).legislature
    created = stage_batches(graph, job.id, job.storage.folder(predicted.name), job.progress)
    job.progress("publishing", 0, 0)
    with graph.locked():
        forecasts.publish(graph, job.id, run, predicted.forecasts, version)
        if data_version(graph, legislature) != version:
            forecasts.settle(graph, legislature)
    return created


def as_forecasts(run: Run, asked: Asked, predictions: Predictions) -> tuple[list[Forecast], pd.DataFrame]:
    """Forecasts and their members' rows, as ``forecasts.stage`` takes them."""
    members = _members(asked, predictions.members)
    counts = predictions.counts.reindex(columns=["question", "expected_yes", "low", "high", "p_pass"])
    counts_of = counts.set_index("question").astype(float).to_dict("index")
    questions = asked.questions.to_dict("records")
    legislators, p_yes = members["legislator"].to_numpy(), members["p_yes"].to_numpy()
    made = []
    for place, rows in members.groupby("forecast").indices.items():
        question = questions[place]
        count = {} if question["partial"] else _count(counts_of.get(question["id"], {}))
        said = [_round_of(asked, question), count, legislators[rows], p_yes[rows].round(4)]
        made.append(_forecast(run, asked, question, said, members=len(rows), **count))
    return made, members.assign(forecast=pd.factorize(members["forecast"])[0])


def save_batches(folder: Path, made: list[Forecast], members: pd.DataFrame) -> None:
    number = len(list(folder.glob("*.json")))
    for first, last in _batches(made):
        rows = members[members["forecast"].between(first, last - 1)]
        rows.assign(forecast=rows["forecast"] - first).to_parquet(
            folder / f"{number:06}.parquet", index=False
        )
        (folder / f"{number:06}.json").write_bytes(msgspec.json.encode(made[first:last]))
        number += 1


def stage_batches(graph: Graph, job: str, folder: Path, progress: Progress) -> int:
    """Stage the forecasts that the graph lacks, going on from where an earlier attempt stopped."""
    staged = forecasts.staged(graph, job)
    paths = sorted(folder.glob("*.json"))
    created = 0
    for number, path in enumerate(paths):
        progress("writing back", number, len(paths))
        batch = msgspec.json.decode(path.read_bytes(), type=list[Forecast])
        published = {found.id for found in forecasts.read(graph, [forecast.id for forecast in batch])}
        created += len(batch) - len(published)
        new = [
            place for place, made in enumerate(batch) if made.id not in staged and made.id not in published
        ]
        if new:
            members = pd.read_parquet(path.with_suffix(".parquet"))
            members = members[members["forecast"].isin(new)]
            members = members.assign(forecast=pd.factorize(members["forecast"])[0])
            forecasts.stage(graph, job, [batch[place] for place in new], members)
    return created


def _members(asked: Asked, predicted: pd.DataFrame) -> pd.DataFrame:
    """The model's rows with each member's party, sorted, and with the question's place in ``forecast``."""
    keys = {"question": object, "legislator": object}
    members = predicted.dropna(subset="p_yes").astype({**keys, "p_yes": float})
    if members.duplicated(list(keys)).any() or not members["p_yes"].between(0, 1).all():
        raise LearnerError("the model predicted a member twice, or gave a probability outside 0 to 1")
    if "party" not in members:
        members = members.merge(asked.view.seats(asked.questions).astype(object), how="left", on=list(keys))
    members["forecast"] = pd.Index(asked.questions["id"]).get_indexer(members.pop("question"))
    return members.sort_values(["forecast", "legislator"]).reset_index(drop=True)


def _count(count: dict[str, float]) -> dict[str, Any]:
    digits = {"expected_yes": 2, "low": None, "high": None, "p_pass": 5}
    return {name: round(value, digits[name]) for name, value in count.items() if np.isfinite(value)}


def _round_of(asked: Asked, question: dict[Any, Any]) -> int:
    """How many such votes the measure has had. A forecast of its next one is new even if it says the same."""
    if asked.mode != "ahead":
        return 0
    known = asked.view.questions()
    keys = ["measure", "chamber", "kind"]
    return int((known[keys] == [question[key] for key in keys]).all(axis=1).sum())


def _forecast(run: Run, asked: Asked, question: dict[Any, Any], said: Any, **figures: Any) -> Forecast:
    """Its id is a hash of the run, the question and what it says, so that saying it again adds nothing."""
    about = {key: question[key] for key in ("chamber", "kind", "threshold")}
    digest = hashlib.sha256(as_json([run.id, asked.mode, question["id"], about, said]).encode()).hexdigest()
    day = question["date"].date()
    return Forecast(
        id=f"{run.legislature}:forecast:{digest[:20]}",
        legislature=run.legislature,
        model=run.model,
        run=run.id,
        mode=asked.mode,
        subject=question["id"],
        title=question["question"],
        as_of=day,
        in_sample=asked.mode == "backtest" and run.last_trained is not None and day <= run.last_trained,
        **about,
        **figures,
    )


def _batches(made: list[Forecast]) -> Iterator[tuple[int, int]]:
    first = size = 0
    for place, forecast in enumerate(made, start=1):
        size += forecast.members
        if size >= BATCH or place == len(made):
            yield first, place
            first, size = place, 0
