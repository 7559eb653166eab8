"""The growing graphs of a division's lookback, laid out so that one pass covers every time step.

At each step the graph gains one debate: its speakers, its motion, an edge between those of its speakers who
share a party, and an edge from each of them to the motion. A speaker's node holds their latest speeches.

With one graph layer, only the states of the division's own speakers are needed. Each of them has a *slot* for
every step from the first in which they spoke, and edges run from nodes to slots.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from learners.models.tec.examples import Examples, party_codes
from learners.models.tec.settings import Settings


@dataclass(frozen=True)
class Graph:
    #: The rows of speakers to predict, and how many slots each has. Slots go by speaker, then by step.
    speakers: np.ndarray
    lengths: np.ndarray
    #: The node that holds each slot's own speaker.
    slots: np.ndarray
    #: Edges: a node, and the slot that attends to it.
    sources: np.ndarray
    targets: np.ndarray

    @classmethod
    def join(cls, graphs: Sequence[Self]) -> Self:
        starts = np.cumsum([0, *(len(graph.slots) for graph in graphs[:-1])])
        return cls(
            np.concatenate([graph.speakers for graph in graphs]),
            np.concatenate([graph.lengths for graph in graphs]),
            np.concatenate([graph.slots for graph in graphs]),
            np.concatenate([graph.sources for graph in graphs]),
            np.concatenate([graph.targets + start for graph, start in zip(graphs, starts, strict=True)]),
        )


def build_graphs(examples: Examples, settings: Settings) -> dict[int, Graph]:
    """The graph of each asked division."""
    members = pd.factorize(examples.speakers["legislator"], sort=True)[0]
    parties = party_codes(examples.speakers["party"])
    return {
        division: _graph(examples, window[-settings.lookback - 1 :], members, parties, settings)
        for division, window in examples.windows.items()
    }


def _graph(
    examples: Examples, window: list[int], members: np.ndarray, parties: np.ndarray, settings: Settings
) -> Graph:
    """Arrays here are indexed by step, and by ``own`` speaker or by everyone in the window."""
    rows = [examples.rows(division) for division in window]
    everyone = np.unique(members[np.concatenate(rows)])
    row_at = np.full((len(window), len(everyone)), -1)
    for step, spoken in enumerate(rows):
        row_at[step, np.searchsorted(everyone, members[spoken])] = spoken
    latest = np.maximum.accumulate(row_at)
    own = np.searchsorted(everyone, members[rows[-1]])
    spoke = (row_at[:, own] >= 0).T
    present = np.logical_or.accumulate(spoke, axis=1)
    slot = present.cumsum().reshape(present.shape) - 1

    party = np.where(row_at >= 0, parties[row_at], -1) if settings.party_edges else row_at
    fellows = spoke[:, :, None] & (party[:, own].T[:, :, None] == party)
    speaker, at, fellow = np.logical_or.accumulate(fellows, axis=1).nonzero()
    sources, targets = latest[at, fellow], slot[speaker, at]
    if settings.motion_edges:
        speaker, at, debate = np.tril(spoke[:, None, :].repeat(len(window), axis=1)).nonzero()
        sources = np.append(sources, len(examples.speakers) + np.array(window)[debate])
        targets = np.append(targets, slot[speaker, at])
    slots = latest[:, own].T[present]
    return Graph(rows[-1], present.sum(axis=1), slots, sources.astype(np.int32), targets.astype(np.int32))
