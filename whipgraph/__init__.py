"""Legislative votes in a Neo4j graph, with forecasts you can query in Cypher."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from whipgraph.api import Connection

__all__ = ["connect"]


def connect(**settings: Any) -> "Connection":
    """Connect to the graph, starting the local Neo4j if need be.

    Keywords such as ``home`` or ``neo4j_uri`` go before the environment and whipgraph.toml.
    """
    from whipgraph.api import Connection  # every command imports this package, and few need pandas

    return Connection(**settings)
