"""How well each phrase and each missing value predicts the result, beyond what the kind of vote tells."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from benchmarks.leaks.fields import Case

MISSING, PRESENT = "(missing)", "(present)"
_FEWEST_VOTES = 10
_LONGEST_PHRASE = 3


class Sign(NamedTuple):
    field: str
    #: ``^`` marks the start of the text.
    phrase: str
    #: Those that have it, where others of their like do not.
    votes: int
    passed: int
    #: How many pass among as many votes of the same period, chamber, kind and form.
    expected: float
    #: ``passed`` less ``expected``, in standard errors that allow for votes on one bill going together.
    z: float

    @property
    def is_suspect(self) -> bool:
        """It leaves almost no doubt where the kind of vote leaves much. Honest signs are seldom so sure."""
        sure, usual = self.passed, self.expected
        wrong, doubt = (self.votes - sure, self.votes - usual) if self.z > 0 else (sure, usual)
        return self.field != "kind" and abs(self.z) >= 3.5 and wrong <= doubt / 10

    def __str__(self) -> str:
        counts = f"{self.passed:>4} of {self.votes:>4} passed, {self.expected:>6.1f} expected"
        return f"{'!' if self.is_suspect else ' '} {self.z:+5.1f}  {counts}  {self.field}: {self.phrase}"


def signs(cases: Sequence[Case]) -> list[Sign]:
    """The strongest first. Of phrases that mark much the same votes, only one is listed."""
    fields = dict.fromkeys(field for case in cases for field in case.fields)
    found = [sign for field in fields for sign in _signs(field, [c for c in cases if field in c.fields])]
    return sorted(found, key=lambda sign: -abs(sign.z))


def _signs(field: str, cases: list[Case]) -> Iterator[Sign]:
    # A kind or a form is not compared with itself.
    known = {"kind": (), "form": ("kind",)}.get(field, ("kind", "form"))
    likes = [(case.period, case.chamber, *(case.fields[name] for name in known)) for case in cases]
    sizes = Counter(likes)
    wins = Counter(like for like, case in zip(likes, cases, strict=True) if case.passed)
    chances = [wins[like] / sizes[like] for like in likes]
    holders: dict[str, list[int]] = defaultdict(list)
    for place, case in enumerate(cases):
        for phrase in _phrases(case.fields[field]):
            holders[phrase].append(place)
    scored = []
    for phrase, places in holders.items():
        if len(places) >= _FEWEST_VOTES:
            # Among votes that all have it, or that all end alike, it can tell nothing.
            having = Counter(likes[place] for place in places)
            places[:] = [at for at in places if having[likes[at]] < sizes[likes[at]] and 0 < chances[at] < 1]
        if len(places) < _FEWEST_VOTES:
            continue
        surprise: dict[str, float] = defaultdict(float)
        for place in places:
            surprise[cases[place].cluster] += cases[place].passed - chances[place]
        independent = sum(chances[place] * (1 - chances[place]) for place in places)
        variance = max(independent, sum(part**2 for part in surprise.values()))
        z = sum(surprise.values()) / math.sqrt(variance) if variance else 0
        if abs(z) >= 2.5:
            passed, expected = (
                sum(cases[place].passed for place in places),
                sum(chances[place] for place in places),
            )
            scored.append(Sign(field, phrase, len(places), passed, expected, z))
    listed: list[set[int]] = []
    for sign in sorted(
        scored, key=lambda sign: (not sign.is_suspect, -abs(sign.z), -len(sign.phrase), sign.phrase)
    ):
        places = set(holders[sign.phrase])
        if sign.phrase in (MISSING, PRESENT):
            yield sign
        elif not any(len(places & other) > 0.7 * len(places) for other in listed):
            listed.append(places)
            yield sign


def _phrases(text: str | None) -> set[str]:
    if text is None:
        return {MISSING}
    words = ["^", *re.findall(r"\d/\d|[^\W\d_]+", text.casefold())]
    phrases = {
        " ".join(words[start : start + length])
        for length in range(1, _LONGEST_PHRASE + 1)
        for start in range(len(words) - length + 1)
    }
    return phrases - {"^"} | {PRESENT}
