"""Who signed each measure. A million signatures travel faster in groups that share their days."""

from itertools import chain

import numpy as np
import pandas as pd

from graphstore.connection import Graph
from graphstore.export.days import as_days

# Members travel as node numbers, which hold still under the graph's lock and cost no property read.
_MEMBERS = "MATCH (l:Legislator {legislature: $legislature}) RETURN collect(id(l)), collect(l.id)"
_GROUPS = """
MATCH (m:Bill|Amendment|Motion {legislature: $legislature})
CALL (m) {
  MATCH (l)-[s:SPONSORED|MOVED]->(m)
  RETURN properties(s) AS spell, collect(id(l)) AS members
}
RETURN collect([
  m.id, coalesce(spell.role, 'sponsor'), spell.from IS NULL, toString(spell.to),
  toString(coalesce(spell.from, spell.known, CASE spell.role WHEN 'cosponsor' THEN date(m.loaded_at) END)),
  members
])
"""


def named(graph: Graph, legislature: str, members: np.ndarray) -> pd.Categorical:
    """The ids of the legislators with these node numbers."""
    [(nodes, names)] = graph.records(_MEMBERS, legislature=legislature)
    return pd.Categorical(names).take(pd.Index(nodes).get_indexer(members))


def read_sponsorships(graph: Graph, legislature: str) -> pd.DataFrame:
    """A sponsor with no date of their own has none here."""
    [(rows,)] = graph.records(_GROUPS, legislature=legislature)
    groups = pd.DataFrame(
        rows, columns=["measure", "role", "undated", "to", "known", "members"], dtype=object
    )
    members = groups.pop("members")
    groups = groups.assign(
        undated=groups["undated"].astype(bool) & (groups["role"] == "cosponsor"),
        to=as_days(groups["to"]),
        known=as_days(groups["known"]),
    ).astype({"measure": "category", "role": "category"})
    signed = groups.take(np.repeat(np.arange(len(groups)), list(map(len, members)))).reset_index(drop=True)
    return signed.assign(
        legislator=named(graph, legislature, np.fromiter(chain.from_iterable(members), np.int64))
    )
