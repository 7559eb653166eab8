"""Deleting runs that are no longer needed."""

from collections.abc import Sequence

from graphstore.connection import Graph
from graphstore.operations import runs
from graphstore.operations.runs import Run
from workers.settings import Settings
from workers.storage import Storage
from workers.training import weights


def prune_run(settings: Settings, graph: Graph, id: str) -> bool:
    """False if the run is current, unfinished or gone."""
    pruned = runs.prune(graph, id)
    if pruned:
        Storage(settings).remove(weights(id))
    return pruned


def prunable(found: Sequence[Run], keep: int) -> list[Run]:
    """Of one model's runs, newest first: scheduled ones past the newest ``keep``.

    Runs trained by hand are never among them, nor the current run, nor the one that was current before it.
    """
    promoted = sorted(
        (run for run in found if run.usable and run.promoted_at), key=lambda run: run.promoted_at or 0
    )
    needed = {run.id for run in promoted[-2:]}
    ended = [run for run in found if run.origin == "schedule" and run.status in ("done", "failed")]
    return [run for run in ended[keep:] if not run.current and run.id not in needed]
