"""The bills and motions that are coming to a vote, for schedules to forecast."""

import datetime as dt
from typing import NamedTuple

from graphstore.connection import Graph
from graphstore.queries.answer import ask

_LONGEST = 600.0


class Coming(NamedTuple):
    bill: str
    #: The id of the chamber that votes next, if that is known.
    chamber: str | None


def upcoming_bills(graph: Graph, legislature: str, limit: int) -> list[Coming]:
    """The first of ``query upcoming``, less those that are blocked."""
    params = {"legislature": legislature, "limit": limit, "blocked": "no"}
    rows = ask(graph, "upcoming", params, timeout=_LONGEST).rows
    return [Coming(row["bill"], row["chamber"]) for row in rows]


def last_action_day(graph: Graph, legislature: str, until: dt.date | None = None) -> dt.date | None:
    """The last day on which a bill was introduced or acted on, as far as each bill's last action shows."""
    [row] = graph.read(
        """
        MATCH (b:Bill {legislature: $legislature})
        UNWIND [b.introduced, b.last_action_date] AS day WITH day WHERE day <= $until RETURN max(day) AS day
        """,
        legislature=legislature,
        until=until or dt.date.max,
    )
    day: dt.date | None = row["day"]
    return day
