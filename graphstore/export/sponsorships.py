"""Who signed each measure, in groups that share their days."""

from typing import Any

import pandas as pd

from graphstore.connection import Graph
from graphstore.export.days import as_days
from graphstore.export.groups import spread

GROUPS = """
CALL (n) {
  MATCH (l)-[s:SPONSORED|MOVED]->(n)
  RETURN properties(s) AS spell, collect(id(l)) AS signers
}
WITH *, CASE spell.role WHEN 'cosponsor' THEN date(n.loaded_at) END AS loaded
RETURN n.id AS measure, coalesce(spell.role, 'sponsor') AS role, spell.from IS NULL AS undated,
       toString(spell.to) AS to, toString(coalesce(spell.from, spell.known, loaded)) AS known,
       signers AS members
"""


def sponsorships(graph: Graph, rows: list[list[Any]], measures: pd.DataFrame) -> pd.DataFrame:
    """From the rows of ``GROUPS``. A sponsor with no date of their own comes with the measure."""
    groups, group, members = spread(graph, rows, ["measure", "role", "undated", "to", "known"])
    known = pd.Series(as_days(groups["known"]))
    with_measure = measures.set_index("id")["known"].reindex(groups["measure"]).to_numpy()
    groups = groups.assign(
        undated=groups["undated"].astype(bool) & (groups["role"] == "cosponsor"),
        to=as_days(groups["to"]),
        known=known.where(known.notna(), with_measure),
    ).astype({"measure": "category", "role": "category"})
    return groups.take(group).reset_index(drop=True).assign(legislator=members)
