"""The whip forecaster, as the workers and the evaluation harness see it."""

import math
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any, Self

import msgspec
import pandas as pd
from scipy.special import expit
from threadpoolctl import threadpool_limits

from learners.model import LearnerError, Predictions, Training, Workspace
from learners.models.whip.covariance import FORMAT_1
from learners.models.whip.features import blocks
from learners.models.whip.reasons import reasons
from learners.models.whip.tables import Tables
from learners.models.whip.training import Stages, Trainer
from learners.tasks.member_vote import metrics, ways
from learners.tasks.member_vote.counts import Spread, whip_counts
from learners.view import View

FORMAT_VERSION = 2
_FILE = "whip.json"
#: Questions predicted at a time, which bounds memory.
_BATCH = 150
#: At most this many held-out roll calls, evenly spread, are predicted at the end of training.
_VALIDATED = 450
_COLUMNS = ["question", "legislator", "party", "p_yes", "p_vote", "unseen", "reasons"]


@dataclass(frozen=True)
class Whip:
    stages: Stages
    spread: Spread
    settings: dict[str, Any]
    metrics: dict[str, Any]
    format_version: int = FORMAT_VERSION

    @classmethod
    def fit(cls, view: View, training: Training, workspace: Workspace) -> Self:
        trainer = Trainer(view, training, workspace)
        with threadpool_limits(1, "blas"):
            stages = trainer.train()
        asked = trainer.questions[trainer.held_out]
        settings = trainer.options.model_dump() | {"validate_from": str(asked["date"].min().date())}
        asked = asked.iloc[:: math.ceil(len(asked) / _VALIDATED)]
        members = _predict(stages.blind_to_validation(), view, asked, workspace, "validation")
        spread, scores = _validate(asked, members, trainer.votes)
        return cls(stages, spread, settings, {"roll_calls": len(trainer.questions), "validation": scores})

    def predict(self, view: View, questions: pd.DataFrame, workspace: Workspace) -> Predictions:
        if "ways" in questions:
            put = ways.each_way(questions)
            each = ways.by_question(put, _predict(self.stages, view, put, workspace, "predict"))
            members = ways.blended(each)
        else:
            members = each = _predict(self.stages, view, questions, workspace, "predict")
        return Predictions(members.drop(columns="party"), whip_counts(view, questions, each, self.spread))

    def save(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        (folder / _FILE).write_bytes(msgspec.json.encode(self))

    @classmethod
    def load(cls, folder: Path) -> Self:
        path = folder / _FILE
        try:
            saved = msgspec.json.decode(path.read_bytes())
            if saved["format_version"] > FORMAT_VERSION:
                raise LearnerError(f"{path}: written by a newer whipgraph; upgrade to read it")
            if saved["format_version"] == 1:
                saved["stages"]["covariance"] = FORMAT_1
            return msgspec.convert(saved, cls)
        except (OSError, ValueError, KeyError, TypeError) as error:
            raise LearnerError(f"{path}: missing, damaged or not a whip model ({error})") from error


def _predict(
    stages: Stages, view: View, questions: pd.DataFrame, workspace: Workspace, step: str
) -> pd.DataFrame:
    found = []
    stream = blocks(view, questions, stages.covariance)
    # One thread, because how a matrix product is split changes its last digits.
    with threadpool_limits(1, "blas"):
        for done in range(0, len(questions), _BATCH):
            workspace.progress(step, done, len(questions))
            if batch := list(islice(stream, _BATCH)):
                found.append(_members(stages, Tables.of(batch)))
    workspace.progress(step, len(questions), len(questions))
    return pd.concat(found, ignore_index=True) if found else pd.DataFrame(columns=_COLUMNS)


def _members(stages: Stages, tables: Tables) -> pd.DataFrame:
    """A prediction is the sum of the terms that its reasons name."""
    inputs = tables.party_inputs()
    line = stages.line_trees.explain(inputs).add(stages.line_nets.explain(inputs), fill_value=0) / 2
    unity = stages.unity.each(inputs).mean(axis=0)
    member = stages.member.explain(tables.member_inputs(line.sum(axis=1).to_numpy(), unity))
    terms = line.take(tables.members["row"]).reset_index(drop=True).add(member, fill_value=0)
    terms = terms.mul(tables.of_party("direction"), axis=0)
    columns = (
        tables.of_party("question"),
        tables.members["legislator"],
        tables.of_party("party"),
        # The last digits of a matrix product depend on how many rows it has.
        expit(terms.sum(axis=1)).round(6),
        expit(stages.turnout.each(tables.turnout_inputs())[0]),
        tables.members["record.record"] == 0,
        reasons(terms),
    )
    return pd.DataFrame(dict(zip(_COLUMNS, columns, strict=True)))


def _validate(
    asked: pd.DataFrame, members: pd.DataFrame, votes: pd.DataFrame
) -> tuple[Spread, dict[str, Any]]:
    """Fit the width of whip counts on held-out roll calls, and score the members' votes there."""
    cast = votes[votes["question"].isin(asked["id"]) & (votes["side"] != 0)]
    cast = members.merge(cast.drop(columns="party"), on=["question", "legislator"])
    yes = cast["side"] > 0
    position = pd.Index(asked["id"]).get_indexer(cast["question"])
    sums = metrics.vote_sums(position, yes.to_numpy(), cast["p_yes"].to_numpy(), len(asked))
    scores = {name: value for name, value in metrics.summary(sums).items() if value is not None}
    return Spread.fit(asked, members, yes.groupby(cast["question"]).sum()), scores
