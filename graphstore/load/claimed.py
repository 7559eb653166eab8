"""Reads back what documents claim, for a source that can match its names only once all its files are in."""

import datetime as dt
from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

from graphstore.connection import Graph
from graphstore.load.claims import Claim, unpack

_DOCUMENTS = """
MATCH (s:Source) WHERE s.legislature = $legislature RETURN collect([s.id, s.format, s.digest])
"""
_OF_DOCUMENTS = "UNWIND $keys AS key MATCH (c:Claim {source: key}) RETURN collect(c.data)"
_ON_MEMBERS = "MATCH (c:Claim) WHERE c.entity STARTS WITH $prefix RETURN collect(c.data)"
_ON_ROLL_CALLS = """
UNWIND $days AS day MATCH (r:RollCall {legislature: $legislature, date: day})
MATCH (c:Claim {entity: 'RollCall ' + r.id}) WHERE NOT c.source IN $besides
RETURN collect(c.data)
"""
_MATCHED = "MATCH (g:Legislature {id: $legislature}) RETURN g.matched"
_MARK_MATCHED = "MATCH (g:Legislature {id: $legislature}) SET g.matched = $state"
_UNMATCHED = """
MATCH (g:Legislature) WHERE coalesce(g.matched_by <> $readers, true) WITH collect(g.id) AS names
MATCH (s:Source) USING INDEX s:Source(format, version)
WHERE s.format IN $formats AND s.version > 0 AND s.legislature IN names
RETURN DISTINCT s.legislature, s.format
"""


class HeldDocument(NamedTuple):
    format: str
    digest: str | None


def held_documents(graph: Graph, legislature: str) -> dict[str, HeldDocument]:
    [(rows,)] = graph.records(_DOCUMENTS, legislature=legislature)
    return {key: HeldDocument(*rest) for key, *rest in sorted(rows)}


def claims_of(graph: Graph, documents: Iterable[str]) -> Iterator[Claim]:
    return _claims(graph, _OF_DOCUMENTS, keys=list(documents))


def claims_on_members(graph: Graph, legislature: str) -> Iterator[Claim]:
    """Hints too."""
    return _claims(graph, _ON_MEMBERS, prefix=f"Legislator {legislature}:")


def claims_on_roll_calls(
    graph: Graph, legislature: str, days: Iterable[dt.date], besides: Collection[str]
) -> Iterator[Claim]:
    """Those of these days, from any document ``besides`` some."""
    return _claims(graph, _ON_ROLL_CALLS, legislature=legislature, days=list(days), besides=list(besides))


def unmatched(graph: Graph, formats: list[str], readers: str) -> list[tuple[str, str]]:
    """Each legislature with each of these formats that it has, unless it is ``confirmed`` by ``readers``."""
    return sorted(map(tuple, graph.records(_UNMATCHED, formats=formats, readers=readers)))


def confirm(graph: Graph, legislature: str, readers: str) -> None:
    """Its matches are in the graph. That holds until one of its documents is written."""
    graph.write(
        "MATCH (g:Legislature {id: $id}) SET g.matched_by = $readers", id=legislature, readers=readers
    )


def last_matched(graph: Graph, legislature: str) -> str | None:
    """The digest of the documents that were held when the legislature's names were last matched."""
    return next((state for (state,) in graph.records(_MATCHED, legislature=legislature)), None)


def mark_matched(graph: Graph, legislature: str, state: str) -> None:
    graph.write(_MARK_MATCHED, legislature=legislature, state=state)


def _claims(graph: Graph, query: str, **parameters: object) -> Iterator[Claim]:
    [(stored,)] = graph.records(query, **parameters)
    return (claim for claim in (unpack(data, Claim) for data in stored) if not claim.is_pointer)
