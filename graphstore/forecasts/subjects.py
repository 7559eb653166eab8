"""What there is to forecast."""

import datetime as dt

from graphstore.connection import Graph
from graphstore.vocabulary import PASSAGE_KINDS


def last_roll_call_day(graph: Graph, legislature: str, until: dt.date | None = None) -> dt.date | None:
    rows = graph.read(
        """
        MATCH (r:RollCall {legislature: $legislature}) WHERE r.date <= $until
        RETURN r.date AS day ORDER BY r.date DESC LIMIT 1
        """,
        legislature=legislature,
        until=until or dt.date.max,
    )
    return rows[0]["day"] if rows else None


def roll_call_days(graph: Graph, legislature: str) -> list[dt.date]:
    """The day of each roll call, in order."""
    cypher = "MATCH (r:RollCall {legislature: $legislature}) RETURN r.date AS day ORDER BY day"
    return [row["day"] for row in graph.read(cypher, legislature=legislature)]


def first_day(graph: Graph, label: str, id: str) -> dt.date | None:
    """When a Bill was introduced, or a Motion moved."""
    cypher = f"MATCH (n:{label} {{id: $id}}) RETURN coalesce(n.introduced, n.date) AS day"
    return next((row["day"] for row in graph.read(cypher, id=id)), None)


def pending(graph: Graph, legislature: str, limit: int) -> list[str]:
    """Motions and bills that may soon come to a vote, as of the legislature's last roll call.

    First the past week's open motions, newest first. Then the past year's bills that have had no passage
    vote, those with other roll calls or more sponsors first.
    """
    params = {"legislature": legislature, "day": last_roll_call_day(graph, legislature), "limit": limit}
    motions = graph.read(
        """
        MATCH (m:Motion {legislature: $legislature})
        WHERE m.date >= $day - duration({days: 7}) AND NOT coalesce(m.closed, false)
          AND NOT EXISTS { (:RollCall)-[:ON]->(m) }
        RETURN m.id AS id ORDER BY m.date DESC, id LIMIT $limit
        """,
        **params,
    )
    bills = graph.read(
        """
        MATCH (b:Bill {legislature: $legislature})
        WHERE b.introduced >= $day - duration({years: 1})
          AND NOT EXISTS { (r:RollCall)-[:ON]->(b) WHERE r.kind IN $passage }
        RETURN b.id AS id
        ORDER BY COUNT { ()-[:ON|AMENDS]->(b) } DESC, COUNT { ()-[:SPONSORED]->(b) } DESC,
          b.introduced DESC, id
        LIMIT $limit
        """,
        passage=list(PASSAGE_KINDS),
        **params,
    )
    return [row["id"] for row in motions + bills][:limit]


def roll_calls_on(graph: Graph, label: str, id: str, chamber: str | None, kind: str | None) -> list[str]:
    """The roll calls on a Bill or a Motion, in order."""
    rows = graph.read(
        f"""
        MATCH (r:RollCall)-[:ON]->(:{label} {{id: $id}})
        WHERE ($chamber IS NULL OR r.chamber = $chamber) AND ($kind IS NULL OR r.kind = $kind)
        RETURN r.id AS id ORDER BY r.date, r.order
        """,
        id=id,
        chamber=chamber,
        kind=kind,
    )
    return [row["id"] for row in rows]
