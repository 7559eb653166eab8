"""Rows that each stand for a group of members. Millions of votes and signatures travel faster so."""

from itertools import chain
from typing import Any

import numpy as np
import pandas as pd

from graphstore.connection import Graph

# Members travel as node numbers, which hold still under the legislature's lock and cost no property read.
_NAMES = "UNWIND $nodes AS node MATCH (l) WHERE id(l) = node RETURN collect([node, l.id])"


def spread(
    graph: Graph, groups: list[list[Any]], columns: list[str]
) -> tuple[pd.DataFrame, np.ndarray, pd.Categorical]:
    """From rows that each end with a list of node numbers.

    Returns the rest of those rows; and for each member, their row's place and their id.
    """
    places, nodes = pd.factorize(np.fromiter(chain.from_iterable(row[-1] for row in groups), np.int64))
    names = dict(graph.records(_NAMES, nodes=nodes.tolist())[0][0]) if groups else {}
    members = pd.Categorical([names[node] for node in nodes.tolist()]).take(places)
    rows = pd.DataFrame([row[:-1] for row in groups], columns=columns, dtype=object)
    sizes = np.array([len(row[-1]) for row in groups], int)
    return rows, np.repeat(np.arange(len(rows)), sizes), members
