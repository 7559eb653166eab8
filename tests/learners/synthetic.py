"""A small, seeded, fictional legislature for the learners' tests. It proves plumbing, never accuracy.

Three parties sit in one chamber. Every second day from ``START`` has three roll calls: an amendment, the
passage of its bill, and a debated motion. Half-way through, an election hands the majority from Harbour to
Orchard and brings in newcomers, and ``SWITCHER`` joins Lantern. ``PENDING_BILL`` and ``PENDING_MOTION`` never
come to a vote.
"""

import datetime as dt
from collections import defaultdict

import numpy as np
import pandas as pd

from graphstore.snapshot import Snapshot

START = dt.date(2020, 1, 6)
CHAMBER = "toy:assembly"
HARBOUR, ORCHARD, LANTERN = "toy:harbour", "toy:orchard", "toy:lantern"
SWITCHER = "toy:m000"
PENDING_BILL = "toy:bill-pending"
PENDING_MOTION = "toy:motion-pending"

_POSITIONS = {HARBOUR: -1.0, ORCHARD: 1.0, LANTERN: 0.0}
_TOPICS = {
    HARBOUR: ["ferry", "lighthouse", "fishery", "dock", "tide"],
    ORCHARD: ["apple", "cider", "hedgerow", "barn", "harvest"],
    LANTERN: ["candle", "library", "observatory", "bridge", "clock"],
}


def sitting_day(number):
    """The date of a sitting day, counted from 0."""
    return START + dt.timedelta(days=2 * number)


def synthetic_snapshot(seed=0, days=60, members=30, lists_absent=True):
    """``members`` counts seats. Without ``lists_absent``, votes leave out absentees, as Hansard does."""
    world = _World(seed, days, members, lists_absent)
    for number in range(days):
        world.sit(number)
    world.bill(PENDING_BILL, sitting_day(days - 1))
    world.debate(PENDING_MOTION, sitting_day(days - 1), first_order=100)
    return Snapshot.of("toy", sitting_day(days), **{k: pd.DataFrame(v) for k, v in world.rows.items()})


