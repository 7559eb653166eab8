"""Training, in stages that each leave a checkpoint."""

import datetime as dt
import hashlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self, TypeVar

import msgspec
import numpy as np
import pandas as pd

from learners.ledger import sides_of
from learners.model import LearnerError, Training, Workspace
from learners.models.whip.covariance import FITTED, Covariance
from learners.models.whip.features import Block, blocks
from learners.models.whip.settings import Settings
from learners.models.whip.tables import Tables
from learners.neural.nets import Nets
from learners.neural.shape import Shape
from learners.tasks.member_vote.scopes import codes
from learners.trees import Examples, Forest
from learners.view import View

FOLDS = 5
#: The share of roll calls, from the end, that is held out unless the caller names a day.
HELD_OUT = 0.1
_FEWEST_ROLL_CALLS = 2
_MEMBER_NETS = 2

T = TypeVar("T")


@dataclass(frozen=True)
class Stages:
    #: What the precedents were weighed with. The stages after it hold for no other.
    covariance: Covariance
    #: A party's share of support is the mean of these two.
    line_trees: Forest
    line_nets: Nets
    #: How lopsided a party is, whichever way it goes.
    unity: Nets
    #: What to add to the party's line for one member.
    member: Nets
    #: The first model learned from every roll call.
    turnout: Forest

    def blind_to_validation(self) -> Self:
        """Only the models that never saw the held-out roll calls."""
        parts = {name: getattr(self, name) for name in ("line_trees", "line_nets", "unity", "turnout")}
        return replace(self, **{name: replace(part, models=part.models[-1:]) for name, part in parts.items()})


