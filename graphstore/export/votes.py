"""How each member voted, in groups that share a party and a choice."""

from concurrent.futures import Executor
from itertools import chain

import numpy as np
import pandas as pd

from graphstore.connection import Graph
from graphstore.export.groups import spread
from graphstore.snapshot import table

_ROLL_CALLS_PER_QUERY = 500

_VOTES = """
UNWIND $ids AS id
CALL (id) {
  MATCH (:RollCall {id: id})<-[v:VOTED]-(l)
  RETURN v.party AS party, v.choice AS choice, collect(id(l)) AS members
}
RETURN collect([id, party, choice, members])
"""


def votes_on(graph: Graph, pool: Executor, ids: list[str]) -> pd.DataFrame:
    """roll_call, legislator, party and choice. The caller keeps loads out."""
    lots = [ids[first : first + _ROLL_CALLS_PER_QUERY] for first in range(0, len(ids), _ROLL_CALLS_PER_QUERY)]
    answers = pool.map(lambda lot: graph.records(_VOTES, ids=lot)[0][0], lots)
    groups, group, members = spread(graph, list(chain(*answers)), ["id", "party", "choice"])
    return pd.DataFrame(
        {
            "roll_call": pd.Categorical(groups["id"].tolist(), sorted(ids)).take(group),
            "legislator": members,
            **{name: pd.Categorical(groups[name].tolist()).take(group) for name in ("party", "choice")},
        }
    )


def in_order(votes: pd.DataFrame, roll_calls: pd.DataFrame) -> pd.DataFrame:
    """As a snapshot's table: in the order of its ``roll_calls``, and then of members' ids."""
    if votes.empty:
        return table("votes")
    calls, members = votes["roll_call"].cat, votes["legislator"].cat
    place = pd.Index(roll_calls["id"]).get_indexer(calls.categories)[calls.codes]
    order = np.argsort(place * len(members.categories) + members.codes.to_numpy(), kind="stable")
    return votes.assign(known=roll_calls["known"].to_numpy()[place]).take(order).reset_index(drop=True)
