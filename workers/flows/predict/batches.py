"""From a model's predictions to forecasts, and from the predict task to write-back, a batch at a time."""

import hashlib
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
import pandas as pd

from graphstore import forecasts
from graphstore.connection import Graph
from graphstore.forecasts import Forecast
from graphstore.operations.runs import Run
from graphstore.stored import as_json
from graphstore.vocabulary import PASSAGE_KINDS
from learners.model import LearnerError, Predictions, Progress
from learners.tasks.member_vote.notes import notes
from workers.flows.predict.questions import Asked

#: Predictions in one file, and so in one transaction.
BATCH = 20_000
#: Neo4j gives each transaction one thread.
_WRITERS = 2
_DIGITS = {
    "expected_yes": 2,
    "low": None,
    "high": None,
    "p_pass": 5,
    "needed": None,
    "p_pass_other": 5,
    "p_hurdle": 5,
}


def as_forecasts(run: Run, asked: Asked, predictions: Predictions) -> tuple[list[Forecast], pd.DataFrame]:
    """Forecasts and their members' rows, as ``forecasts.stage`` takes them."""
    members = _members(asked, predictions.members)
    counts = predictions.counts.reindex(columns=["question", *_DIGITS])
    counts_of = counts.set_index("question").astype(float).to_dict("index")
    questions = asked.questions.to_dict("records")
    legislators, p_yes = members["legislator"].to_numpy(), members["p_yes"].to_numpy()
    made = []
    for place, rows in members.groupby("forecast").indices.items():
        question = questions[place]
        count = {} if question["partial"] else _count(counts_of.get(question["id"], {}))
        if count:
            count |= {
                "rule": question["requirement"].in_words(),
                "notes": notes(asked.view, question) or None,
            }
            count |= _route(question)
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

    def stage(path: Path) -> int:
        batch = msgspec.json.decode(path.read_bytes(), type=list[Forecast])
        published = {found.id for found in forecasts.read(graph, [forecast.id for forecast in batch])}
        new = [
            place for place, made in enumerate(batch) if made.id not in staged and made.id not in published
        ]
        if new:
            members = pd.read_parquet(path.with_suffix(".parquet"))
            members = members[members["forecast"].isin(new)]
            members = members.assign(forecast=pd.factorize(members["forecast"])[0])
            forecasts.stage(graph, job, [batch[place] for place in new], members)
        return len(batch) - len(published)

    created, pool = 0, ThreadPoolExecutor(_WRITERS)
    try:
        for number, count in enumerate(pool.map(stage, paths), 1):
            progress("writing back", number, len(paths))
            created += count
    finally:
        pool.shutdown(cancel_futures=True)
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
    return {name: round(value, _DIGITS[name]) for name, value in count.items() if np.isfinite(value)}


def _route(question: dict[Any, Any]) -> dict[str, Any]:
    """What a forecast of a vote still to come says of how it would be put."""
    found = {"p_suspension": question.get("p_suspension")}
    if other := question.get("other"):
        found["other_threshold"] = other.share
    if faced := question.get("faced"):
        found |= {
            "hurdle": question["hurdle"],
            "hurdle_chamber": faced["chamber"],
            "hurdle_kind": faced["kind"],
        }
        found["hurdle_rule"] = faced["requirement"].in_words()
    return {name: value for name, value in found.items() if value is not None}


def _round_of(asked: Asked, question: dict[Any, Any]) -> int:
    """How many such votes the measure has had. A forecast of its next one is new even if it says the same."""
    if asked.mode != "ahead":
        return 0
    known = asked.view.questions()
    kinds = PASSAGE_KINDS if question["kind"] in PASSAGE_KINDS else [question["kind"]]
    same = (known["measure"] == question["measure"]) & (known["chamber"] == question["chamber"])
    return int((same & known["kind"].isin(kinds)).sum())


def _forecast(run: Run, asked: Asked, question: dict[Any, Any], said: Any, **figures: Any) -> Forecast:
    """Its id is a hash of the run, the question and what it says, so that saying it again adds nothing."""
    about = {key: question[key] for key in ("chamber", "kind", "threshold")}
    day = question["date"].date()
    looks_back = asked.mode == "backtest" or asked.hindcast
    said = [*said, day] if asked.hindcast else said
    digest = hashlib.sha256(as_json([run.id, asked.mode, question["id"], about, said]).encode()).hexdigest()
    return Forecast(
        id=f"{run.legislature}:forecast:{digest[:20]}",
        legislature=run.legislature,
        model=run.model,
        run=run.id,
        mode=asked.mode,
        subject=question["id"],
        title=question["question"],
        as_of=day,
        hindcast=asked.hindcast or None,
        in_sample=looks_back and run.last_trained is not None and day <= run.last_trained,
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
