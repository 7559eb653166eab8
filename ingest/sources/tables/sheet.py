"""One table while it is read: turns its cells into ids, dates and words, or says which line is at fault."""

import datetime as dt
from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import TypeVar

from graphstore.records import Chamber, Party, Record, Session
from ingest.errors import BadFile, quoted
from ingest.formats.dates import is_day_first, optional_date
from ingest.formats.decoding import tidy
from ingest.formats.tabular import Table, whole_number
from ingest.words import slug

T = TypeVar("T")
Row = Mapping[str, str]

#: The user's own files outrank any publisher's, and the sponsors table the bills table.
RANK = 1000

_DATE_COLUMNS = ("date", "from", "to", "introduced", "summary_date", "text_date")
_EMPTY = {"", "na", "n/a", "#n/a", "nan", "null", "none", "-"}


def words(groups: Mapping[T, str]) -> dict[str, T]:
    """A mapping from each of the space-separated words to its meaning."""
    return {word: meaning for meaning, spelt in groups.items() for word in spelt.split()}


def numbered_session(session: str) -> Session:
    number = session.partition(":")[2]
    return Session(session, number=int(number) if number.isdecimal() and len(number) < 9 else None)


class Sheet:
    def __init__(self, table: Table, legislature: str) -> None:
        self.table = table
        self.legislature = legislature
        self.line = table.header_line
        self.hints: dict[tuple[type, str], Record] = {}
        self.warnings: dict[str, str] = {}
        self._bodies: dict[tuple[type, str], str] = {}

    def rows(self) -> Iterator[Row]:
        for line, row in self.table.rows():
            self.line = line
            yield row

    def fault(self, cause: str) -> BadFile:
        return BadFile(cause, self.line)

    def warn(self, cause: str) -> None:
        """Each cause is reported once, at its first line."""
        self.warnings.setdefault(cause, f"line {self.line}: {cause}")

    def hint(self, record: Record) -> None:
        self.hints.setdefault((type(record), record.id), record)

    def text(self, row: Row, column: str) -> str | None:
        value = row.get(column, "")
        return None if value.lower() in _EMPTY else tidy(value) or None

    def id(self, row: Row, column: str) -> str | None:
        value = self.text(row, column)
        return value and self.prefixed(value)

    def prefixed(self, value: str) -> str:
        """pandas and spreadsheets write the id 12 as 12.0 in a column that has gaps."""
        value = value.removesuffix(".0") if value[:-2].isdecimal() else value
        return f"{self.legislature}:{value.removeprefix(f'{self.legislature}:')}"

    def needed(self, value: T | None, column: str) -> T:
        if value is None:
            raise self.fault(f"{column} is empty")
        return value

    def date(self, row: Row, column: str) -> dt.date | None:
        day = optional_date(self.text(row, column), self.line, self._day_first)
        if day and day.year < 1700:
            raise self.fault(f"{column} is {quoted(row[column])}, which is before 1700")
        return day

    def span(self, row: Row) -> tuple[dt.date | None, dt.date | None]:
        start, end = self.date(row, "from"), self.date(row, "to")
        if start and end and end < start:
            raise self.fault(f"to ({end}) is before from ({start})")
        return start, end

    def number(self, row: Row, column: str) -> int | None:
        value = self.text(row, column)
        return whole_number(value, column, self.line) if value else None

    def word(self, row: Row, column: str, meanings: Mapping[str, T]) -> T | None:
        value = self.text(row, column)
        if value and slug(value) not in meanings:
            known = ", ".join(map(str, dict.fromkeys(meanings.values())))
            raise self.fault(f"{column} is {quoted(value)}, which is not a known word; use {known}")
        return meanings[slug(value)] if value else None

    def party(self, row: Row) -> str | None:
        return self._body(Party, row.get("party", ""))

    def chamber(self, row: Row) -> str | None:
        return self._body(Chamber, row.get("chamber", ""))

    def session(self, row: Row) -> str | None:
        if session := self.id(row, "session"):
            self.hint(numbered_session(session))
        return session

    def _body(self, kind: type[Party | Chamber], name: str) -> str | None:
        # "NA" and "None" may well be a party's name, so here only an empty cell is empty.
        if (kind, name) not in self._bodies and slug(name):
            self._bodies[kind, name] = f"{self.legislature}:{slug(name)}"
            self.hint(kind(self._bodies[kind, name], name=tidy(name)))
        return self._bodies.get((kind, name))

    @cached_property
    def _day_first(self) -> bool | None:
        places = [place for place, column in enumerate(self.table.columns) if column in _DATE_COLUMNS]
        return is_day_first({cells[place] for _, cells in self.table.cells() for place in places})
