"""The graph as values that can be compared."""

from collections import Counter

from graphstore import schema

#: These differ between two loads of the same files.
OF_THE_LOAD = ("loaded_at", "sources")

COUNTS = """
MATCH (r:RollCall) RETURN count(r), sum(COUNT { (r)<-[:VOTED {choice: 'yes'}]-() }),
  sum(COUNT { (r)<-[:VOTED {choice: 'no'}]-() })
"""
_NODES = "MATCH (n) WHERE any(label IN labels(n) WHERE label IN $labels) RETURN labels(n), properties(n)"
_EDGES = "MATCH (a)-[r]->(b) RETURN labels(a), a.id, type(r), labels(b), b.id, properties(r)"


def contents(graph, labels=tuple(schema.NODES), ignored=OF_THE_LOAD):
    """How often each node and each relationship occurs."""
    rows = [*graph.records(_NODES, labels=list(labels)), *graph.records(_EDGES)]
    return Counter(
        repr((*about, sorted((key, value) for key, value in properties.items() if key not in ignored)))
        for *about, properties in rows
    )


def rows(graph, cypher, **params):
    """The answer as a sorted list of tuples, with dates as text."""
    found = graph.read(cypher, **params)
    return sorted(
        (tuple(str(v) if hasattr(v, "isoformat") else v for v in row.values()) for row in found), key=repr
    )
