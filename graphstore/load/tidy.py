"""The last step of a load: clears away what nothing needs, and marks partial copies of roll calls."""

from graphstore.connection import Graph
from graphstore.load.directory import Directory
from graphstore.load.statements import Statement, run

#: When a placeholder is still needed. In this order, each deletion can free only labels further down.
_NEEDED = {
    "Amendment": "(n)<-[:ON]-()",
    "Motion": "(n)<-[:ON]-(:RollCall) UNION MATCH (n)<-[:FOR]-()",
    "Debate": "(n)--()",
    "Bill": "(n)<-[:ON|AMENDS|FOR]-() UNION MATCH (n)-[:HAS_TEXT]->()",
    "Legislator": "(n)-[:VOTED|SPONSORED|MOVED|GAVE|OFFERED|PREDICTED]->()",
    "Party": "(n)--()",
    "Chamber": "(n)--()",
    "Session": "(n)--()",
}

_MOVE_PREDICTIONS = """
UNWIND $pairs AS pair
MATCH (:Legislator {id: pair[0]})-[old:PREDICTED]->(f)
MATCH (l:Legislator {id: pair[1]})
MERGE (l)-[new:PREDICTED]->(f) ON CREATE SET new = properties(old)
DELETE old
"""

_MARK_DUPLICATES = """
MATCH (r:RollCall {partial: true}) WHERE r.legislature = $legislature
WITH r, EXISTS {
  MATCH (whole:RollCall {date: r.date}) WHERE whole.chamber = r.chamber AND whole.partial IS NULL
} AS covered
WHERE covered <> coalesce(r.duplicate, false)
SET r.duplicate = CASE WHEN covered THEN true END
"""


def untidy_legislatures(graph: Graph) -> list[str]:
    return [
        name for (name,) in graph.records("MATCH (g:Legislature) WHERE g.untidy RETURN g.id ORDER BY g.id")
    ]


def tidy(graph: Graph, legislature: str, directory: Directory) -> None:
    here = {"legislature": legislature}
    unknown = [name for (name,) in graph.records("MATCH (l:Legislator {placeholder: true}) RETURN l.id")]
    merged = [[name, directory.resolve(name)] for name in unknown if directory.resolve(name) != name]
    statements: list[Statement] = [(_MOVE_PREDICTIONS, {"pairs": merged})] if merged else []
    for label, needed in _NEEDED.items():
        unneeded = f"MATCH (n:{label} {{placeholder: true}}) WHERE NOT EXISTS {{ MATCH {needed} }}"
        statements.append((f"{unneeded} DETACH DELETE n", {}))
    statements += [
        ("MATCH (n:Subject) WHERE NOT (n)--() DELETE n", {}),
        (_MARK_DUPLICATES, here),
        ("MATCH (g:Legislature {id: $legislature}) SET g.version = randomUUID() REMOVE g.untidy", here),
    ]
    run(graph, statements)
