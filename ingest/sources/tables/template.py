"""Example tables: a small fictional assembly, with enough in it to try every model on."""

import csv
import datetime as dt
import random
from collections import defaultdict
from pathlib import Path
from typing import Any

from ingest.errors import BadFile

_FIRST_DAY = dt.date(2024, 1, 15)
_SWITCH = dt.date(2024, 7, 1)
_SITTINGS = 40
_COMMITTEE = "Works Committee"
_SEATS = ["Harbour"] * 6 + ["Meadow"] * 5 + ["Summit"] * 3
_TOPICS = {
    "ferries": "Harbour",
    "fisheries": "Harbour",
    "orchards": "Meadow",
    "wetlands": "Meadow",
    "cable cars": "Summit",
}
_SAID = {
    "yes": "I support this measure on {}. It is overdue.",
    "no": "I oppose this measure on {}. It costs too much.",
}

Tables = dict[str, list[dict[str, Any]]]


def write_template(folder: Path) -> list[Path]:
    tables = {folder / f"{name}.csv": rows for name, rows in _tables().items()}
    for path in tables:
        if path.exists():
            raise BadFile("is there already; name another folder", file=str(path))
    folder.mkdir(parents=True, exist_ok=True)
    for path, rows in tables.items():
        with path.open("w", newline="", encoding="utf-8") as file:
            writer = csv.DictWriter(file, rows[0])
            writer.writeheader()
            writer.writerows(rows)
    return list(tables)


def _tables() -> Tables:
    tables: Tables = defaultdict(list)
    for seat, party in enumerate(_SEATS, 1):
        member = {"member_id": f"m{seat:02}", "name": f"Example Member {seat}", "party": party}
        seated = member | {"chamber": "Assembly", "area": f"District {seat}", "from": _FIRST_DAY, "to": None}
        if seat == len(_SEATS):  # One member changes party, and so has two rows.
            tables["members"].append(seated | {"to": _SWITCH - dt.timedelta(days=1)})
            seated |= {"party": "Meadow", "from": _SWITCH}
        tables["members"].append(seated)
    chance = random.Random(0)
    for number in range(1, _SITTINGS + 1):
        _add_sitting(tables, number, chance)
    _add_proceedings(tables)
    return tables


def _add_proceedings(tables: Tables) -> None:
    """The session, a committee, each bill's actions, and as many bills again that get no vote."""
    last_day = _FIRST_DAY + dt.timedelta(weeks=_SITTINGS, days=4)
    tables["sessions"].append({"session": _FIRST_DAY.year, "from": _FIRST_DAY, "to": last_day})
    for member, role in (("m01", "chair"), ("m02", "member"), ("m07", "ranking member"), ("m12", "member")):
        seat = {"committee": _COMMITTEE, "member_id": member, "role": role}
        tables["committees"].append(seat | {"from": _FIRST_DAY, "to": last_day})

    def act(bill: dict[str, Any], days: int, event: str, action: str) -> None:
        row = {
            "bill_id": bill["bill_id"],
            "date": bill["introduced"] + dt.timedelta(days=days),
            "event": event,
        }
        committee = _COMMITTEE if event in ("referred", "reported") else None
        tables["actions"].append(row | {"action": action, "chamber": "Assembly", "committee": committee})

    passed = {vote["bill_id"] for vote in tables["votes"] if vote["result"] == "passed"}
    for number, bill in enumerate(list(tables["bills"]), _SITTINGS + 1):
        act(bill, 0, "referred", f"Referred to the {_COMMITTEE}")
        act(bill, 3, "reported", "Reported to the Assembly")
        if bill["bill_id"] in passed:
            act(bill, 6, "passed", "Passed")
            act(bill, 9, "enacted", "Signed by the Warden")
        shelved = bill | {
            "bill_id": f"b{number}",
            "title": f"{bill['subjects'].title()} Inquiry Bill {number}",
        }
        tables["bills"].append(shelved | {"summary": f"Asks for an inquiry into {bill['subjects']}."})
        signed = {"bill_id": f"b{number}", "member_id": f"m{7 + number % 7:02}", "role": "sponsor"}
        tables["sponsors"].append(signed | {"from": bill["introduced"], "to": None})
        act(shelved, 0, "referred", f"Referred to the {_COMMITTEE}")


def _add_sitting(tables: Tables, number: int, chance: random.Random) -> None:
    """One bill, its debate and its vote."""
    day = _FIRST_DAY + dt.timedelta(weeks=number)
    introduced = day - dt.timedelta(days=6)
    party_of = {row["member_id"]: row["party"] for row in tables["members"] if row["from"] <= day}
    topic, party = chance.choice(list(_TOPICS.items()))
    bill, debate, title = f"b{number}", f"d{number}", f"{topic.title()} Bill {number}"
    summary = f"Sets aside money for {topic}, and asks for a yearly report."
    tables["bills"].append(
        {"bill_id": bill, "title": title, "introduced": introduced, "summary": summary}
        | {"summary_date": introduced, "subjects": topic, "session": day.year}
    )
    signers = chance.sample([member for member, own in party_of.items() if own == party], 2)
    for member, role in zip(signers, ("sponsor", "cosponsor"), strict=True):
        tables["sponsors"].append(
            {"bill_id": bill, "member_id": member, "role": role, "from": introduced, "to": None}
        )

    backers = {party, *(["Summit"] if party == "Harbour" else [])}
    votes = {
        member: "yes" if (own in backers) == (chance.random() < 0.93) else "no"
        for member, own in party_of.items()
    }
    for order, member in enumerate(chance.sample(list(votes), 6), 1):
        tables["speeches"].append(
            {"debate_id": debate, "debate_title": title, "date": day, "order": order, "member_id": member}
            | {"text": _SAID[votes[member]].format(topic)}
        )
    votes[chance.choice(list(votes))] = "absent"
    cast = list(votes.values())
    roll_call = {
        **{"roll_call_id": f"v{number}", "date": day, "order": 7, "chamber": "Assembly", "session": day.year},
        **{"question": f"That the {title} do pass", "kind": "passage", "threshold": "majority"},
        "result": "passed" if cast.count("yes") > cast.count("no") else "failed",
        **{"bill_id": bill, "debate_id": debate, "mover": signers[0]},
    }
    tables["votes"] += [roll_call | {"member_id": member, "vote": vote} for member, vote in votes.items()]