class Trainer:
    def __init__(self, view: View, training: Training, workspace: Workspace) -> None:
        self.view, self.workspace, self.options = view, workspace, Settings.of(training.options)
        self.seed = training.seed % 2**31
        votes = view.before(training.until + dt.timedelta(days=1)).votes
        questions = view.questions(training.since, training.until)
        #: question, legislator, party and side, for every seat.
        self.votes = _seated_votes(view.seats(questions), votes)
        voted_on = self.votes.loc[self.votes["side"] != 0, "question"].unique()
        self.questions = questions[questions["id"].isin(voted_on)]
        if len(self.questions) < _FEWEST_ROLL_CALLS:
            raise LearnerError(
                f"whip needs at least {_FEWEST_ROLL_CALLS} roll calls with yes or no votes up to "
                f"{training.until}, and found {len(self.questions)}: widen the dates or ingest more. "
                "A member whose term no file dates counts from the day after their first vote"
            )
        self.held_out = self._held_out(training)
        key = repr([view.legislature, training, FITTED, len(self.votes), int(self.votes["side"].sum())])
        self.folder = workspace.checkpoints / f"whip-{hashlib.sha256(key.encode()).hexdigest()[:12]}"

    def train(self) -> Stages:
        """Members' models learn from party lines that were predicted without the answer, as real ones are."""
        tables, options = self.tables(), self.options
        parties, members = tables.parties, tables.members
        fold = self._folds().loc[parties["question"]].to_numpy()
        voted = (parties["voters"] > 0).to_numpy()
        parts = [voted & (fold != number) for number in range(fold.max() + 1)]
        support, inputs = parties["support"].fillna(0).to_numpy(), tables.party_inputs()
        shares = Examples(
            inputs, (support + 1) / 2, np.sqrt(parties["voters"] / parties["voters"].max()).to_numpy()
        )
        size = _party_parameters(options.party_trees, int(voted.sum()))
        line_trees = self._trees("party lines by trees", shares, parts, size)
        shape = Shape(hidden=48, epochs=options.party_epochs, batch=256, dropout=0.25, weight_decay=1e-3)
        line_nets = self._nets("party lines by networks", shares, parts, shape)
        shape = replace(shape, epochs=options.party_epochs // 2 + 1)
        unity = self._nets("party unity", replace(shares, target=np.abs(support)), parts, shape)

        own_fold = fold, np.arange(len(fold))
        lines = (line_trees.each(inputs) + line_nets.each(inputs))[own_fold] / 2
        side, weight = members["side"].to_numpy(), np.ones(len(members))
        inputs = tables.member_inputs(lines, unity.each(inputs)[own_fold])
        earlier = (fold < fold.max())[members["row"]]
        shape = Shape(hidden=64, epochs=options.member_epochs, batch=1024, dropout=0.1, weight_decay=1e-4)
        examples = Examples(inputs, side > 0, weight, lines[members["row"]])
        member = self._nets("members", examples, [earlier & (side != 0)] * _MEMBER_NETS, shape)

        whole = np.isin(tables.of_party("question"), self.questions.loc[~self.questions["partial"], "id"])
        examples = Examples(tables.turnout_inputs(), (side != 0) | ~whole, weight)
        known = earlier & whole if (earlier & whole).any() else earlier
        turnout = self._trees("turnout", examples, [known | whole, known], _turnout_parameters(len(side)))
        return Stages(FITTED, line_trees, line_nets, unity, member, turnout)

    def tables(self) -> Tables:
        """Features, with each party's ``voters`` and mean ``support`` and each member's ``side``."""
        paths = [self.folder / f"{name}.parquet" for name in ("parties", "members")]
        if not all(path.exists() for path in paths):
            tables = self._labelled(Tables.of(self._blocks(), self._sampler()))
            for path, frame in zip(paths, (tables.parties, tables.members), strict=True):
                _write(path, frame.to_parquet)
        return Tables(*map(pd.read_parquet, paths))

    def _blocks(self) -> Iterator[Block]:
        for done, block in enumerate(blocks(self.view, self.questions, FITTED), 1):
            yield block
            if done % 50 == 0 or done == len(self.questions):
                self.workspace.progress("features", done, len(self.questions))

    def _sampler(self) -> Callable[[Block], np.ndarray]:
        """Picks the same number of seats from every roll call, and everyone who signed or spoke besides."""
        random = np.random.default_rng(self.seed)
        each = max(self.options.sample / len(self.questions), 10)

        def choose(block: Block) -> np.ndarray:
            seats = len(block.chamber.members)
            return (random.random(seats) < each / seats) | (block.members["speech.length"] > 0)

        return choose

    def _labelled(self, tables: Tables) -> Tables:
        cast = self.votes[self.votes["side"] != 0]
        totals = cast.groupby(["question", "party"], observed=True, dropna=False)["side"].agg(
            ["size", "mean"]
        )
        totals = totals.reset_index().astype({"question": object, "party": object}).fillna({"party": ""})
        totals = totals.set_index(["question", "party"]).reindex(
            pd.MultiIndex.from_frame(tables.parties[["question", "party"]])
        )
        parties = tables.parties.assign(
            voters=totals["size"].fillna(0).to_numpy(),
            support=totals["mean"].to_numpy() * tables.parties["direction"],
        )
        seats = pd.MultiIndex.from_arrays([tables.of_party("question"), tables.members["legislator"]])
        side = cast.set_index(["question", "legislator"])["side"].reindex(seats, fill_value=0)
        return Tables(parties, tables.members.assign(side=side.to_numpy() * tables.of_party("direction")))

    def _held_out(self, training: Training) -> np.ndarray:
        if training.validate_from is None:
            return np.arange(len(self.questions)) >= int(len(self.questions) * (1 - HELD_OUT))
        held_out = (self.questions["date"] >= pd.Timestamp(training.validate_from)).to_numpy()
        if held_out.all() or not held_out.any():
            raise LearnerError(
                f"validating from {training.validate_from} leaves no roll call on one side of that day"
            )
        return held_out

    def _folds(self) -> pd.Series:
        """Each question's fold: unbroken stretches of time, of which the last is the validation range."""
        earlier = int((~self.held_out).sum())
        count = min(FOLDS - 1, earlier)
        return pd.Series(
            np.minimum(np.arange(len(self.questions)) * count // earlier, count), self.questions["id"]
        )

    def _trees(self, step: str, examples: Examples, parts: list[np.ndarray], size: dict[str, Any]) -> Forest:
        return self._stage(step, Forest, lambda: Forest.grow(examples, parts, size | {"seed": self.seed}))

    def _nets(self, step: str, examples: Examples, parts: list[np.ndarray], shape: Shape) -> Nets:
        return self._stage(step, Nets, lambda: Nets.grow(examples, parts, shape, self.seed))

    def _stage(self, step: str, kind: type[T], grow: Callable[[], T]) -> T:
        path = self.folder / f"{step.replace(' ', '-')}.json"
        self.workspace.progress(step, 0, 1)
        if not path.exists():
            _write(path, lambda partial: partial.write_bytes(msgspec.json.encode(grow())))
        self.workspace.progress(step, 1, 1)
        return msgspec.json.decode(path.read_bytes(), type=kind)


def _seated_votes(seats: pd.DataFrame, votes: pd.DataFrame) -> pd.DataFrame:
    questions, members = (seats[name].cat for name in ("question", "legislator"))
    # The last row and column take the votes on other roll calls, and of those who were not seated.
    sides = np.zeros((len(questions.categories) + 1, len(members.categories) + 1), np.int8)
    cells = codes(votes["roll_call"], questions.categories), codes(votes["legislator"], members.categories)
    sides[cells] = sides_of(votes["choice"])
    return seats.assign(side=sides[questions.codes, members.codes])


def _party_parameters(trees: int, rows: int) -> dict[str, Any]:
    return {
        "num_iterations": trees,
        "learning_rate": 0.03,
        "num_leaves": int(np.clip(rows // 300, 6, 31)),
        "min_data_in_leaf": int(np.clip(rows // 100, 2, 30)),
        "feature_fraction": 0.3,
        "lambda_l2": 3,
    }


def _turnout_parameters(rows: int) -> dict[str, Any]:
    return {
        "num_iterations": 60,
        "learning_rate": 0.15,
        "num_leaves": 24,
        "min_data_in_leaf": int(np.clip(rows // 200, 5, 500)),
        "feature_fraction": 0.5,
        # Random thresholds keep a few roll calls' features from telling those roll calls apart.
        "extra_trees": True,
        "lambda_l2": 30,
    }


def _write(path: Path, write: Callable[[Path], Any]) -> None:
    """A file that a killed worker left half-written must never pass for a checkpoint."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_suffix(".partial")
    write(partial)
    partial.replace(path)
