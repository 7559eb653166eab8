"""Congress: legislators from unitedstates, roll calls from Voteview, and bills from GovInfo."""

import datetime as dt

from ingest.fetch.downloader import Downloader
from ingest.source import Wanted
from ingest.sources.us.ids import congress_on

_BILL_TYPES = ("hr", "s", "hres", "sres", "hjres", "sjres", "hconres", "sconres")
FIRST_WITH_BILLSTATUS = 108
FIRST_WITH_BILL_TEXT = 113


def fetch_us(
    downloader: Downloader,
    wanted: Wanted,
    *,
    legislators_url: str,
    voteview_url: str,
    govinfo_url: str,
) -> None:
    for name in ("legislators-current.json", "legislators-historical.json"):
        downloader.add(legislators_url, name, f"us/legislators/{name}")
    downloader.add(legislators_url, "executive.json", "us/legislators/executive.json", optional=True)
    for congress in wanted.sessions or [congress_on(dt.date.today())]:
        for chamber in "HS":
            for table in ("members", "rollcalls", "votes"):
                name = f"{chamber}{congress:03}_{table}.csv"
                downloader.add(voteview_url, f"{table}/{name}", f"us/voteview/{name}")
        for address in _bill_archives(congress, wanted.bill_text):
            # A congress that has just begun lacks some types of bill, and its second session.
            downloader.add(govinfo_url, address, f"us/govinfo/{address.rpartition('/')[2]}", optional=True)


def _bill_archives(congress: int, bill_text: bool) -> list[str]:
    addresses = []
    if congress >= FIRST_WITH_BILLSTATUS:
        addresses += [
            f"BILLSTATUS/{congress}/{kind}/BILLSTATUS-{congress}-{kind}.zip" for kind in _BILL_TYPES
        ]
    if bill_text and congress >= FIRST_WITH_BILL_TEXT:
        addresses += [
            f"BILLS/{congress}/{session}/{kind}/BILLS-{congress}-{session}-{kind}.zip"
            for session in (1, 2)
            for kind in _BILL_TYPES
        ]
    return addresses
