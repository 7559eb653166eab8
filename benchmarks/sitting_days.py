"""Made-up sitting days of the 119th, from real files with new numbers and dates. They measure only speed."""

import datetime as dt
import json
import os
import re
import tarfile
from collections.abc import Iterator
from functools import cache
from itertools import islice
from operator import itemgetter
from pathlib import Path

CORPUS = Path(os.environ["WHIPGRAPH_CORPUS"])
#: A busy day for the House.
ROLL_CALLS_A_DAY, BILLS_A_DAY = 15, 50
_FIRST_DAY = dt.date(2025, 1, 3)
_ROLL_CALLS_TO_CHOOSE_FROM, _BILLS_TO_CHOOSE_FROM = 100, 1000


def write_day(folder: Path, day: dt.date) -> None:
    """Some of the 119th's last House roll calls, held again; and some of the 117th's bills, filed again."""
    place = (day - _FIRST_DAY).days
    folder.mkdir(parents=True, exist_ok=True)
    votes = sorted(house_votes(119), key=itemgetter("date"))[-_ROLL_CALLS_TO_CHOOSE_FROM:]
    for number in range(place * ROLL_CALLS_A_DAY, (place + 1) * ROLL_CALLS_A_DAY):
        moved = {"number": 5000 + number, "session": str(day.year), "date": str(day)}
        (folder / f"{number}.json").write_text(json.dumps(votes[number % len(votes)] | moved))
    for number in range(place * BILLS_A_DAY, (place + 1) * BILLS_A_DAY):
        text = _bills()[number % len(_bills())]
        text = re.sub(r"<(billNumber|number)>\d+", rf"<\g<1>>{20_000 + number}", text, count=1)
        text = re.sub(r">202\d-\d\d-\d\d", f">{day}", text.replace("<congress>117", "<congress>119"))
        (folder / f"{number}.xml").write_text(text)


@cache
def house_votes(congress: int) -> list[dict]:
    votes = map(json.loads, _files(f"votes/votes-{congress}.tar.xz", ""))
    return [vote for vote in votes if vote["chamber"] == "h"]


@cache
def _bills() -> list[str]:
    """Short ones, which got no further than most bills do."""
    texts = (text.decode() for text in _files("all-bills/billstatus-all-117.tar.xz", "/hr/"))
    short = (text for text in texts if len(text) < 12_000 and "<bioguideId>" in text)
    return list(islice(short, _BILLS_TO_CHOOSE_FROM))


def _files(archive: str, part_of_name: str) -> Iterator[bytes]:
    with tarfile.open(CORPUS / "us" / archive) as entries:
        for entry in entries:
            if part_of_name in entry.name and (file := entries.extractfile(entry)):
                yield file.read()
