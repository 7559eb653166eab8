"""Joins the settings to the downloader, for the command line and for schedules."""

import datetime as dt
import re
from collections.abc import Callable, Iterable

from ingest.fetch import Downloader, Fetched, fetch_uk, fetch_us
from workers.errors import RequestError
from workers.settings import Settings

Progress = Callable[[str], object]


def download_us(
    settings: Settings,
    congresses: Iterable[int],
    bill_text: bool = False,
    progress: Progress = lambda text: None,
) -> Fetched:
    with _downloader(settings, progress) as downloader:
        fetch_us(
            downloader,
            congresses,
            legislators_url=settings.legislators_url,
            voteview_url=settings.voteview_url,
            govinfo_url=settings.govinfo_url,
            bill_text=bill_text,
        )
    return downloader.fetched


def download_uk(
    settings: Settings, since: dt.date, until: dt.date | None = None, progress: Progress = lambda text: None
) -> Fetched:
    last = min(until or dt.date.max, dt.date.today())
    if since > last:
        raise RequestError(f"--since {since} is after {last}, so there are no days to fetch")
    with _downloader(settings, progress) as downloader:
        fetch_uk(
            downloader,
            since,
            last,
            members_url=settings.uk_members_url,
            hansard_url=settings.hansard_url,
            motions_url=settings.uk_motions_url,
        )
    return downloader.fetched


def current_congress() -> int:
    """A congress begins on 3 January of each odd year."""
    return ((dt.date.today() - dt.timedelta(days=2)).year - 1787) // 2


def parse_congresses(text: str) -> list[int]:
    """Reads ``119``, ``118-119`` or ``113,117-119``."""
    congresses: set[int] = set()
    latest = current_congress()
    for part in text.split(","):
        found = re.fullmatch(r"\s*(\d{1,3})\s*(?:[-–]\s*(\d{1,3})\s*)?", part)
        first, last = (int(found[1]), int(found[2] or found[1])) if found else (0, 0)
        if not 1 <= first <= last <= latest:
            raise RequestError(
                f"{text!r} names no congress: give a number up to {latest}, or a range such as 118-119"
            )
        congresses.update(range(first, last + 1))
    return sorted(congresses)


def _downloader(settings: Settings, progress: Progress) -> Downloader:
    return Downloader(settings.home / "sources", settings.fetch_delay, progress)
