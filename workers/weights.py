"""Trained models in the storage."""

from functools import lru_cache
from pathlib import Path

from graphstore.connection import Graph
from graphstore.operations import runs
from graphstore.operations.runs import Run
from learners.model import Model, model_class
from workers.settings import Settings
from workers.storage import Storage

MODELS_FOLDER = "models"


def weights(run: str) -> str:
    """Where a run's model lies in the storage."""
    return f"{MODELS_FOLDER}/{run}"


def trained_model(storage: Storage, run: Run) -> Model:
    """The last few stay in memory."""
    return _load(run.model, storage.folder(weights(run.id)))


def prune_run(settings: Settings, graph: Graph, id: str) -> bool:
    """Delete a run and its weights. False if the run is current, unfinished or gone."""
    pruned = runs.prune(graph, id)
    if pruned:
        Storage(settings).remove(weights(id))
    return pruned


@lru_cache(maxsize=3)
def _load(model: str, folder: Path) -> Model:
    return model_class(model).load(folder)
