"""The bills and sponsors tables."""

import datetime as dt
from collections import defaultdict
from collections.abc import Iterable, Iterator

from graphstore.records import Bill, Record, Sponsorship, Text
from graphstore.vocabulary import SORTS, Role, Sort, TextKind
from ingest.errors import quoted
from ingest.sources.tables.members import People
from ingest.sources.tables.sheet import Sheet, words

_ROLES: dict[str, Role] = words(
    {"sponsor": "sponsor primary lead author", "cosponsor": "cosponsor co-sponsor"}
)
_SORTS: dict[str, Sort] = {sort: sort for sort in SORTS} | {"simple-resolution": "resolution"}
_TEXTS: dict[str, TextKind] = {"summary": "summary", "text": "full"}


def bills(sheet: Sheet, people: People) -> list[Record]:
    """A bill may have several rows, one for each dated summary or text. Its first row describes it."""
    found: dict[str, Record] = {}
    for row in sheet.rows():
        bill = sheet.needed(sheet.id(row, "bill_id"), "bill_id")
        sponsor = people.in_column(sheet, row, "sponsor")
        subjects = {subject.strip() for subject in (sheet.text(row, "subjects") or "").split(";")} - {""}
        record = Bill(
            bill,
            title=sheet.text(row, "title"),
            introduced=sheet.date(row, "introduced"),
            chamber=sheet.chamber(row),
            sponsors=(Sponsorship(sponsor, "sponsor"),) if sponsor else (),
            subjects=tuple(sorted(subjects)),
            session=sheet.session(row),
            sort=sheet.word(row, "sort", _SORTS),
        )
        first = found.setdefault(bill, record)
        if isinstance(first, Bill) and record.title not in (None, first.title):
            raise sheet.fault(f"the bill {quoted(row['bill_id'])} is on an earlier line with another title")
        for column, kind in _TEXTS.items():
            if text := sheet.text(row, column):
                day = sheet.date(row, f"{column}_date")
                if day is None:
                    sheet.warn(f"a {column} with no {column}_date is used only for votes after today")
                version = Text(f"{bill}:{kind}:{day or 'undated'}", bill, kind, text, day)
                if found.setdefault(version.id, version) != version:
                    raise sheet.fault(
                        f"the bill {quoted(row['bill_id'])} has another {column} of the same date"
                    )
    return list(found.values())


def sponsors(sheet: Sheet, people: People, described: Iterable[Record]) -> Iterator[Record]:
    """``described`` are the records of the bills table, whose sponsors stand unless others are named."""
    by_bill: dict[str, list[Sponsorship]] = defaultdict(list)
    leads = {bill.id: bill.sponsors for bill in described if isinstance(bill, Bill)}
    for row in sheet.rows():
        bill = sheet.needed(sheet.id(row, "bill_id"), "bill_id")
        member = people.of_row(sheet, row)
        is_first = not (by_bill[bill] or leads.get(bill))
        role = sheet.word(row, "role", _ROLES) or ("sponsor" if is_first else "cosponsor")
        by_bill[bill].append(Sponsorship(member, role, *sheet.span(row)))
    for bill, listed in by_bill.items():
        if not any(spell.role == "sponsor" for spell in listed):
            listed += leads.get(bill, ())
        yield Bill(bill, sponsors=_without_repeats(listed))


def _without_repeats(listed: list[Sponsorship]) -> tuple[Sponsorship, ...]:
    """Signing again counts only after a withdrawal, and a sponsor is not their own cosponsor."""
    leads = {spell.legislator for spell in listed if spell.role == "sponsor"}
    kept: list[Sponsorship] = []
    for spell in sorted(
        listed, key=lambda spell: (spell.legislator, spell.start or dt.date.min, not spell.end)
    ):
        last = kept[-1] if kept and kept[-1].legislator == spell.legislator else None
        is_back = last and last.end and spell.start and spell.start >= last.end
        if (is_back or not last) and (spell.role == "sponsor" or spell.legislator not in leads):
            kept.append(spell)
    return tuple(kept)
