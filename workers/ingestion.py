"""Joins the readers to the store: files in, a report out."""

import hashlib
import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass
from importlib.metadata import version
from itertools import groupby
from pathlib import Path

from msgspec import Struct, field

from graphstore.connection import Graph
from graphstore.coverage import Coverage, coverage
from graphstore.export import legislatures
from graphstore.forecasts import settle
from graphstore.load import Filed, InvalidDocument, Loader, LoadReport, file_claims
from graphstore.records import Document
from ingest.reading import Rejected, Skipped, companions, expand, read_path
from ingest.words import slug
from workers.errors import RequestError
from workers.read_ahead import read_ahead

Progress = Callable[[str, int, int], None]

_VERSION = version("whipgraph")
_DOCUMENTS_READ_AHEAD = 150
_IDS_LISTED = 1000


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
        return os.path.realpath(self.path).encode(errors="backslashreplace").decode()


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
    given = [Path(path) for path in paths]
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
        self._bytes_read = 0

    def run(self, inputs: list[_Input], force: bool) -> IngestReport:
        known = {} if force else self._loader.known_files(item.id for item in inputs)
        fresh = []
        for item in inputs:
            if item.id in known and known[item.id][0] == item.hash:
                self._report.files_unchanged += 1
                self._loader.report.passed_over += known[item.id][1]
            else:
                fresh.append(item)
        total = sum(item.size for item in fresh)
        with closing(read_ahead(self._read(fresh), _DOCUMENTS_READ_AHEAD)) as outcomes:
            for item, group in groupby(outcomes, key=lambda pair: pair[0]):
                self._load(item, (outcome for _, outcome in group), total)
        self._progress("Linking", total, total)
        return self._summarise(self._loader.finish())

    def _read(self, inputs: list[_Input]) -> Iterator[tuple[_Input, Filed | Rejected | Skipped]]:
        start = 0

        def advance(done: int) -> None:
            self._bytes_read = start + done

        for item in inputs:
            for outcome in read_path(
                item.path.absolute(), self._legislature, named=item.named, progress=advance
            ):
                yield item, _filed(outcome) if isinstance(outcome, Document) else outcome
            start += item.size

    def _load(self, item: _Input, outcomes: Iterator[Filed | Rejected | Skipped], total: int) -> None:
        rejected_before, records = len(self._report.rejections), 0
        for outcome in outcomes:
            if isinstance(outcome, Rejected):
                self._report.rejections.append(outcome)
            elif isinstance(outcome, Skipped):
                self._report.skipped.append(outcome)
            else:
                document = outcome.document
                self._report.warnings += [f"{document.file}: {warning}" for warning in document.warnings]
                records += len(document.records)
                self._loader.add(outcome)
            self._progress("Loading", self._bytes_read, total)
        if records:
            self._report.files_read += 1
            if item.hash and len(self._report.rejections) == rejected_before:
                self._loader.file_done(item.id, item.hash, records)

    def _summarise(self, loaded: LoadReport) -> IngestReport:
        report = self._report
        report.created, report.updated = loaded.count("created"), loaded.count("updated")
        report.unchanged, report.removed = loaded.count("unchanged"), loaded.count("removed")
        report.rejected = len(report.rejections)
        report.votes_written = loaded.votes_written
        report.by_label = loaded.by_label()
        report.updated_ids = loaded.ids("updated")[:_IDS_LISTED]
        report.removed_ids = loaded.ids("removed")[:_IDS_LISTED]
        report.warnings += loaded.warnings
        report.coverage = {name: coverage(self._graph, name) for name in loaded.legislatures}
        return report


def _filed(document: Document) -> Filed | Rejected:
    try:
        return file_claims(document)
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
