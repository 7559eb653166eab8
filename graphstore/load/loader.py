"""Decides which documents are new, and writes them in batches."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import Any

from graphstore.connection import Graph
from graphstore.load import spans, tidy
from graphstore.load.batch import Batch, Planner
from graphstore.load.claims import Claim, Filed, Key, file_claims, legislature_of
from graphstore.load.report import LoadReport
from graphstore.load.statements import Statement, run
from graphstore.records import Document, Record

#: The size of a transaction, counted in votes.
BATCH_WEIGHT = 50_000
_RECORD_WEIGHT = 25
_CHARACTERS_PER_VOTE = 100
_STALE_BATCH = 200

_SOURCES = """
UNWIND $keys AS key MATCH (s:Source {id: key})
RETURN key, s.revision AS revision, s.digest AS digest, s.file AS file
"""
_THEIR_CLAIMS = "UNWIND $keys AS key MATCH (c:Claim {source: key}) RETURN collect([c.id, c.entity])"
_PUT_SOURCES = "UNWIND $rows AS row MERGE (s:Source {id: row.id}) SET s = row, s.loaded_at = datetime()"
_PUT_FILES = "UNWIND $rows AS row MERGE (f:SourceFile {id: row.id}) SET f = row"


class Loader:
    """Use it while holding ``graph.locked()``. With ``dry_run`` it reports and writes nothing."""

    def __init__(self, graph: Graph, *, dry_run: bool = False) -> None:
        self.report = LoadReport()
        self._graph = graph
        self._dry_run = dry_run
        self._waiting: list[Filed] = []
        self._weight = 0
        self._files: list[dict[str, Any]] = []
        self._hints: set[Record] = set()
        #: The revision, digest and file of each document met in this load.
        self._met: dict[str, tuple[str, str, str]] = {}

    def add(self, filed: Filed) -> None:
        self._waiting.append(filed)
        self._weight += sum(_weight(claim) for claim, _ in filed.claims)
        if self._weight >= BATCH_WEIGHT:
            self._flush()

    def known_files(self, paths: Iterable[str]) -> dict[str, tuple[str, int]]:
        """The hash and the number of records of each of these files, when it was last loaded."""
        query = "UNWIND $ids AS id MATCH (f:SourceFile {id: id}) RETURN id, f.hash, f.records"
        return {path: (found, count) for path, found, count in self._graph.records(query, ids=list(paths))}

    def file_done(self, path: str, content_hash: str, records: int) -> None:
        """Record, with the last of its documents, that a file is wholly loaded."""
        self._files.append({"id": path, "hash": content_hash, "records": records})

    def finish(self) -> LoadReport:
        """Write what is waiting, then work out what spans documents, also for a load that was killed."""
        self._flush()
        if self._dry_run:
            return self.report
        query = "MATCH (n:Stale) WITH n LIMIT $limit RETURN [l IN labels(n) WHERE l <> 'Stale'][0], n.id"
        while stale := self._graph.records(query, limit=_STALE_BATCH):
            run(self._graph, self._planner.plan(Batch(stale=[Key(*row) for row in stale])))
        self.report.legislatures = tidy.untidy_legislatures(self._graph)
        for legislature in self.report.legislatures:
            spans.infer(self._graph, legislature)
            tidy.tidy(self._graph, legislature, self._planner.directory)
            for alias, people in self._planner.directory.disputed().items():
                if legislature_of(alias) == legislature:
                    self.report.warnings.append(
                        f"{alias} is given to {' and '.join(people)}, so it names neither"
                    )
        return self.report

    @cached_property
    def _planner(self) -> Planner:
        return Planner(self._graph, self.report)

    def _flush(self) -> None:
        documents = self._newest(self._waiting)
        batches = list(self._batches(documents))
        for batch in batches:
            statements = self._planner.plan(batch)
            # A document counts as loaded only once the last of its claims is written.
            statements.append(_put_sources(documents, whole=batch is batches[-1]))
            self._write(statements)
        if self._files:
            self._write([(_PUT_FILES, {"rows": self._files})])
        self._waiting, self._weight, self._files = [], 0, []

    def _write(self, statements: list[Statement]) -> None:
        if not self._dry_run:
            run(self._graph, statements)

    def _newest(self, documents: list[Filed]) -> list[Filed]:
        """Those that replace what the graph holds under their key."""
        keys = [filed.document.key for filed in documents]
        loaded = {row["key"]: row for row in self._graph.read(_SOURCES, keys=keys)} if keys else {}
        chosen = {}
        for filed in documents:
            key, revision = filed.document.key, filed.document.revision
            held = loaded.get(key, {"revision": "", "digest": None})
            if not self._beats_others_met(filed) or revision < held["revision"]:
                self.report.passed_over += len(filed.document.records)
            elif filed.digest == held["digest"]:
                self.report.passed_over += len(filed.document.records)
                chosen.pop(key, None)
            else:
                chosen[key] = filed
        return list(chosen.values())

    def _beats_others_met(self, filed: Filed) -> bool:
        """Two copies in one load that differ, with no revision to tell them apart, are settled by hash."""
        document = filed.document
        mine = (document.revision, filed.digest, document.file)
        other = self._met.setdefault(document.key, mine)
        self._met[document.key] = best = max(mine, other)
        if mine[0] == other[0] and mine[1] != other[1]:
            self.report.warnings.append(
                f"{other[2]} and {document.file} are copies of {document.key} that differ and have the same "
                f"revision; {best[2]} is used"
            )
        return mine is other or mine[:2] > other[:2]

    def _batches(self, documents: list[Filed]) -> Iterator[Batch]:
        if not documents:
            return
        hints = {hint for filed in documents for hint in filed.shared_hints} - self._hints
        self._hints |= hints
        added = [(claim, claim.row()) for claim in (Claim(Key.of(hint), hint, hint=True) for hint in hints)]
        added += [entry for filed in documents for entry in filed.claims]
        kept = {row["id"] for _, row in added}
        [(held,)] = self._graph.records(_THEIR_CLAIMS, keys=[filed.document.key for filed in documents])
        dropped = {claim: Key.parse(key) for claim, key in held if claim not in kept}

        # All of a node's changes go in one batch, and people come before their votes.
        by_key: dict[Key, Batch] = {}
        for claim, row in added:
            by_key.setdefault(claim.key, Batch()).added.append((claim, row))
        for claim_id, key in dropped.items():
            by_key.setdefault(key, Batch()).dropped[claim_id] = key
        batch, weight = Batch(), 0
        for key in sorted(by_key, key=lambda key: key.label == "RollCall"):
            if weight >= 1.5 * BATCH_WEIGHT:
                yield batch
                batch, weight = Batch(), 0
            batch.added += by_key[key].added
            batch.dropped |= by_key[key].dropped
            weight += sum(_weight(claim) for claim, _ in by_key[key].added)
            weight += len(by_key[key].dropped) * 4 * _RECORD_WEIGHT
        yield batch


def load(graph: Graph, documents: Iterable[Document]) -> LoadReport:
    with graph.locked():
        loader = Loader(graph)
        for document in documents:
            loader.add(file_claims(document))
        return loader.finish()


def _weight(claim: Claim) -> int:
    text = getattr(claim.record, "text", None) or ""
    return _RECORD_WEIGHT + len(getattr(claim.record, "votes", ())) + len(text) // _CHARACTERS_PER_VOTE


def _put_sources(documents: list[Filed], *, whole: bool) -> Statement:
    rows = [
        {
            "id": filed.document.key,
            "legislature": next((legislature_of(record.id) for record in filed.document.records), None),
            "file": filed.document.file,
            "format": filed.document.format,
            "revision": filed.document.revision,
            "digest": filed.digest if whole else None,
        }
        for filed in documents
    ]
    return _PUT_SOURCES, {"rows": rows}
