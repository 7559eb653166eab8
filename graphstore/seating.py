"""Who sits in a chamber on each day. The graph's terms and every model's view both come from here.

The answer for a day uses the terms that had begun by then and the roll calls of earlier days, and nothing
later. docs/rules.md gives the rules in words.
"""

import datetime as dt
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Mapping, Set
from typing import NamedTuple

from graphstore.rules import ChamberRules

#: A member whose term no file dates has left after this many sitting days with no vote, or this much time.
LONGEST_SILENCE = 10
LONGEST_RECESS = dt.timedelta(days=200)
#: Later than any day that matters, and within what pandas and a day's addition can hold.
_NEVER = dt.date(2200, 1, 1)
_DAY = dt.timedelta(days=1)


class Term(NamedTuple):
    """As a source states it. ``end`` may be only the day on which it was due to end."""

    member: str
    start: dt.date
    end: dt.date | None = None
    area: str | None = None
    seat: str | None = None

    def covers(self, day: dt.date) -> bool:
        return self.start <= day <= (self.end or day)


class Sitting(NamedTuple):
    """A day's roll calls."""

    day: dt.date
    #: Everyone whom any of them lists.
    listed: Set[str]
    #: Those on the last of them that lists absent members too.
    full_list: Set[str] | None = None
    #: Each lists only some of those who voted, so nobody's silence says anything.
    partial: bool = False


class Spell(NamedTuple):
    """Days in a seat, both ends included. With no ``term``, only roll calls show that the member sits."""

    member: str
    start: dt.date
    end: dt.date | None
    term: Term | None


