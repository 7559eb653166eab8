"""The whip forecaster, as the workers and the evaluation harness see it."""

import json
import math
from dataclasses import asdict, dataclass, fields
from itertools import islice
from pathlib import Path
from typing import Any, Self

import msgspec
import pandas as pd
from scipy.special import expit
from threadpoolctl import threadpool_limits

from learners.counts import Spread, whip_counts
from learners.evaluation import metrics
from learners.model import LearnerError, Predictions, Training, Workspace
from learners.view import View
from learners.whip.features import blocks
from learners.whip.reasons import reasons
from learners.whip.tables import Tables
from learners.whip.training import Forests, Trainer
from learners.whip.trees import Forest

FORMAT_VERSION = 1
_FILE = "whip.json"
#: Questions predicted at a time, which bounds memory.
_BATCH = 150
#: At most this many held-out roll calls, evenly spread, are predicted at the end of training.
_VALIDATED = 450
_COLUMNS = ["question", "legislator", "party", "p_yes", "p_vote", "unseen", "reasons"]


@dataclass(frozen=True)
class Whip:
    forests: Forests
    spread: Spread
    settings: dict[str, Any]
    metrics: dict[str, Any]

    @classmethod
    def fit(cls, view: View, training: Training, workspace: Workspace) -> Self:
        trainer = Trainer(view, training, workspace)
        with threadpool_limits(1, "blas"):
            forests = trainer.train()
        asked = trainer.questions[trainer.held_out]
        settings = msgspec.structs.asdict(trainer.options) | {
            "validate_from": str(asked["date"].min().date())
        }
        asked = asked.iloc[:: math.ceil(len(asked) / _VALIDATED)]
        members = _predict(forests.blind_to_validation(), view, asked, workspace, "validation")
        spread, scores = _validate(asked, members, trainer.votes)
        return cls(forests, spread, settings, {"roll_calls": len(trainer.questions), "validation": scores})

    def predict(self, view: View, questions: pd.DataFrame, workspace: Workspace) -> Predictions:
        members = _predict(self.forests, view, questions, workspace, "predict")
        return Predictions(members.drop(columns="party"), whip_counts(view, questions, members, self.spread))

    def save(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        (folder / _FILE).write_text(json.dumps({"format_version": FORMAT_VERSION, **asdict(self)}))

    @classmethod
    def load(cls, folder: Path) -> Self:
        path = folder / _FILE
        try:
            saved = json.loads(path.read_text())
            if saved["format_version"] > FORMAT_VERSION:
                raise LearnerError(f"{path}: written by a newer whipgraph; upgrade to read it")
            forests = Forests(*(Forest(**saved["forests"][field.name]) for field in fields(Forests)))
            return cls(forests, Spread(**saved["spread"]), saved["settings"], saved["metrics"])
        except (OSError, ValueError, KeyError, TypeError) as error:
            raise LearnerError(f"{path}: missing, damaged or not a whip model ({error})") from error


def _predict(
    forests: Forests, view: View, questions: pd.DataFrame, workspace: Workspace, step: str
) -> pd.DataFrame:
    found = []
    stream = blocks(view, questions)
    # One thread, because how a matrix product is split changes its last digits.
    with threadpool_limits(1, "blas"):
        for done in range(0, len(questions), _BATCH):
            workspace.progress(step, done, len(questions))
            if batch := list(islice(stream, _BATCH)):
                found.append(_members(forests, Tables.of(batch)))
    workspace.progress(step, len(questions), len(questions))
    return pd.concat(found, ignore_index=True) if found else pd.DataFrame(columns=_COLUMNS)


def _members(forests: Forests, tables: Tables) -> pd.DataFrame:
    """A prediction is the sum of the terms that its reasons name."""
    inputs = tables.party_inputs()
    line, unity = forests.line.explain(inputs), forests.unity.predict(inputs)
    member = forests.member.explain(tables.member_inputs(line.sum(axis=1).to_numpy(), unity))
    terms = line.take(tables.members["row"]).reset_index(drop=True).add(member, fill_value=0)
    terms = terms.mul(tables.of_party("direction"), axis=0)
    columns = (
        tables.of_party("question"),
        tables.members["legislator"],
        tables.of_party("party"),
        expit(terms.sum(axis=1)),
        expit(forests.turnout.predict(tables.turnout_inputs())),
        tables.members["record.record"] == 0,
        reasons(terms),
    )
    return pd.DataFrame(dict(zip(_COLUMNS, columns, strict=True)))


def _validate(
    asked: pd.DataFrame, members: pd.DataFrame, votes: pd.DataFrame
) -> tuple[Spread, dict[str, Any]]:
    """Fit the width of whip counts on held-out roll calls, and score the members' votes there."""
    cast = votes[votes["roll_call"].isin(asked["id"]) & (votes["side"] != 0)]
    cast = members.merge(cast.rename(columns={"roll_call": "question"}), on=["question", "legislator"])
    yes = cast["side"] > 0
    position = pd.Index(asked["id"]).get_indexer(cast["question"])
    sums = metrics.vote_sums(position, yes.to_numpy(), cast["p_yes"].to_numpy(), len(asked))
    scores = {name: value for name, value in metrics.summary(sums).items() if value is not None}
    return Spread.fit(asked, members, yes.groupby(cast["question"]).sum()), scores
