"""The members table: a row for each spell in a party or seat. Other tables find their people through it."""

import datetime as dt
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import combinations
from typing import NamedTuple

from graphstore.names import matching
from graphstore.records import Legislator, Membership, Record, Term
from ingest.errors import BadFile, quoted
from ingest.sources.tables.sheet import Row, Sheet
from ingest.words import is_placeholder, slug


class Spell(NamedTuple):
    line: int
    member: str
    name: str
    party: str | None
    chamber: str | None
    area: str | None
    start: dt.date | None
    end: dt.date | None
    #: The row gives no id, so ``member`` is made from the name.
    by_name: bool


def spells(sheet: Sheet) -> list[Spell]:
    found = []
    for row in sheet.rows():
        given = _given_id(sheet, row, "member_id")
        name = sheet.text(row, "name") or sheet.needed(given and row["member_id"], "name")
        seat = (sheet.party(row), sheet.chamber(row), sheet.text(row, "area"), *sheet.span(row))
        found.append(Spell(sheet.line, given or _name_id(sheet, name), name, *seat, by_name=not given))
    return found


def records(sheet: Sheet, chamber: str | None) -> Iterator[Record]:
    """``chamber`` is where members sit whose row names none."""
    by_member, by_name = defaultdict(list), defaultdict(set)
    for spell in spells(sheet):
        by_member[spell.member].append(spell)
        by_name[_name_id(sheet, spell.name)].add(spell.member)
    for member, own in by_member.items():
        _check_one_person(own)
        own.sort(key=lambda spell: spell.start or dt.date.min)
        names = {_name_id(sheet, spell.name) for spell in own} - {member}
        terms = [
            Term(seat, s.start, s.end, s.area) for s in own if s.start and (seat := s.chamber or chamber)
        ]
        memberships = [Membership(s.party, s.start, s.end) for s in own if s.start and s.party]
        yield Legislator(
            member,
            name=own[-1].name,
            aliases=tuple(sorted(name for name in names if len(by_name[name]) == 1)),
            terms=tuple(dict.fromkeys(terms)),
            memberships=tuple(dict.fromkeys(memberships + _first_party(own))),
            party=next((spell.party for spell in own if not (spell.start or spell.end)), None),
        )


def _first_party(own: list[Spell]) -> list[Membership]:
    """A row with only an end, as for a switcher's first party, covers every day up to it."""
    return [Membership(s.party, dt.date(1700, 1, 1), s.end) for s in own if s.party and s.end and not s.start]


def _check_one_person(own: list[Spell]) -> None:
    for first, second in combinations(own[:200], 2):
        starts = max(first.start or dt.date.min, second.start or dt.date.min)
        if starts >= min(first.end or dt.date.max, second.end or dt.date.max):
            continue
        other = f"line {first.line}"
        if first.by_name and first[3:] != second[3:]:
            cause = f"{quoted(second.name)} is also on {other}; give each member a member_id"
        elif slug(first.name) != slug(second.name):
            cause = f"{quoted(second.name)} has the same member_id as {quoted(first.name)} on {other}"
        elif first.party != second.party:
            cause = f"{quoted(second.name)} is in another party on {other}; give both rows from and to dates"
        else:
            continue
        raise BadFile(cause, second.line)


class People:
    """Finds a member by id, whatever its letter case or leading zeros, or else by name."""

    def __init__(self, known: Iterable[Spell]) -> None:
        self.chambers: set[str] = set()
        self._ids: dict[str, set[str]] = defaultdict(set)
        self._names: dict[str, set[str]] = defaultdict(set)
        self._found: dict[tuple[str, str], str | None] = {}
        self._unlisted: set[str] = set()
        self._spells = list(known)
        for spell in self._spells:
            self.chambers.update(filter(None, [spell.chamber]))
            self._ids[_loosely(spell.member)].add(spell.member)
            self._names[slug(spell.name)].add(spell.member)

    def sitting(self, chamber: str, day: dt.date) -> set[str]:
        """Those whom the members table seats on that day. A row with no first day seats nobody."""
        return {
            spell.member
            for spell in self._spells
            if spell.start and spell.start <= day <= (spell.end or day) and spell.chamber in (None, chamber)
        }

    def of_row(self, sheet: Sheet, row: Row) -> str:
        cells = (row.get("member_id", ""), row.get("name", ""))
        if cells not in self._found:
            self._found[cells] = self._find(
                sheet, _given_id(sheet, row, "member_id"), sheet.text(row, "name")
            )
        if not (member := self._found[cells]):
            raise sheet.fault("names no member: member_id is empty or a placeholder, and there is no name")
        return member

    def in_column(self, sheet: Sheet, row: Row, column: str) -> str | None:
        """The member in a column that may hold an id or a name."""
        given = _given_id(sheet, row, column)
        return (
            self._find(sheet, None, row[column]) if given and " " in given else self._find(sheet, given, None)
        )

    def _find(self, sheet: Sheet, given: str | None, name: str | None) -> str | None:
        as_id = given or (name and sheet.prefixed(name))
        if as_id and (alike := self._ids.get(_loosely(as_id))) and (as_id in alike or len(alike) == 1):
            return as_id if as_id in alike else min(alike)
        named = self._names.get(slug(given.partition(":")[2] if given else name or ""), set())
        if len(named) > 1:
            ids = " and ".join(sorted(named))
            raise sheet.fault(f"{quoted(name or given)} is the name of {ids}; give the member_id")
        member = min(named, default=given or (name and _name_id(sheet, name)) or None)
        if member and name and not named:
            hinted = sheet.hints.get((Legislator, member))
            if isinstance(hinted, Legislator) and slug(hinted.name or "") != slug(name):
                sheet.warn(f"{quoted(name)} has the same member_id as {quoted(hinted.name)}")
            sheet.hint(Legislator(member, name=name))
            if not given:
                self._warn_if_near(sheet, name)
        return member

    def _warn_if_near(self, sheet: Sheet, name: str) -> None:
        """Only a whole name is taken for a member's, since the members table need not list everyone."""
        if name not in self._unlisted:
            self._unlisted.add(name)
            names = {spell.member: spell.name for spell in self._spells}
            if near := " or ".join(quoted(names[member]) for member in matching(name, names)[:3]):
                sheet.warn(f"{quoted(name)} is kept apart from {near}; if they are one, spell them alike")


def _given_id(sheet: Sheet, row: Row, column: str) -> str | None:
    return None if is_placeholder(row.get(column)) else sheet.id(row, column)


def _name_id(sheet: Sheet, name: str) -> str:
    return f"{sheet.legislature}:{sheet.needed(slug(name) or None, 'name')}"


def _loosely(member: str) -> str:
    return member.partition(":")[2].casefold().lstrip("0")
