"""The pages of the models and of one run."""

from itertools import groupby

from fastapi import APIRouter, Response

from graphstore.connection import Graph
from graphstore.operations import runs
from graphstore.queries.errors import NotFound
from whipgraph.explorer.cells import link
from whipgraph.explorer.listing import Listing, listings
from whipgraph.explorer.rendering import TheGraph, page
from whipgraph.explorer.run_tables import runs_table, tables_of

router = APIRouter()

_EVALUATIONS_SHOWN = 6


def find_run(graph: Graph, id: str) -> runs.Run:
    if run := runs.get(graph, id):
        return run
    raise NotFound(f"There is no run {id!r}.")


def _listings(run: runs.Run) -> dict[str, Listing]:
    path = link("Run", run.id).replace("/models/", "/api/runs/")
    return {
        name: Listing(table, f"{path}/{name}?format=csv", raw=name not in ("scores", "stages", "calibration"))
        for name, table in tables_of(run).items()
    }


def _record(graph: Graph, **asked: str) -> dict[str, object]:
    found = listings(graph, {"calibration": {}, "scoreboard": {}}, **asked)
    bins = found["calibration"].rows
    curves = groupby(bins, key=lambda row: f"{row['model']}, {row['legislature']}, {row['mode']}")
    return {**found, "curves": {name: list(rows) for name, rows in curves}}


@router.get("/models")
def models(graph: TheGraph) -> Response:
    found = runs.find(graph)
    evaluations = [run for run in found if run.origin == "evaluate" and run.status == "done"]
    return page(
        "models",
        runs=Listing(runs_table(found), "/api/runs?format=csv"),
        evaluations=[(run, _listings(run)) for run in evaluations[:_EVALUATIONS_SHOWN]],
        record=_record(graph),
    )


@router.get("/models/{id}")
def run(graph: TheGraph, id: str) -> Response:
    found = find_run(graph, id)
    return page("run", run=found, tables=_listings(found), record=_record(graph, run=id))
