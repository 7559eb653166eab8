"""Which earlier roll calls bear on a question, and how much."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from learners.models.whip.agenda import Agenda
from learners.models.whip.chamber import Chamber

NEIGHBOURS = 128

#: Two Gaussian processes carry earlier votes over to a question: one for parties' lines, and one for members'
#: departures from them. Each covariance is a sum over these products of likenesses, against a noise of 1.
#: The weights minimise the error of forecasts in the 109th to 111th Congresses.
_COVARIANCE = {
    "form party era": (5.4, 0.04),
    "form party era years": (0.8, 0.15),
    "form party era weeks": (0.1, 0.03),
    "form party era subject": (0.4, 0.05),
    "form party era text": (3.5, 0.23),
    "form party era topic": (0.25, 0.02),
    "form party era allies": (0.12, 0.02),
    "form party era author": (0.13, 0.02),
    "form era": (0.4, 0.01),
    "form": (0.6, 0.03),
    "party": (5.5, 0.08),
    "party text": (0.5, 0.22),
    "party allies": (0.15, 0.04),
    "party kind text": (0.55, 0.32),
    "party kind allies": (0.2, 0.05),
    "party kind topic topic": (0.12, 0.03),
    "kind allies topic": (0.36, 0.09),
    "kind allies text": (0.04, 0.1),
    "kind author topic": (0.06, 0.05),
    "text": (0.4, 0.13),
    "text text": (0.19, 0.14),
    "measure": (0.08, 0.06),
}
_WEIGHTS = np.array(list(_COVARIANCE.values()), np.float32).T
#: How much each process counts in choosing the neighbours.
_NEARNESS = np.array([0.04, 1], np.float32)


@dataclass(frozen=True)
class Evidence:
    #: Named ways to weigh the chamber's recent roll calls, each for an average.
    weights: dict[str, np.ndarray]
    #: The closest roll calls, and their weights in each process.
    nearest: np.ndarray
    line_blend: np.ndarray
    member_blend: np.ndarray
    #: The variance that the members' process leaves.
    doubt: float
    #: The greatest similarity in wording.
    closest: float


class Precedents:
    """Compares questions with the recent roll calls of one chamber on one day."""

    def __init__(self, agenda: Agenda, chamber: Chamber) -> None:
        self._agenda, self._chamber = agenda, chamber
        terms = agenda.terms[chamber.rows]
        uses = np.bincount(terms.indices, minlength=terms.shape[1])
        self._rarity = np.log((len(chamber.rows) + 2) / (uses + 1), dtype=np.float32)
        self._terms = self._weigh(terms)
        self._traits = self._describe(chamber.rows, chamber.same_era)

    def weigh(self, row: int) -> Evidence:
        """The evidence for the question in this row of the agenda."""
        asked = self._describe(np.array([row]), np.array([True]))
        text = self._terms @ self._weigh(self._agenda.terms[row : row + 1]).toarray()[0]
        alike = {name: values[0] for name, values in self._compare(asked, self._traits, text[None]).items()}
        covariance = _covariance(alike)
        nearest = np.argsort(-(_NEARNESS @ covariance), kind="stable")[:NEIGHBOURS]
        traits = {name: values[nearest] for name, values in self._traits.items()}
        terms, covariance = self._terms[nearest], covariance[:, nearest]
        among = _covariance(self._compare(traits, traits, (terms @ terms.T).toarray())) + np.eye(len(nearest))
        lines, members = np.linalg.solve(among, covariance[..., None])[..., 0].astype(np.float32)
        own = _covariance(self._compare(asked, asked, np.ones((1, 1))))[1, 0, 0]
        doubt = float(own - members @ covariance[1])
        return Evidence(_averages(alike), nearest, lines, members, doubt, text.max(initial=0))

    def _weigh(self, terms: sparse.csr_array) -> sparse.csr_array:
        """TF-IDF, with each term's rarity taken from the recent roll calls alone."""
        values = self._rarity[terms.indices]
        rows = np.repeat(np.arange(terms.shape[0]), np.diff(terms.indptr))
        values /= np.sqrt(np.bincount(rows, values**2))[rows]
        return sparse.csr_array((values, terms.indices, terms.indptr), terms.shape)

    def _describe(self, rows: np.ndarray, same_era: np.ndarray) -> dict[str, np.ndarray]:
        agenda = self._agenda
        return {
            **{name: codes[rows] for name, codes in agenda.codes.items()},
            "era": same_era,
            "day": agenda.days[rows],
            "topics": agenda.topic_vectors[rows],
            "seat": self._chamber.seats_of(agenda.author[rows]),
        }

    def _compare(
        self, these: dict[str, np.ndarray], those: dict[str, np.ndarray], text: np.ndarray
    ) -> dict[str, np.ndarray]:
        """Each way in which two questions can be alike, from 0 to 1."""
        alike = {
            name: ((these[name][:, None] == those[name]) & (those[name] >= 0)).astype(np.float32)
            for name in (*self._agenda.codes, "era")
        }
        apart = np.abs(these["day"][:, None] - those["day"])
        allies = self._chamber.likeness[these["seat"]].take(those["seat"], axis=1)
        return {
            **alike,
            "text": text,
            "topic": these["topics"] @ those["topics"].T,
            "allies": allies,
            "weeks": np.exp(-apart / 30),
            "years": np.exp(-apart / 700),
        }


def _covariance(alike: dict[str, np.ndarray]) -> np.ndarray:
    """For each process, how much a vote on one question says about a vote on another."""
    products = dict(alike)

    def product(names: str) -> np.ndarray:
        if names not in products:
            others, _, last = names.rpartition(" ")
            products[names] = product(others) * alike[last]
        return products[names]

    return np.tensordot(_WEIGHTS, np.stack([product(names) for names in _COVARIANCE]), axes=1)


def _averages(alike: dict[str, np.ndarray]) -> dict[str, np.ndarray]:
    text, years = alike["text"], alike["years"]
    setting = alike["form"] * alike["party"] * alike["era"]
    return {
        "usual.form": setting * years**2,
        "usual.lately": setting * alike["weeks"],
        "usual.party": alike["party"] * alike["era"] * years**4,
        "author.form": alike["author"] * alike["kind"] * years,
        "author.any": alike["author"] * years,
        "author.allies": setting * np.maximum(alike["allies"], 0) ** 2 * years,
        "similar.text": text**2,
        "similar.setting": text**2 * alike["party"] * alike["kind"],
        "similar.twin": text**6 * 10,
        "earlier.measure": alike["measure"] * alike["weeks"] ** 0.2,
        "earlier.subject": alike["subject"] * alike["party"] * alike["kind"],
    }
