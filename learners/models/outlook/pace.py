"""How a session is going: whether more or fewer of its bills have moved than is usual at their ages."""

from dataclasses import dataclass

import numpy as np

from learners.models.outlook.askings import Askings, Tally, joint
from learners.tasks.bill_outcome.milestones import MILESTONES

_OLDEST = 1500
#: The pace is drawn towards the usual one by this many bills.
PRIOR = 100


@dataclass(frozen=True)
class Pace:
    #: Ages in days by milestones: the share of the training bills that had got there.
    usual: np.ndarray

    @classmethod
    def fit(cls, askings: Askings, bills: np.ndarray) -> "Pace":
        bills = bills[askings.of_lawmaking[bills]]
        ages = (askings.of_reached[bills] - askings.of_first_day[bills, None]).clip(0, _OLDEST)
        counts = np.column_stack([np.bincount(column, minlength=_OLDEST + 1)[:-1] for column in ages.T])
        return cls(counts.cumsum(axis=0) / max(len(bills), 1))

    def shifts(self, askings: Askings) -> np.ndarray:
        """Askings by the chain's links: what to add to the log-odds."""
        found = np.zeros((len(askings), len(MILESTONES) + 1))
        found[:, 0] = 0.5 * self.of(askings)[:, 0]
        return found

    def of(self, askings: Askings, prior: float = PRIOR) -> np.ndarray:
        """Askings by milestones: the log of the ratio, among the bills of its session and chamber."""
        of_key = np.where(askings.of_lawmaking, joint(askings.of_chamber + 1, askings.of_session), -1)
        of_key[~askings.docket.bills["filed"].to_numpy()] = -1
        key, expected = joint(askings.chamber + 1, askings.session), np.zeros((len(askings), len(MILESTONES)))
        for own in np.unique(key[key >= 0]):
            first, count = np.unique(askings.of_first_day[of_key == own], return_counts=True)
            days, where = np.unique(askings.day[key == own], return_inverse=True)
            ages = days[:, None] - 1 - first
            shares = self.usual[ages.clip(0, _OLDEST - 1)] * ((ages >= 0) * count)[..., None]
            expected[key == own] = shares.sum(axis=1)[where]
        moved = np.column_stack(
            [Tally(of_key, days).between(key, 0, askings.day) for days in askings.of_reached.T]
        )
        return np.log((moved + prior) / (expected + prior)).round(6)
