"""A legislature's journal of changes, from which an earlier export is brought up to date.

Whatever writes something that an export reads must note the node that owns it, in the same transaction. That
also gives the legislature its next version. A version from which the journal does not lead to the present,
with no gap, is of no use, and everything is read again.
"""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from graphstore.connection import Graph

#: The ids of the nodes that were written or deleted, by label.
Changes = dict[str, set[str]]

#: The journal keeps about this many keys. An entry counts as so many more than it has.
KEPT, _ENTRY = 50_000, 20

#: Notes ``keys``, each a label and an id with a space between, for ``$legislature``. An entry's id is the
#: version that it follows.
NOTE = f"""
CALL (keys) {{
  MERGE (g:Legislature {{id: $legislature}})
  CREATE (c:Change {{
    id: coalesce(g.version, randomUUID()), version: randomUUID(), legislature: g.id, keys: keys,
    number: coalesce(g.changes, 0) + size(keys) + {_ENTRY}
  }})
  SET g.legislature = g.id, g.version = c.version, g.changes = c.number
}}
"""
NOTE_GIVEN = f"WITH $keys AS keys {NOTE}"
TRIM = """
MATCH (g:Legislature {id: $legislature})
MATCH (c:Change {legislature: $legislature}) WHERE c.number < g.changes - $kept DELETE c
"""
_SINCE = """
MATCH (first:Change {id: $version})
MATCH (c:Change {legislature: $legislature}) WHERE c.number >= first.number
RETURN c.id, c.version, c.keys ORDER BY c.number
"""


def noting(legislature: str, label: str, ids: Iterable[str]) -> tuple[str, dict[str, Any]]:
    """The statement that notes these nodes."""
    keys = [f"{label} {id}" for id in sorted(set(ids))]
    return NOTE_GIVEN, {"legislature": legislature, "keys": keys}


def data_version(graph: Graph, legislature: str) -> str:
    """A token that changes whenever an ingest changes the legislature."""
    rows = graph.records("MATCH (g:Legislature {id: $id}) RETURN g.version", id=legislature)
    return rows[0][0] if rows else ""


def data_versions(graph: Graph) -> dict[str, str]:
    return dict(map(tuple, graph.records("MATCH (g:Legislature) RETURN g.id, g.version")))


def versions(graph: Graph, legislature: str) -> list[str]:
    """The present one and those that the journal has, the newest first."""
    cypher = (
        "MATCH (c:Change {legislature: $legislature}) WHERE c.number > 0 RETURN c.id ORDER BY c.number DESC"
    )
    earlier = graph.records(f"RETURN COLLECT {{ {cypher} }}", legislature=legislature)[0][0]
    return [data_version(graph, legislature), *earlier]


def since(graph: Graph, legislature: str, version: str) -> Changes | None:
    """None if the journal cannot tell. The caller holds the legislature's lock."""
    found: Changes = defaultdict(set)
    for before, after, keys in graph.records(_SINCE, legislature=legislature, version=version):
        if before != version:
            return None
        version = after
        for key in keys:
            label, _, id = key.partition(" ")
            found[label].add(id)
    return found if version == data_version(graph, legislature) else None
