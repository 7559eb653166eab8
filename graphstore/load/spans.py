"""Infers who sat, and for which party, from the votes, wherever no source gives dates."""

import datetime as dt
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from graphstore.connection import Graph
from graphstore.load import rosters
from graphstore.load.rosters import Stint
from graphstore.load.statements import Statement, run

#: Stints of one member in successive sessions are one span unless a longer gap lies between them.
LONGEST_RECESS = dt.timedelta(days=200)
_DAY = dt.timedelta(days=1)
_ENDS = {"MEMBER_OF": "Party", "SERVED_IN": "Chamber"}

_SPANS = """
MATCH (l:Legislator {{legislature: $legislature}})-[r:{type}]->(other)
WHERE r.inferred OR coalesce(r.to >= $since, true)
RETURN collect([l.id, other.id, toString(r.from), toString(r.to), r.inferred])
"""
_DELETE = """
UNWIND $rows AS row
MATCH (:Legislator {{id: row[0]}})-[r:{type} {{inferred: true, from: row[2], to: row[3]}}]->({{id: row[1]}})
DELETE r
"""
_CREATE = """
UNWIND $rows AS row
MATCH (l:Legislator {{id: row[0]}}) MATCH (other:{label} {{id: row[1]}})
CREATE (l)-[:{type} {{from: row[2], to: row[3], inferred: true}}]->(other)
"""


class Span(NamedTuple):
    legislator: str
    #: A party or a chamber.
    body: str
    start: dt.date
    end: dt.date


def infer(graph: Graph, legislature: str) -> None:
    stints = rosters.stints(graph, legislature)
    since = min((stint.first for stint in stints), default=dt.date.max)
    statements: list[Statement] = []
    for kind, label in _ENDS.items():
        stated, inferred = _held(graph, legislature, kind, since)
        wanted = set(_joined(_unstated(stints, stated, label)))
        for template, spans in ((_DELETE, inferred - wanted), (_CREATE, wanted - inferred)):
            if spans:
                statements.append((template.format(type=kind, label=label), {"rows": list(map(list, spans))}))
    if statements:
        run(graph, statements)


def _held(
    graph: Graph, legislature: str, kind: str, since: dt.date
) -> tuple[dict[str, list[Span]], set[Span]]:
    """The stated spans by legislator, and the inferred ones."""
    stated, inferred = defaultdict(list), set()
    [(rows,)] = graph.records(_SPANS.format(type=kind), legislature=legislature, since=since)
    for legislator, body, start, end, is_inferred in rows:
        span = Span(legislator, body, *(dt.date.fromisoformat(day or "9999-12-30") for day in (start, end)))
        if is_inferred:
            inferred.add(span)
        else:
            stated[legislator].append(span)
    return stated, inferred


def _unstated(stints: Iterable[Stint], stated: dict[str, list[Span]], label: str) -> Iterator[Span]:
    """The parts of each stint that lie before or after all the stated spans it overlaps."""
    for stint in stints:
        body = stint.party if label == "Party" else stint.chamber
        if body is None:
            continue
        overlapping = [
            span
            for span in stated.get(stint.legislator, ())
            if span.start <= stint.last
            and span.end >= stint.first
            and (label == "Party" or span.body == body)
        ]
        pieces = [(stint.first, stint.last)]
        if overlapping:
            starts, ends = [span.start for span in overlapping], [span.end for span in overlapping]
            pieces = [(stint.first, max(min(starts), stint.first) - _DAY), (max(ends) + _DAY, stint.last)]
        yield from (Span(stint.legislator, body, start, end) for start, end in pieces if start <= end)


def _joined(spans: Iterable[Span]) -> list[Span]:
    joined: list[Span] = []
    for span in sorted(spans, key=lambda span: (span.legislator, span.start, span.end, span.body)):
        if joined and joined[-1][:2] == span[:2] and span.start - joined[-1].end <= LONGEST_RECESS:
            joined[-1] = joined[-1]._replace(end=max(span.end, joined[-1].end))
        else:
            joined.append(span)
    return joined
