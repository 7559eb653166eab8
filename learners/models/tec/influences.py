"""The earlier debates and fellow speakers that a prediction gave most attention to."""

from typing import Any

import numpy as np

from learners.models.tec.examples import Examples
from learners.models.tec.graphs import Graph
from learners.models.tec.network import Output

MOST = 5


def influences(examples: Examples, division: int, graph: Graph, output: Output) -> dict[str, list[Any]]:
    """Columns of ``Predictions.members``, for the speakers of one division.

    Weights are shares of all the attention, some of which went to this debate, the speaker and the motions.
    """
    columns: dict[str, list[Any]] = {}
    if output.step_weights is not None:
        debates = examples.divisions["debate"].to_numpy()[examples.windows[division]]
        weights = output.step_weights.float().cpu().numpy()
        found = [
            _strongest(debates[-length:-1], row[: length - 1])
            for row, length in zip(weights, graph.lengths, strict=True)
        ]
        columns |= _columns("influence_debates", found)
    if output.edge_weights is not None:
        members = examples.speakers["legislator"].to_numpy()
        weights = output.edge_weights.float().cpu().numpy()
        fellow = (graph.sources < len(members)) & (graph.sources != graph.slots[graph.targets])
        edges = [fellow & (graph.targets == last_slot) for last_slot in graph.lengths.cumsum() - 1]
        found = [_strongest(members[graph.sources[chosen]], weights[chosen]) for chosen in edges]
        columns |= _columns("influence_speakers", found)
    return columns


def _strongest(names: np.ndarray, weights: np.ndarray) -> list[tuple[str, float]]:
    pairs = zip(names.tolist(), weights.astype(float).round(4).tolist(), strict=True)
    return sorted(pairs, key=lambda pair: (-pair[1], pair[0]))[:MOST]


def _columns(name: str, found: list[list[tuple[str, float]]]) -> dict[str, list[Any]]:
    return {
        name: [[name for name, _ in pairs] for pairs in found],
        f"{name}_weights": [[weight for _, weight in pairs] for pairs in found],
    }
