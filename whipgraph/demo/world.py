"""Who sits in a fictional chamber, what they propose and how they vote.

A member is a point near their party's centre, and a topic is a direction. Members back proposals that lean
their way, with some loyalty to the author's party and a mood that each party shares on the day.
"""

import datetime as dt
import json
import math
from dataclasses import dataclass, field
from pathlib import Path
from random import Random
from typing import Any

from whipgraph.demo import words

LEGISLATURE = "demo"
#: Name -> (share of seats, centre).
PARTIES = {"Harbour": (0.45, (-1.0, -0.3)), "Meadow": (0.36, (1.0, -0.3)), "Summit": (0.19, (0.0, 1.0))}
_LAST_SESSION = 118
_TURNOVER = 0.08
_ABSENCE = 0.03


@dataclass(frozen=True)
class Size:
    """`members` in each chamber; `bills` and `debates` voted on in each two-year session, up to 2023-24."""

    members: int = 60
    sessions: int = 2
    bills: int = 100
    debates: int = 40
    speakers: int = 8


@dataclass(frozen=True)
class Session:
    number: int
    start: dt.date
    end: dt.date

    @classmethod
    def past(cls, number: int) -> "Session":
        year = 1787 + 2 * number
        return cls(number, dt.date(year, 1, 3), dt.date(year + 2, 1, 2))

    @classmethod
    def sitting(cls, today: dt.date) -> "Session":
        """The one after the last roll call. Whatever the day, it has run for ten months."""
        start = today - dt.timedelta(days=300)
        return cls(_LAST_SESSION + 1, start, start + dt.timedelta(days=729))

    def day(self, share: float) -> dt.date:
        """A weekday that far through the session's business."""
        day = self.start + dt.timedelta(days=40 + int(share * 660))
        return day - dt.timedelta(days=max(0, day.weekday() - 4))


@dataclass(eq=False)
class Member:
    number: int
    seat: int
    given_name: str
    family_name: str
    position: tuple[float, float]
    #: The party in each session served.
    parties: dict[Session, str]

    @property
    def name(self) -> str:
        return f"{self.given_name} {self.family_name}"

    @property
    def bioguide(self) -> str:
        return f"Z{900_000 + self.number}"

    def lean(self, topic: str) -> float:
        angle = 2.4 * words.TOPICS.index(topic)
        return self.position[0] * math.cos(angle) + self.position[1] * math.sin(angle)


@dataclass(frozen=True)
class Proposal:
    author: Member
    topic: str
    does_more: bool
    appeal: float
    aim: str

    def title(self, day: dt.date) -> str:
        return f"{self.topic.title()} {words.TITLES[self.does_more]} Act of {day.year}"


@dataclass
class Tally:
    """What was written for one chamber."""

    roll_calls: int = 0
    yes: int = 0
    no: int = 0
    pending: list[str] = field(default_factory=list)

    def add(self, yes: int, no: int) -> None:
        self.roll_calls += 1
        self.yes += yes
        self.no += no


@dataclass
class Chamber:
    """A chamber during one session."""

    session: Session
    members: list[Member]
    rng: Random

    def party(self, member: Member) -> str:
        return member.parties[self.session]

    def propose(self, topic: str | None = None, appeal: float = 0.0) -> Proposal:
        author = self.rng.choice(self.members)
        topic = topic or self.rng.choice(words.TOPICS)
        does_more = author.lean(topic) > 0
        aim = f"{self.rng.choice(words.AIMS[does_more])} {topic}"
        return Proposal(author, topic, does_more, self.rng.gauss(appeal, 0.3), aim)

    def support(self, member: Member, proposal: Proposal) -> float:
        lean = member.lean(proposal.topic) * (1 if proposal.does_more else -1)
        loyalty = 0.5 if self.party(member) == self.party(proposal.author) else -0.2
        return lean + loyalty + proposal.appeal

    def cosponsors(self, proposal: Proposal) -> list[Member]:
        return [
            member
            for member in self.members
            if member is not proposal.author
            and self.support(member, proposal) > 0.4
            and self.rng.random() < 0.15
        ]

    def vote(self, proposal: Proposal) -> dict[bool | None, list[Member]]:
        """The members for (True), against (False) and absent (None)."""
        mood = {party: self.rng.gauss(0, 0.15) for party in PARTIES}
        sides: dict[bool | None, list[Member]] = {True: [], False: [], None: []}
        for member in self.members:
            if member is proposal.author:
                sides[True].append(member)
            elif self.rng.random() < _ABSENCE:
                sides[None].append(member)
            else:
                whim = mood[self.party(member)] + self.rng.gauss(0, 0.2)
                sides[self.support(member, proposal) + whim > 0].append(member)
        return sides


def elect(size: Size, rng: Random, first_number: int) -> tuple[list[Member], list[Chamber]]:
    """Everyone who ever sits, and the chamber in each session. A few seats change hands between sessions."""
    everyone: list[Member] = []
    seats: dict[int, Member] = {}
    chambers: list[Chamber] = []
    for number in range(_LAST_SESSION - size.sessions + 1, _LAST_SESSION + 1):
        session = Session.past(number)
        for seat in range(1, size.members + 1):
            if seat not in seats or rng.random() < _TURNOVER:
                party = _party_of_seat(seat / size.members)
                seats[seat] = _new_member(first_number + len(everyone), seat, party, session, rng)
                everyone.append(seats[seat])
            else:
                seats[seat].parties[session] = seats[seat].parties[Session.past(number - 1)]
        if chambers and number == _LAST_SESSION:
            _cross_the_floor(list(seats.values()), session)
        chambers.append(Chamber(session, list(seats.values()), rng))
    return everyone, chambers


def _party_of_seat(place: float) -> str:
    for party, (share, _) in PARTIES.items():
        if (place := place - share) <= 0:
            return party
    return party


def _new_member(number: int, seat: int, party: str, session: Session, rng: Random) -> Member:
    given, family = words.GIVEN_NAMES.split(), words.FAMILY_NAMES.split()
    x, y = PARTIES[party][1]
    position = rng.gauss(x, 0.35), rng.gauss(y, 0.35)
    # The lists' lengths share no factor, so every pair comes up before any comes up twice.
    return Member(
        number, seat, given[number % len(given)], family[number % len(family)], position, {session: party}
    )


def _cross_the_floor(members: list[Member], session: Session) -> None:
    """The returning member who is closest to the smallest party joins it."""
    party = min(PARTIES, key=PARTIES.__getitem__)
    others = [member for member in members if len(member.parties) > 1 and member.parties[session] != party]
    if others:
        min(others, key=lambda member: math.dist(member.position, PARTIES[party][1])).parties[session] = party


def write_json(path: Path, value: Any) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(value, default=str), encoding="utf-8")