class Seating:
    """One chamber through time. ``chairs`` are the holders of its chair; ``areas`` are undated ones."""

    def __init__(
        self,
        rules: ChamberRules,
        terms: Iterable[Term],
        sittings: Iterable[Sitting],
        chairs: Iterable[Term] = (),
        areas: Mapping[str, str] = {},
    ) -> None:
        self._rules, self._areas = rules, areas
        self._chairs = sorted(chairs, key=_in_order)
        self._terms: dict[str, list[Term]] = defaultdict(list)
        self._seated: dict[str, Spell] = {}
        self._holders: dict[tuple[str, str | None], str] = {}
        self._delegates: set[str] = set()
        self._undated: set[str] = set()
        #: The day on which each member was last listed, and the days on which silence counts.
        self._heard: dict[str, dt.date] = {}
        self._whole_days: list[dt.date] = []

        self.spells: list[Spell] = []
        #: The last day of each term that ended before its stated end.
        self.cut_short: dict[Term, dt.date] = {}
        #: The days on which the terms seat more members than there are seats, with how many.
        self.crowded: dict[dt.date, int] = {}
        self._walk(sorted(set(terms), key=_in_order), {sitting.day + _DAY: sitting for sitting in sittings})

    def is_delegate(self, member: str, area: str | None) -> bool:
        return (area or self._areas.get(member)) in (self._rules.delegate_areas or ())

    def seat_of(self, term: Term | None) -> tuple[str, str | None] | None:
        """What a term has in common with its successor's, where that is known."""
        known = term and term.area and (term.seat or self._rules.single_member_areas)
        return (term.area, term.seat) if term and term.area and known else None

    def _walk(self, terms: list[Term], day_after: dict[dt.date, Sitting]) -> None:
        beginning, over = defaultdict(list), defaultdict(list)
        for term in terms:
            beginning[term.start].append(term)
            if term.end and term.end < _NEVER:
                over[term.end + _DAY].append(term)
        for day in sorted({*beginning, *over, *day_after}):
            for term in over.get(day, ()):
                if term.member in self._seated and self._seated[term.member].term == term:
                    self._leave(term.member, day)
                    self._resume(term.member, day)
            if day in day_after:
                self._hear(day_after[day], day)
            for term in beginning.get(day, ()):
                self._begin(term)
            self._make_room(day)
        self.spells += self._seated.values()

    def _begin(self, term: Term) -> None:
        self._terms[term.member].append(term)
        seat = self.seat_of(term)
        holder = self._holders.get(seat) if seat else None
        # Two who begin on one day share a seat only on paper: neither is the other's successor.
        if holder and (held := self._seated[holder].term) and held.start < term.start:
            self._leave(holder, term.start)
        if term.member in self._seated:
            self._leave(term.member, term.start)
        self._sit(term.member, term.start, term)

    def _resume(self, member: str, day: dt.date) -> None:
        """Go back to a longer term that a shorter one of the same member lay inside."""
        if term := self._term_on(member, day):
            self._sit(member, day, term)

    def _hear(self, sitting: Sitting, day: dt.date) -> None:
        """Learn, on ``day``, from the roll calls of the day before."""
        before = len(self._seated)
        self._heard.update(dict.fromkeys(sitting.listed, sitting.day))
        for member in sorted(sitting.listed - self._seated.keys()):
            if term := self._term_on(member, sitting.day):
                self.cut_short.pop(term, None)
            if not term or term.covers(day):
                self._sit(member, day, term)
        if not sitting.partial:
            self._whole_days.append(sitting.day)

        gone = {member for member in self._undated - sitting.listed if self._is_silent(member, sitting.day)}
        if sitting.full_list is not None:
            left_out = self._seated.keys() - sitting.full_list - self._delegates
            if self._rules.lists_everyone:
                # Someone who has not been listed in this term may be waiting to be sworn in.
                gone |= {member for member in left_out if self._has_begun(member)}
            elif len(sitting.full_list) >= before:
                gone |= left_out & self._undated
        for member in sorted(gone - self._chair_on(sitting.day)):
            self._leave(member, day)

    def _is_silent(self, member: str, day: dt.date) -> bool:
        heard = self._heard[member]
        missed = len(self._whole_days) - bisect_right(self._whole_days, heard)
        return day - heard > LONGEST_RECESS or (missed >= LONGEST_SILENCE and member not in self._delegates)

    def _has_begun(self, member: str) -> bool:
        term = self._seated[member].term
        return term is None or self._heard.get(member, dt.date.min) >= term.start

    def _make_room(self, day: dt.date) -> None:
        """Newcomers displace those whose terms end today, then the undated who have been silent longest."""
        seats = self._rules.seats_on(day)
        if not seats or (extra := len(self._seated) - len(self._delegates) - seats) <= 0:
            return
        ending = sorted(
            member for member, spell in self._seated.items() if spell.term and spell.term.end == day
        )
        undated = sorted(
            self._undated - self._chair_on(day), key=lambda member: (self._heard[member], member)
        )
        leaving = [member for member in ending if member not in self._delegates]
        leaving += [member for member in undated if member not in self._delegates][
            : max(extra - len(leaving), 0)
        ]
        for member in leaving:
            self._leave(member, day)
        if len(leaving) < extra:
            self.crowded[day] = seats + extra - len(leaving)

    def _chair_on(self, day: dt.date) -> set[str]:
        latest = [chair for chair in self._chairs if chair.start <= day][-1:]
        return {chair.member for chair in latest if chair.covers(day)}

    def _term_on(self, member: str, day: dt.date) -> Term | None:
        return next((term for term in reversed(self._terms.get(member, ())) if term.covers(day)), None)

    def _sit(self, member: str, day: dt.date, term: Term | None) -> None:
        self._seated[member] = Spell(member, day, None, term)
        if term is None:
            self._undated.add(member)
        else:
            self.cut_short.pop(term, None)
        if seat := self.seat_of(term):
            self._holders[seat] = member
        if self.is_delegate(member, term.area if term else None):
            self._delegates.add(member)

    def _leave(self, member: str, day: dt.date) -> None:
        """``day`` is the first on which they no longer sit."""
        spell, last = self._seated.pop(member), day - _DAY
        self._undated.discard(member)
        self._delegates.discard(member)
        if (seat := self.seat_of(spell.term)) and self._holders.get(seat) == member:
            del self._holders[seat]
        if spell.start <= last:
            self.spells.append(spell._replace(end=last))
        if spell.term and spell.term.covers(day):
            self.cut_short[spell.term] = last


def _in_order(term: Term) -> tuple[dt.date, str, dt.date, str, str]:
    return term.start, term.member, term.end or dt.date.max, term.area or "", term.seat or ""
