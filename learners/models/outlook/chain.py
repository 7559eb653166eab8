"""A bill's chances as a chain: each link is the chance of a milestone, given that it reaches the one before.

Products of links can only fall along the path, so the chances agree with one another by construction.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd
from scipy.special import expit, logit

from learners.model import Progress
from learners.models.outlook.examples import Lessons
from learners.models.outlook.settings import Settings
from learners.neural.nets import Nets
from learners.neural.shape import Shape
from learners.tasks.bill_outcome.milestones import COMMITTEE, ENACTED, FIRST_CHAMBER, FLOOR, MILESTONES
from learners.trees import Examples, Forest

#: The last link is the chance of a floor vote soon, given that the bill has or has had one at all.
LINKS = (*MILESTONES, "floor_soon")
SOON = len(MILESTONES)
#: With fewer examples of either outcome, a link is a plain rate.
_FEWEST = 10
_TREES = {"num_leaves": 31, "feature_fraction": 0.3, "lambda_l2": 20}


@dataclass(frozen=True)
class Link:
    """The mean log-odds of a plain forest, a randomised one and a network."""

    rate: float
    #: The rate among measures that need a supermajority, which are too few for the rest to learn from.
    hard_rate: float
    forests: list[Forest]
    nets: list[Nets]

    @classmethod
    def fit(
        cls, inputs: pd.DataFrame, target: np.ndarray, shift: np.ndarray, settings: Settings, seed: int
    ) -> Self:
        """``shift`` is log-odds that are added to the link's own."""
        rate, hard_rate = _rate(target), _rate(target[_is_hard(inputs)])
        if min(target.sum(), (1 - target).sum()) < _FEWEST:
            return cls(rate, hard_rate, [], [])
        examples, every = (
            Examples(inputs, target, np.ones(len(target)), logit(rate) + shift),
            [np.ones(len(target), bool)],
        )
        shared = _TREES | {"seed": seed, "min_data_in_leaf": int(np.clip(len(target) // 20, 5, 100))}
        plain = {"learning_rate": 0.06, "num_iterations": settings.trees}
        randomised = {"learning_rate": 0.08, "num_iterations": settings.trees * 7 // 5, "extra_trees": True}
        forests = [Forest.grow(examples, every, shared | own) for own in (plain, randomised)]
        shape = Shape(hidden=64, epochs=settings.epochs, batch=512, dropout=0.3, weight_decay=3e-4)
        return cls(
            rate, hard_rate, forests, [Nets.grow(examples, every, shape, seed)] if settings.epochs else []
        )

    def odds(self, inputs: pd.DataFrame) -> np.ndarray:
        if not self.forests or inputs.empty:
            return np.full(len(inputs), logit(self.rate))
        parts: list[Forest | Nets] = [*self.forests, *self.nets]
        return logit(self.rate) + np.mean([part.each(inputs)[0] for part in parts], axis=0)

    def explain(self, inputs: pd.DataFrame) -> pd.DataFrame:
        """By the plain forest."""
        return self.forests[0].explain(inputs) if self.forests else pd.DataFrame(index=range(len(inputs)))


def fit(
    inputs: pd.DataFrame,
    pace: np.ndarray,
    lessons: Lessons,
    settings: Settings,
    seed: int,
    progress: Progress,
) -> list[Link]:
    fates, links = lessons.fates, []
    got_there = np.column_stack([np.ones(len(fates), bool), fates != 0])
    taught = [(got_there[:, n] & ~np.isnan(fates[:, n]), fates[:, n]) for n in range(len(MILESTONES))]
    taught.append((got_there[:, 1 + FLOOR], lessons.soon.astype(float)))
    for done, (rows, target) in enumerate(taught):
        progress("learning each step", done, len(taught))
        shift = pace[rows] * (done == COMMITTEE)
        links.append(Link.fit(inputs[rows], target[rows], shift, settings, seed))
    return links


def odds(links: list[Link], inputs: pd.DataFrame, pace: np.ndarray, passed: np.ndarray) -> np.ndarray:
    """Askings by ``LINKS``. ``passed`` marks the milestones behind each bill, which are certain."""
    found = np.full((len(inputs), len(LINKS)), np.inf)
    for number, link in enumerate(links):
        rows = ~passed[:, number] if number < SOON else np.ones(len(inputs), bool)
        found[rows, number] = link.odds(inputs[rows])
    found[:, COMMITTEE] += pace
    for number in (FIRST_CHAMBER, ENACTED):
        hard = _is_hard(inputs) & ~passed[:, number]
        found[hard, number] = found[hard, number].clip(max=logit(links[number].hard_rate))
    return found


def chances(odds: np.ndarray) -> np.ndarray:
    """Askings by ``LINKS``, no longer conditional."""
    links = expit(odds)
    found = np.cumprod(links[:, :SOON], axis=1)
    return np.column_stack([found, found[:, FLOOR] * links[:, SOON]])


def _rate(target: np.ndarray) -> float:
    return float((target.sum() + 0.5) / (len(target) + 1))


def _is_hard(inputs: pd.DataFrame) -> np.ndarray:
    return inputs["sort.supermajority"].to_numpy() == 1
