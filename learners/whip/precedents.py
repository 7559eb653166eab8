"""Which earlier roll calls bear on a question, and how much."""

from dataclasses import dataclass

import numpy as np
from scipy import linalg, sparse

from learners.whip.agenda import Agenda
from learners.whip.chamber import Chamber

NEIGHBOURS = 128
NOISE = 0.15


@dataclass(frozen=True)
class Evidence:
    #: Named ways to weigh the chamber's recent roll calls, each for an average.
    weights: dict[str, np.ndarray]
    #: The closest roll calls, their weights in a Gaussian process, and the variance that it leaves.
    nearest: np.ndarray
    blend: np.ndarray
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
        nearest = np.argsort(-covariance, kind="stable")[:NEIGHBOURS]
        traits = {name: values[nearest] for name, values in self._traits.items()}
        terms = self._terms[nearest]
        among = _covariance(self._compare(traits, traits, (terms @ terms.T).toarray()))
        blend = linalg.solve(
            among + NOISE * np.eye(len(nearest)), covariance[nearest], assume_a="pos", check_finite=False
        )
        own = _covariance(self._compare(asked, asked, np.ones((1, 1))))[0, 0]
        doubt = float(own - blend @ covariance[nearest])
        return Evidence(_averages(alike), nearest, blend.astype(np.float32), doubt, text.max(initial=0))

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
            "allies": allies,
            "weeks": np.exp(-apart / 30),
            "years": np.exp(-apart / 700),
        }


def _covariance(alike: dict[str, np.ndarray]) -> np.ndarray:
    """How much a party's line on one question says about its line on another."""
    text, party, form = alike["text"], alike["party"], alike["form"]
    setting = form * party * alike["era"]
    return (
        setting * (0.2 + 0.1 * alike["years"] + 0.03 * alike["weeks"] + 0.05 * alike["subject"] + 0.1 * text)
        + alike["kind"] * party * (0.04 * alike["author"] + 0.08 * alike["allies"] + 0.15 * text)
        + party * (0.05 + 0.02 * alike["author"] + 0.03 * alike["allies"] + 0.1 * text)
        + text * (0.05 + 0.1 * text)
        + 0.1 * alike["measure"]
    )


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
