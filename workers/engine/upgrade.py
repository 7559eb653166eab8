"""Jobs that version 0.1.0 left unfinished. They start again, with their params in today's form."""

from typing import Any

from graphstore.connection import Graph
from graphstore.operations import runs
from graphstore.operations.jobs import JobRecord


def current_params(graph: Graph, job: JobRecord) -> dict[str, Any]:
    params = dict(job.params)
    if job.attempt == 0 and job.task == "forecast":
        found = runs.get(graph, params["request"]["run"])
        added = {"model": found and found.model, "legislature": params["legislature"]}
        return {"request": params["request"] | added}
    if job.attempt == 0 and job.task == "evaluate":
        run = params.pop("run")
        shared = {name: run[name] for name in ("model", "legislature", "validate_from", "seed", "options")}
        trained = {"since": run["trained_since"], "until": run["trained_until"]}
        return {"run": run, "request": shared | trained | params}
    return params
