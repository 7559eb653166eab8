"""Joins the readers to the store: files in, a report out."""

import hashlib
import os
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path

from msgspec import Struct, field
from msgspec.structs import replace

from graphstore.connection import Graph
from graphstore.export import legislatures
from graphstore.forecasts import settle
from graphstore.load import Filed, InvalidDocument, LoadedFile, Loader, LoadReport, file_claims, loaded_files
from graphstore.load.coverage import Coverage, coverage
from graphstore.records import Document
from ingest.reading import Rejected, Skipped, companions, expand, read_path
from ingest.words import slug
from workers.errors import RequestError

Progress = Callable[[str, int, int], None]

_VERSION = version("whipgraph")
_IDS_LISTED = 1000
_ABOUT_MEMBERS = re.compile("legislator|member|people|person", re.IGNORECASE)


class IngestReport(Struct):
    """``created``, ``updated``, ``unchanged`` and ``removed`` count records; ``rejected`` counts files."""

    created: int = 0
    updated: int = 0
    unchanged: int = 0
    removed: int = 0
    rejected: int = 0
    #: False after a dry run, and when ``strict`` met a fault.
    written: bool = True
    votes_written: int = 0
    files_read: int = 0
    files_unchanged: int = 0
    by_label: dict[str, dict[str, int]] = field(default_factory=dict)
    #: The first thousand of each.
    updated_ids: list[str] = field(default_factory=list)
    removed_ids: list[str] = field(default_factory=list)
    rejections: list[Rejected] = field(default_factory=list)
    skipped: list[Skipped] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    #: For each legislature that changed, how complete it now is.
    coverage: dict[str, Coverage] = field(default_factory=dict)


@dataclass
class _Input:
    path: Path
    named: bool
    size: int
    #: None if the file cannot be read.
    hash: str | None

    @property
    def id(self) -> str:
        return _encodable(os.path.realpath(self.path))


def ingest_paths(
    graph: Graph,
    paths: Iterable[Path | str],
    *,
    legislature: str | None = None,
    dry_run: bool = False,
    strict: bool = False,
    force: bool = False,
    progress: Progress = lambda step, done, total: None,
) -> IngestReport:
    """Load files, folders and archives. A file whose hash is known is passed over, unless ``force``.

    With ``strict``, nothing is loaded unless every file reads with no rejection and no warning.
    """
    legislature = legislature_name(legislature)
    given = dict.fromkeys(map(Path, paths))
    inputs = [_input(path, path in given, legislature) for path in expand(given)]
    progress("Waiting for the graph", 0, 0)
    with graph.locked():
        if strict:
            trial = _Ingest(graph, legislature, progress, dry_run=True).run(inputs, force)
            if dry_run or trial.rejections or trial.warnings:
                return trial
        report = _Ingest(graph, legislature, progress, dry_run).run(inputs, force)
        if not dry_run:
            for name in legislatures(graph):
                settle(graph, name)
        return report


def legislature_name(text: str | None) -> str | None:
    """The name as it stands in ids: "New Zealand" is ``new-zealand``."""
    if text is None:
        return None
    name = slug(text)
    if not 0 < len(name) <= 40 or ":" in text:
        raise RequestError(f"{text!r} cannot name a legislature: use up to 40 letters, digits and hyphens")
    return name


class _Ingest:
    def __init__(self, graph: Graph, legislature: str | None, progress: Progress, dry_run: bool) -> None:
        self._graph = graph
        self._legislature = legislature
        self._progress = progress
        self._loader = Loader(graph, dry_run=dry_run)
        self._report = IngestReport(written=not dry_run)
        self._records_unchanged = 0

    def run(self, inputs: list[_Input], force: bool) -> IngestReport:
        known = {} if force else loaded_files(self._graph, (item.id for item in inputs))
        fresh = []
        for item in inputs:
            if item.id in known and known[item.id].hash == item.hash:
                self._report.files_unchanged += 1
                self._records_unchanged += known[item.id].records
            else:
                fresh.append(item)
        # Any order gives the same graph, but votes that come before their members are written twice.
        fresh.sort(key=lambda item: not _ABOUT_MEMBERS.search(item.path.name))
        return self._summarise(self._loader.load(self._read_all(fresh)))

    def _read_all(self, inputs: list[_Input]) -> Iterator[Filed | LoadedFile]:
        done, total = 0, sum(item.size for item in inputs)
        for item in inputs:
            yield from self._read(item, done, total)
            done += item.size
        self._progress("Finishing", 0, 0)

    def _read(self, item: _Input, start: int, total: int) -> Iterator[Filed | LoadedFile]:
        report = self._report
        rejected_before, records = len(report.rejections), 0
        for outcome in read_path(
            item.path.absolute(),
            self._legislature,
            named=item.named,
            progress=lambda done: self._progress("Loading", start + done, total),
        ):
            match _filed(outcome) if isinstance(outcome, Document) else outcome:
                case Rejected(file, cause):
                    report.rejections.append(Rejected(_encodable(file), _encodable(cause)))
                case Skipped(file, reason):
                    report.skipped.append(Skipped(_encodable(file), reason))
                case Filed(document) as filed:
                    report.warnings += [f"{document.file}: {warning}" for warning in document.warnings]
                    records += len(document.records)
                    yield filed
        report.files_read += records > 0
        if records and item.hash and len(report.rejections) == rejected_before:
            yield LoadedFile(item.id, item.hash, records, self._legislature)

    def _summarise(self, loaded: LoadReport) -> IngestReport:
        report = self._report
        report.created, report.updated = loaded.count("created"), loaded.count("updated")
        report.unchanged, report.removed = (
            loaded.count("unchanged") + self._records_unchanged,
            loaded.count("removed"),
        )
        report.rejected = len(report.rejections)
        report.votes_written = loaded.votes_written
        report.by_label = loaded.by_label()
        report.updated_ids = loaded.ids("updated")[:_IDS_LISTED]
        report.removed_ids = loaded.ids("removed")[:_IDS_LISTED]
        report.warnings += loaded.warnings
        report.coverage = {name: coverage(self._graph, name) for name in loaded.legislatures}
        return report


def _encodable(text: str) -> str:
    """A file's name need not be valid UTF-8."""
    return text.encode(errors="backslashreplace").decode()


def _filed(document: Document) -> Filed | Rejected:
    try:
        return file_claims(replace(document, file=_encodable(document.file), key=_encodable(document.key)))
    except InvalidDocument as error:
        return Rejected(document.file, str(error))


def _input(path: Path, named: bool, legislature: str | None) -> _Input:
    """The hash covers all that decides what a file yields: its companions, the options, and our readers."""
    content = hashlib.sha256(f"{_VERSION} {legislature}".encode())
    try:
        if not path.is_file():
            return _Input(path, named, 0, None)
        for part in (path, *companions(path)):
            with part.open("rb") as file:
                content.update(hashlib.file_digest(file, "sha256").digest())
        return _Input(path, named, path.stat().st_size, content.hexdigest())
    except OSError:
        return _Input(path, named, 0, None)
