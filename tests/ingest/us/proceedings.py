"""One bill's history in each format that carries actions, and rosters."""

from tests.ingest.us.samples import BILLSTATUS, bill

#: Day, chamber, words.
HISTORY = [
    ("2013-01-22", "House", "Committee Hearings Held."),
    ("2013-01-23", "House", "Introduced in House"),
    (
        "2013-01-23",
        "House",
        "Referred to the Committee on Ways and Means, and in addition to the Committee on the Judiciary, for "
        "a period to be subsequently determined by the Speaker.",
    ),
    ("2013-03-05", "House", "Ordered to be Reported (Amended) by the Yeas and Nays: 21 - 14."),
    ("2013-05-16", "House", "On passage Passed by the Yeas and Nays: 2 - 1 (Roll no. 154)."),
    (
        "2013-05-20",
        "Senate",
        "Received in the Senate and Read twice and referred to the Committee on Finance.",
    ),
]


def billstatus(history=HISTORY):
    items = "".join(
        f"<item><actionDate>{day}</actionDate><text>{text}</text>"
        f"<sourceSystem><name>{chamber}</name></sourceSystem></item>"
        for day, chamber, text in reversed(history)
    )
    head, _, rest = BILLSTATUS.partition("<actions>")
    return f"{head}<actions>{items}</actions>{rest.partition('</actions>')[2]}"


def data_json(history=HISTORY):
    return bill(actions=[{"acted_at": day, "text": text} for day, _, text in history])


def open_states(history=HISTORY, cosponsors=("F900003", "F900004")):
    """Its times are in UTC, where an evening in Washington falls on the next day."""
    bodies = {"House": "lower", "Senate": "upper"}
    return {
        "legislative_session": "113",
        "identifier": "HR 45",
        "title": "Enacted Lanterns Act",
        "jurisdiction": {"id": "ocd-jurisdiction/country:us/government"},
        "actions": [
            {
                "date": f"{day[:8]}{int(day[8:]) + 1:02}T01:30:00+00:00",
                "description": text,
                "organization_id": f'~{{"classification": "{bodies[chamber]}"}}',
            }
            for day, chamber, text in reversed(history)
        ],
        "sponsorships": [{"name": "Ada Quill", "primary": True}, *({"name": id} for id in cosponsors)],
        "extras": {"sponsor_bioguides": ["Q900001"], "cosponsor_bioguides": list(cosponsors)},
    }


def roster(**titles):
    """Of Ways and Means: each member's id with their title."""
    return "HSWM:\n" + "".join(
        f"- name: Member {rank}\n  rank: {rank}\n  bioguide: {id}\n" + f"  title: {title}\n" * bool(title)
        for rank, (id, title) in enumerate(titles.items(), 1)
    )
