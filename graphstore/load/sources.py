"""Which files and documents the graph has loaded, and whether another copy replaces them."""

from collections.abc import Iterable
from typing import NamedTuple

from graphstore.connection import Graph
from graphstore.load.claims import Filed, Key
from graphstore.load.report import LoadReport
from graphstore.load.statements import Statement
from graphstore.records import legislature_of

_HELD = "UNWIND $keys AS key MATCH (s:Source {id: key}) RETURN collect([key, s.revision, s.digest])"
_THEIR_CLAIMS = "UNWIND $keys AS key MATCH (c:Claim {source: key}) RETURN collect([c.id, c.entity])"


class LoadedFile(NamedTuple):
    """A file on disk whose documents have all been handed over."""

    id: str
    hash: str
    records: int
    #: The name it was loaded under, if one was given.
    legislature: str | None


def loaded_files(graph: Graph, paths: Iterable[str]) -> dict[str, LoadedFile]:
    query = "UNWIND $ids AS id MATCH (f:SourceFile {id: id}) RETURN id, f.hash, f.records, f.legislature"
    return {row[0]: LoadedFile(*row) for row in graph.records(query, ids=list(paths))}


def put_files(files: list[LoadedFile]) -> Statement:
    rows = [file._asdict() for file in files]
    return "UNWIND $rows AS row MERGE (f:SourceFile {id: row.id}) SET f = row", {"rows": rows}


def put_documents(documents: list[Filed], *, whole: bool) -> Statement:
    """A document gets its digest, and so counts as loaded, only with the last of its claims."""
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
    return "UNWIND $rows AS row MERGE (s:Source {id: row.id}) SET s = row, s.loaded_at = datetime()", {
        "rows": rows
    }


class Sources:
    """Serves one load."""

    def __init__(self, graph: Graph, report: LoadReport) -> None:
        self._graph = graph
        self._report = report
        #: The revision, digest and file of the best copy of each document so far.
        self._met: dict[str, tuple[str, str, str]] = {}

    def has_met(self, documents: list[Filed]) -> bool:
        return any(filed.document.key in self._met for filed in documents)

    def newest(self, documents: list[Filed]) -> tuple[list[Filed], dict[str, Key]]:
        """Those that replace what the graph holds under their key, and the claims that they withdraw."""
        [(rows,)] = self._graph.records(_HELD, keys=[filed.document.key for filed in documents])
        held = {key: (revision, digest) for key, revision, digest in rows}
        chosen = {}
        for filed in documents:
            key = filed.document.key
            revision, digest = held.get(key, ("", None))
            if self._beats_others_met(filed) and filed.document.revision >= revision:
                chosen[key] = filed
            if chosen.get(key) is not filed or filed.digest == digest:
                self._report.passed_over += len(filed.document.records)
        newest = [filed for key, filed in chosen.items() if filed.digest != held.get(key, ("", None))[1]]
        return newest, self._withdrawn([filed for filed in newest if filed.document.key in held])

    def _withdrawn(self, documents: list[Filed]) -> dict[str, Key]:
        if not documents:
            return {}
        kept = {row["id"] for filed in documents for _, row in filed.claims}
        [(rows,)] = self._graph.records(_THEIR_CLAIMS, keys=[filed.document.key for filed in documents])
        return {claim: Key.parse(key) for claim, key in rows if claim not in kept}

    def _beats_others_met(self, filed: Filed) -> bool:
        """Two copies in one load that differ, with no revision to tell them apart, are settled by hash."""
        document = filed.document
        mine = (document.revision, filed.digest, document.file)
        other = self._met.setdefault(document.key, mine)
        self._met[document.key] = best = max(mine, other)
        if mine[0] == other[0] and mine[1] != other[1]:
            self._report.warnings.append(
                f"{other[2]} and {document.file} are copies of {document.key} that differ and have the same "
                f"revision; {best[2]} is used"
            )
        return mine is other or mine[:2] > other[:2]
