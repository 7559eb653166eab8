"""A snapshot as a torch-geometric graph."""

from collections.abc import Iterator

import pandas as pd
import torch

from graphstore.snapshot import Snapshot
from graphstore.vocabulary import CHOICES, KINDS
from learners.neural.geometric import HeteroData

_MEASURES = ("bill", "amendment", "motion")
_NO_END = torch.iinfo(torch.int64).max

EdgeType = tuple[str, str, str]


def hetero_data(snapshot: Snapshot) -> HeteroData:
    """Nodes have ``id``, and edges ``edge_index``. ``time`` is the day it became known, counted from 1970."""
    data, nodes = HeteroData(), _nodes(snapshot)
    ids = {kind: pd.Index(frame["id"]) for kind, frame in nodes.items()}
    for kind, frame in nodes.items():
        data[kind].num_nodes = len(frame)
        data[kind].id = frame["id"].tolist()
        data[kind].time = _days(frame["known"])
    data["roll_call"].kind = _places(pd.Index(KINDS), snapshot.roll_calls["kind"])
    data["roll_call"].partial = torch.tensor(snapshot.roll_calls["partial"].to_numpy())
    for (source, name, target), frame, start, end in _edges(snapshot):
        index = torch.stack([_places(ids[source], frame[start]), _places(ids[target], frame[end])])
        kept = (index >= 0).all(dim=0)
        edges = data[source, name, target]
        edges.edge_index = index[:, kept]
        edges.time = _days(frame["known"])[kept]
        if "to" in frame:
            edges.end = _days(frame["to"])[kept]
        if name == "voted":
            edges.choice = _places(pd.Index(CHOICES), frame["choice"])[kept]
            edges.party = _places(ids["party"], frame["party"])[kept]
    return data


def _nodes(snapshot: Snapshot) -> dict[str, pd.DataFrame]:
    measures = snapshot.measures
    return {
        "legislator": snapshot.legislators,
        "party": _mentioned("party", snapshot.memberships, snapshot.votes),
        "chamber": _mentioned("chamber", snapshot.terms, snapshot.roll_calls),
        "roll_call": snapshot.roll_calls,
        **{kind: measures[measures["type"] == kind] for kind in _MEASURES},
        "debate": snapshot.debates,
        "speech": snapshot.speeches,
    }


def _edges(snapshot: Snapshot) -> Iterator[tuple[EdgeType, pd.DataFrame, str, str]]:
    """Each type of edge, with a table and its two columns of ids. Rows that point elsewhere are dropped."""
    measures, roll_calls = snapshot.measures, snapshot.roll_calls
    sponsors, cosponsors = (
        snapshot.sponsorships.query(f"role == '{role}'") for role in ("sponsor", "cosponsor")
    )
    yield ("legislator", "voted", "roll_call"), snapshot.votes, "legislator", "roll_call"
    yield ("legislator", "member_of", "party"), snapshot.memberships, "legislator", "party"
    yield ("legislator", "served_in", "chamber"), snapshot.terms, "legislator", "chamber"
    yield ("legislator", "moved", "motion"), sponsors, "legislator", "measure"
    yield ("legislator", "gave", "speech"), snapshot.speeches, "legislator", "id"
    for kind in ("bill", "amendment"):
        yield ("legislator", "sponsored", kind), sponsors, "legislator", "measure"
        yield ("legislator", "cosponsored", kind), cosponsors, "legislator", "measure"
    for kind in _MEASURES:
        yield ("roll_call", "on", kind), roll_calls, "id", "measure"
    yield ("roll_call", "in", "chamber"), roll_calls, "id", "chamber"
    yield ("roll_call", "during", "debate"), roll_calls, "id", "debate"
    yield ("amendment", "amends", "bill"), measures, "id", "bill"
    yield ("debate", "on", "motion"), measures, "debate", "id"
    yield ("speech", "in", "debate"), snapshot.speeches, "id", "debate"


def _mentioned(column: str, *frames: pd.DataFrame) -> pd.DataFrame:
    """Parties and chambers have no table of their own: each is known from its first mention."""
    firsts = [frame.groupby(column, observed=True)["known"].min().reset_index() for frame in frames]
    both = pd.concat(first.astype({column: object}) for first in firsts)
    return both.groupby(column)["known"].min().rename_axis("id").reset_index()


def _places(ids: pd.Index, values: pd.Series) -> torch.Tensor:
    """Each value's place in ``ids``, or -1."""
    return torch.tensor(ids.get_indexer(values), dtype=torch.int64)


def _days(days: pd.Series) -> torch.Tensor:
    counted = torch.tensor(days.to_numpy("datetime64[D]").astype("int64"))
    return counted.masked_fill(torch.tensor(days.isna().to_numpy()), _NO_END)
