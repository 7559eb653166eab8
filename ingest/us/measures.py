"""What the sources of bills and amendments share: sponsors, titles, summaries and links to roll calls."""

import datetime as dt
import html
import re
from collections.abc import Iterable, Iterator

from graphstore.records import RollCall, Sponsorship, Text
from ingest.decoding import tidy
from ingest.us.ids import Ids
from ingest.words import slug

_ROLL_NUMBER = {
    "h": re.compile(r"on agreeing to .*\broll no\.? ?(\d{1,5})", re.IGNORECASE),
    "s": re.compile(r"record vote (?:number|no)[.:]* ?(\d{1,5})", re.IGNORECASE),
}
_INLINE_TAG = re.compile(r"</?(?:a|b|i|u|em|strong|span|sup|sub)\b[^<>]*>", re.IGNORECASE)
_TAG = re.compile(r"<[A-Za-z/!?][^<>]*>")


def stated(text: str | None) -> str | None:
    """A title or purpose, unless it only says that there is none."""
    text = tidy(text)
    return None if text and re.match(r"(?i)no (short title|statement of purpose) on file", text) else text


def full_title(short: str | None, official: str | None) -> str | None:
    """People know a bill by its short title, and the official one says what it does."""
    return ": ".join(dict.fromkeys(filter(None, [stated(short), stated(official)]))) or None


def spells(listed: Iterable[Sponsorship]) -> tuple[Sponsorship, ...]:
    """Each unbroken spell once, however often a member is listed. One who withdraws and returns has two."""
    found: dict[str, list[Sponsorship]] = {}
    for new in sorted(
        listed, key=lambda s: (s.role != "sponsor", s.start or dt.date.max, s.end or dt.date.max)
    ):
        own = found.setdefault(new.legislator, [])
        if not own:
            own.append(new)
        elif own[-1].role == new.role and new.start not in (None, own[-1].start):
            last = own[-1]
            if last.end and new.start and new.start > last.end:
                own.append(new)
            else:
                end = new.end and max(new.end, last.end or new.end)
                own[-1] = Sponsorship(last.legislator, last.role, last.start, end)
    return tuple(spell for member in sorted(found) for spell in found[member])


def summaries(bill: str, listed: Iterable[tuple[dt.date | None, str | None, str | None]]) -> list[Text]:
    """From each summary's date, stage and text.

    The id holds the stage and not the date, on which sources differ. Only the latest of a stage goes without.
    """
    texts: dict[str, Text] = {}
    for date, stage, markup in sorted(listed, key=lambda entry: entry[0] or dt.date.min, reverse=True):
        text = tidy(html.unescape(_TAG.sub(" ", _INLINE_TAG.sub("", markup or ""))))
        key = (
            f"{bill}:summary:{re.sub('^introduced.*', 'introduced', slug(stage or '')) or date or 'undated'}"
        )
        if key in texts and texts[key].date != date:
            key = f"{key}:{date}"
        if text:
            texts.setdefault(key, Text(key, bill, "summary", text, date, tidy(stage)))
    return list(texts.values())


def amendment_votes(
    ids: Ids, chamber: str, congress: int, amendment: str, actions: Iterable[tuple[dt.date, str, int | None]]
) -> Iterator[RollCall]:
    """Links to the roll calls in an amendment's actions, from each one's date, text and roll number."""
    for day, text, number in actions:
        if found := _ROLL_NUMBER[chamber].search(text[:2000]):
            number = int(found[1])
        if number:
            # A session can run on into January, when its roll numbers are high.
            year = day.year - 1 if day <= dt.date(day.year, 1, 3) and number > 50 else day.year
            yield RollCall(ids.roll_call(chamber, number, congress, year), amendment=amendment)


def each_once(links: Iterable[RollCall]) -> list[RollCall]:
    """Of amendments voted on together, the one with the lowest number stands for them all."""
    ordered = sorted(links, key=lambda link: (len(link.amendment or ""), link.amendment or ""), reverse=True)
    return list({link.id: link for link in ordered}.values())