class _World:
    def __init__(self, seed, days, seats, lists_absent):
        self.random = np.random.default_rng(seed)
        self.rows = defaultdict(list)
        self.lists_absent = lists_absent
        self.election = sitting_day(days // 2)
        self.party, self.position = {}, {}
        self.joined = 0
        for seat in range(seats):
            self.join(HARBOUR if seat < 0.55 * seats else ORCHARD if seat < 0.9 * seats else LANTERN, START)

    def add(self, table, **row):
        self.rows[table].append(row)

    def join(self, party, day):
        member = f"toy:m{self.joined:03}"
        self.add("legislators", id=member, name=f"Member {self.joined:03}", known=day)
        self.add("terms", legislator=member, chamber=CHAMBER, area=f"Ward {self.joined}", known=day)
        self.affiliate(member, party, day)
        self.joined += 1

    def affiliate(self, member, party, day):
        self.add("memberships", legislator=member, party=party, known=day)
        self.party[member] = party
        self.position[member] = _POSITIONS[party] + self.random.normal(0, 0.3)

    def end(self, table, member):
        row = next(row for row in self.rows[table] if row["legislator"] == member)
        row["to"] = self.election - dt.timedelta(days=1)

    def elect(self):
        self.end("memberships", SWITCHER)
        self.affiliate(SWITCHER, LANTERN, self.election)
        for member in list(self.party)[1 : 1 + len(self.party) // 5]:
            self.end("terms", member)
            del self.party[member]
            self.join(ORCHARD, self.election)

    def anyone(self):
        return str(self.random.choice(list(self.party)))

    def words(self, member, count):
        return " ".join(self.random.choice(_TOPICS[self.party[member]], count))

    def measure(self, measure, label, day, **fields):
        author = self.anyone()
        title = f"The {self.words(author, 2)} {label}"
        self.add("measures", id=measure, type=label, title=title, chamber=CHAMBER, known=day, **fields)
        self.add("sponsorships", measure=measure, legislator=author, role="sponsor", known=day)
        return author

    def bill(self, bill, day):
        """A bill with one summary before its vote and one after. Some cosponsors sign late too."""
        before, after = day - dt.timedelta(days=5), day + dt.timedelta(days=1)
        author = self.measure(bill, "bill", before)
        for known in (before, after):
            text = f"Funds {self.words(author, 12)}."
            self.add("texts", bill=bill, kind="summary", text=text, known=known)
        self.add(
            "texts", bill=bill, kind="full", text=f"Be it enacted: {self.words(author, 40)}.", known=before
        )
        for member in self.party:
            if member != author and self.favours(member, author) and self.random.random() < 0.3:
                known = before if self.random.random() < 0.8 else after
                self.add("sponsorships", measure=bill, legislator=member, role="cosponsor", known=known)
        return author

    def debate(self, motion, day, first_order):
        debate = motion.replace("motion", "debate")
        mover = self.measure(motion, "motion", day, debate=debate, kind="motion")
        self.add("debates", id=debate, title=self.words(mover, 2).title(), chamber=CHAMBER, known=day)
        stances = {member: self.favours(member, mover) for member in self.party}
        for order, member in enumerate([mover, *(self.anyone() for _ in range(7))], first_order):
            self.speak(member, debate, day, order, stances[member])
        return debate, mover, stances

    def speak(self, member, debate, day, order, favours):
        text = f"I {'welcome and support' if favours else 'oppose and reject'} this. {self.words(member, 6)}."
        speech = f"{debate}.{order}"
        self.add("speeches", id=speech, legislator=member, debate=debate, text=text, order=order, known=day)

    def favours(self, member, author, appeal=0.0):
        distance = abs(self.position[member] - self.position[author])
        return member == author or 1.1 + appeal - distance + self.random.normal(0, 0.25) > 0

    def sit(self, number):
        day = sitting_day(number)
        if day == self.election:
            self.elect()
        bill, amendment, motion = (f"toy:{name}-{number}" for name in ("bill", "amendment", "motion"))
        sponsor = self.bill(bill, day)
        author = self.measure(amendment, "amendment", day, bill=bill)
        stances = {member: self.favours(member, author) for member in self.party}
        self.divide(day, 1, "amendment", stances, measure=amendment, bill=bill)
        kind, appeal = ("passage-suspension", 1.0) if number % 4 == 3 else ("passage", 0.0)
        stances = {member: self.favours(member, sponsor, appeal) for member in self.party}
        self.divide(day, 2, kind, stances, measure=bill, bill=bill)
        debate, mover, stances = self.debate(motion, day, first_order=10)
        self.divide(day, 20, "motion", stances, measure=motion, debate=debate, mover=mover)
        self.speak(mover, debate, day, 21, True)

    def divide(self, day, order, kind, stances, **links):
        roll_call = f"toy:{day}:{order}"
        choices = {m: "yes" if favours else "no" for m, favours in stances.items()}
        choices |= {m: "absent" for m in stances if self.random.random() < 0.05}
        for member, choice in choices.items():
            if self.lists_absent or choice != "absent":
                party = self.party[member]
                self.add(
                    "votes", roll_call=roll_call, legislator=member, party=party, choice=choice, known=day
                )
        yes, no = (list(choices.values()).count(choice) for choice in ("yes", "no"))
        two_thirds = kind == "passage-suspension"
        self.add(
            "roll_calls",
            id=roll_call,
            chamber=CHAMBER,
            session="toy:2" if day >= self.election else "toy:1",
            question=f"On the {kind}: {links['measure']}",
            form=f"On the {kind}",
            kind=kind,
            threshold="2/3" if two_thirds else "1/2",
            result="passed" if (yes >= 2 * no if two_thirds else yes > no) else "failed",
            order=order,
            lists_absent=self.lists_absent,
            partial=False,
            known=day,
            **links,
        )
