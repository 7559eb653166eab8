"""The tables: their columns, other names for them, and how each table is told from the others."""

from collections.abc import Iterator
from typing import NamedTuple

from ingest.formats.files import File
from ingest.formats.tabular import Table, find_tables


class Layout(NamedTuple):
    name: str
    #: Sets of columns, any one of which marks a table as being of this kind.
    marks: tuple[tuple[str, ...], ...]
    required: tuple[str, ...]
    #: For each column, its other names.
    synonyms: dict[str, str]


_MEMBER = {
    "member_id": "legislator_id person_id mp_id speaker_id sponsor_id",
    "name": "member member_name legislator full_name mp speaker sponsor",
    "party": "party_name political_party group caucus",
}
_SPAN = {"from": "start start_date from_date since", "to": "end end_date to_date until"}
_COMMITTEE = {"committee": "committee_name committee_id"}
_BILL = {"bill_id": "bill bill_number"}

#: A table is of the first kind that fits.
LAYOUTS = (
    Layout(
        "votes",
        (("vote", "member_id"), ("vote", "name")),
        ("roll_call_id", "date"),
        _MEMBER
        | _BILL
        | {
            "roll_call_id": "roll_call rollcall rollcall_id division division_id vote_id",
            "vote": "choice option position",
            "date": "vote_date day",
            "question": "motion motion_text",
            "kind": "category type",
            "result": "outcome",
            "mover": "mover_id moved_by",
            "debate_id": "debate",
        },
    ),
    Layout(
        "speeches",
        (("text", "member_id", "debate_id"), ("text", "name", "debate_id")),
        ("date",),
        _MEMBER
        | {"text": "speech speech_text", "debate_id": "debate", "debate_title": "title", "speech_id": "id"},
    ),
    Layout(
        "bills",
        (("bill_id", "title"), ("bill_id", "summary"), ("bill_id", "introduced")),
        (),
        _BILL
        | {"sponsor": "sponsor_id", "introduced": "introduced_date date_introduced", "subjects": "subject"},
    ),
    Layout(
        "sponsors",
        (("bill_id", "member_id"), ("bill_id", "name")),
        (),
        _MEMBER | _BILL | {"from": f"{_SPAN['from']} date joined", "to": f"{_SPAN['to']} withdrawn"},
    ),
    Layout(
        "actions",
        (("bill_id", "date", "event"), ("bill_id", "date", "action")),
        (),
        _BILL
        | _COMMITTEE
        | {"date": "action_date", "action": "action_text description", "order": "sequence"},
    ),
    Layout(
        "committees",
        (("committee", "role", "member_id"), ("committee", "role", "name")),
        (),
        _MEMBER | _SPAN | _COMMITTEE | {"role": "position"},
    ),
    Layout(
        "members",
        (("member_id", "name"), ("name", "party")),
        (),
        _MEMBER | _SPAN | {"member_id": f"{_MEMBER['member_id']} id", "area": "constituency district seat"},
    ),
    Layout("sessions", (("session", "from", "to"),), (), _SPAN),
)


def tables_in(file: File) -> list[tuple[Layout, Table]]:
    """The file's table, or one for each sheet of a workbook."""
    found: dict[str | None, tuple[Layout, Table]] = {}
    for layout, table in _fits(file):
        # A row of data further down can look like a header too.
        if table.sheet not in found or table.header_line < found[table.sheet][1].header_line:
            found[table.sheet] = (layout, table)
    return list(found.values())


def _fits(file: File) -> Iterator[tuple[Layout, Table]]:
    for layout in LAYOUTS:
        synonyms = {other: column for column, others in layout.synonyms.items() for other in others.split()}
        for marks in layout.marks:
            yield from ((layout, table) for table in find_tables(file, marks, synonyms))
