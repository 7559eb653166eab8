"""Predict through the workers, and collect what they wrote."""

import msgspec

from graphstore import forecasts
from graphstore.connection import Row
from graphstore.forecasts import Forecast
from graphstore.operations.runs import Run
from graphstore.queries.tallies import discrepancy
from learners.model import Progress, no_progress
from workers.engine.client import follow, submit
from workers.flows.ingest import unread
from workers.flows.predict.request import PredictRequest, resolved
from workers.settings import Settings


class PredictResult(msgspec.Struct, frozen=True, kw_only=True):
    run: Run
    #: Forecasts that are new, and those that the graph had already.
    created: int
    unchanged: int
    #: Members' predictions in all of them.
    predictions: int
    forecasts: list[Forecast]
    #: Each member's prediction, when there is just one forecast.
    members: list[Row]
    warnings: list[str]


def predict(settings: Settings, request: PredictRequest, progress: Progress = no_progress) -> PredictResult:
    with settings.graph() as graph:
        chosen, request, warnings = resolved(graph, request)
        job = submit(settings, "forecast", {"request": request})
        warnings += unread(graph, chosen.legislature)
        written = follow(settings, job, progress)
        made = forecasts.read(graph, written["forecasts"])
        members = forecasts.members(graph, made[0].id) if len(made) == 1 else []
        if len(made) == 1 and made[0].roll_call:
            warnings += filter(None, [discrepancy(graph, made[0].roll_call)])
    if len(made) == 1 or any(forecast.mode != "backtest" for forecast in made):
        warnings += dict.fromkeys(note for forecast in made for note in forecast.notes or ())
    if any(forecast.hindcast and forecast.in_sample for forecast in made):
        warnings.append(
            f"the run was trained up to {chosen.trained_until}, so it knows what happened after "
            f"{request.as_of}: this flatters the model, and no scoreboard counts it"
        )
    elif seen := sum(forecast.in_sample for forecast in made):
        warnings.append(
            f"the run was trained up to {chosen.trained_until}, so {seen} of these backtests are in sample: "
            "they flatter the model, and no scoreboard counts them"
        )
    if written["skipped"]:
        warnings.append(f"{request.model} had no member to predict on {written['skipped']} of the roll calls")
    return PredictResult(
        run=chosen,
        created=written["created"],
        unchanged=len(made) - written["created"],
        predictions=sum(forecast.members for forecast in made),
        forecasts=made,
        members=members,
        warnings=warnings,
    )
