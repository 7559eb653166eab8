"""Dates in any usual spelling. Nothing is guessed: 03/04/2024 needs a clue to which number is the day."""

import datetime as dt
import re
from collections.abc import Iterable
from functools import lru_cache

from dateutil import parser

from ingest.errors import BadFile, quoted

_TIME = r"(?:(?:T|,?\s+)\d.*|Z|[+-]\d\d:\d\d)?"
_YEAR_FIRST = re.compile(r"(\d{4})[-/. ](\d\d?)[-/. ](\d\d?)" + _TIME)
_COMPACT = re.compile(r"(\d{4})(\d\d)(\d\d)" + _TIME)
_YEAR_LAST = re.compile(r"(\d\d?)([-/. ]) ?(\d\d?)\2 ?(\d{4}|\d\d)" + _TIME)
_SPREADSHEET_DAYS = re.compile(r"([1-6]\d{4})(?:[.,]\d+)?")
_SPREADSHEET_EPOCH = dt.date(1899, 12, 30)


def is_day_first(column: Iterable[str]) -> bool | None:
    """Whether these dates put the day before the month. None if they give no clue, or clues both ways."""
    clues = set()
    for text in column:
        if found := _YEAR_LAST.fullmatch(text.strip()):
            first, second = int(found[1]), int(found[3])
            if (first > 12) != (second > 12):
                clues.add(first > 12)
    return clues.pop() if len(clues) == 1 else None


def parse_date(text: str, line: int | None = None, day_first: bool | None = None) -> dt.date:
    """The day as written; a time and its zone are ignored. ``day_first`` comes from ``is_day_first``."""
    try:
        return _parse(text.strip(), day_first)
    except BadFile as error:
        raise BadFile(error.cause, line, value=text) from None
    except (ValueError, OverflowError):
        raise BadFile(f"{quoted(text)} is not a date; write it as YYYY-MM-DD", line, value=text) from None


def optional_date(text: str | None, line: int | None = None, day_first: bool | None = None) -> dt.date | None:
    return parse_date(text, line, day_first) if text and text.strip() else None


@lru_cache(maxsize=4096)
def _parse(text: str, day_first: bool | None) -> dt.date:
    if found := _YEAR_FIRST.fullmatch(text) or _COMPACT.fullmatch(text):
        return dt.date(*map(int, found.groups()))
    if found := _YEAR_LAST.fullmatch(text):
        return _year_last(found, day_first)
    if found := _SPREADSHEET_DAYS.fullmatch(text):
        return _SPREADSHEET_EPOCH + dt.timedelta(days=int(found[1]))
    if len(text) > 80 or not re.search("[A-Za-z]{3}", text):
        raise ValueError(text)
    # dateutil fills in missing parts from a default, so a whole date reads the same under two of them.
    one, other = (
        parser.parse(text, default=default, ignoretz=True).date()
        for default in (dt.datetime(2000, 1, 1), dt.datetime(2004, 3, 2))
    )
    if one != other:
        raise ValueError(text)
    return one if str(one.year) in text else one.replace(year=_full_year(one.year % 100))


def _year_last(found: re.Match[str], day_first: bool | None) -> dt.date:
    first, second, year = int(found[1]), int(found[3]), int(found[4])
    if first > 12 or second > 12 or first == second:
        day_first = first > 12
    elif day_first is None and found[2] == ".":
        day_first = True
    elif day_first is None:
        raise BadFile(
            f"{quoted(found[0])} is ambiguous: day or month could come first; write it as YYYY-MM-DD"
        )
    day, month = (first, second) if day_first else (second, first)
    return dt.date(year if len(found[4]) == 4 else _full_year(year), month, day)


def _full_year(year: int) -> int:
    return year + (2000 if year < 50 else 1900)


def sortable_time(text: str | None) -> str:
    """A time of writing as UTC text that sorts, to serve as a revision. Empty if it cannot be read."""
    try:
        time = dt.datetime.fromisoformat((text or "").strip())
        return f"{time - (time.utcoffset() or dt.timedelta()):%Y-%m-%dT%H:%M:%S}"
    except (ValueError, OverflowError):
        return ""
