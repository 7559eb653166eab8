"""Reads each table in a file, with the help of the tables beside it."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import PurePosixPath

from graphstore.records import LOAD_ORDER, Document, Record
from ingest.errors import BadFile
from ingest.formats.files import File
from ingest.formats.tabular import Table
from ingest.sources.tables import bills, members, proceedings, speeches, votes
from ingest.sources.tables.layout import LAYOUTS, Layout, tables_in
from ingest.sources.tables.sheet import RANK, Sheet

FORMATS = tuple(f"table-{layout.name}" for layout in LAYOUTS)
VERSION = 3

_SUFFIXES = {".csv", ".tsv", ".txt", ".xlsx"}
_CONSULTED = {
    "members": ("votes",),
    "votes": ("members",),
    "bills": ("members",),
    "sponsors": ("members", "bills"),
    "speeches": ("members",),
    "actions": ("members",),
    "committees": ("members",),
    "sessions": (),
}


def recognises(file: File) -> bool:
    return bool(file.once(tables_in) or (_layout_by_name(file) and file.start[:1] not in ("", "<", "{")))


def companions(file: File) -> list[File]:
    wanted = {name for layout, _ in file.once(tables_in) for name in _CONSULTED[layout.name]}
    return list({table.file.path: table.file for name, table in _around(file) if name in wanted}.values())


def read(file: File, legislature: str | None) -> Iterator[Document]:
    if not file.once(tables_in) and (layout := _layout_by_name(file)):
        needed = ", ".join((*layout.marks[0], *layout.required))
        raise BadFile(f"has no header with the columns {needed}; `whipgraph template DIR` writes examples")
    if legislature is None:
        raise BadFile("is a table for a legislature of your own: name it with --legislature NAME")
    for layout, table in file.once(tables_in):
        sheet = Sheet(table, legislature)
        with _blaming(table, file):
            for column in layout.required:
                if column not in table.columns:
                    raise sheet.fault(f"the {layout.name} table needs a column called {column}")
            records = tuple(_records(layout.name, sheet, file))
            if not records:
                sheet.warn("there are no rows under the header")
        yield Document(
            file=file.path,
            format=f"table-{layout.name}",
            key=f"{legislature}:table:{file.path}#{table.sheet or ''}",
            revision=LOAD_ORDER,
            rank=RANK + (layout.name == "sponsors"),
            records=records,
            hints=tuple(sheet.hints.values()),
            warnings=tuple(sheet.warnings.values()),
        )


def _records(name: str, sheet: Sheet, file: File) -> Iterable[Record]:
    only_chamber = f"{sheet.legislature}:chamber"
    if name == "members":
        named = ["chamber" in table.columns for table in _tables(file, "votes")]
        return members.records(sheet, only_chamber if named and not any(named) else None)
    if name == "sessions":
        return proceedings.sessions(sheet)
    known: list[members.Spell] = []
    for table in _tables(file, "members"):
        with _blaming(table, file):
            known += members.spells(Sheet(table, sheet.legislature))
    people = members.People(known)
    chamber = min(people.chambers, default=only_chamber) if len(people.chambers) < 2 else None
    if name == "votes":
        return votes.records(sheet, people, chamber)
    if name == "speeches":
        return speeches.records(sheet, people, chamber)
    if name == "actions":
        return proceedings.actions(sheet, people)
    if name == "committees":
        return proceedings.committees(sheet, people)
    if name == "bills":
        return bills.bills(sheet, people)
    described: list[Record] = []
    for table in _tables(file, "bills"):
        if "sponsor" in table.columns:
            with _blaming(table, file):
                described += bills.bills(Sheet(table, sheet.legislature), people)
    return bills.sponsors(sheet, people, described)


def _tables(file: File, wanted: str) -> list[Table]:
    """The file's own sheets of that kind, or else those of the files beside it."""
    own = [table for layout, table in file.once(tables_in) if layout.name == wanted]
    return own or [table for name, table in file.once(_around) if name == wanted]


def _around(file: File) -> list[tuple[str, Table]]:
    found = []
    for sibling in file.siblings():
        # A broken neighbour is reported when its own turn comes.
        with suppress(Exception):
            if sibling.suffix in _SUFFIXES:
                found += [(layout.name, table) for layout, table in sibling.once(tables_in)]
    return found


def _layout_by_name(file: File) -> Layout | None:
    stem = PurePosixPath(file.name).stem.lower()
    return next(
        (layout for layout in LAYOUTS if layout.name == stem and file.suffix in _SUFFIXES - {".txt"}), None
    )


@contextmanager
def _blaming(table: Table, reading: File) -> Iterator[None]:
    """Add the sheet, and the file if it is another one, to a fault's place."""
    try:
        yield
    except BadFile as error:
        other = table.file.path if table.file.path != reading.path else None
        place = ", ".join(filter(None, [other, table.sheet and f"sheet {table.sheet}"]))
        raise BadFile(error.cause, error.line, error.file or place or None) from None
