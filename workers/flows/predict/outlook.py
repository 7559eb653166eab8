"""The chance that a bill comes to a vote at all, to show beside its whip count."""

from graphstore.connection import Graph
from graphstore.operations import runs
from graphstore.outlooks import Outlook
from learners.model import Progress
from workers.errors import JobError
from workers.flows.outlook.predict import predict
from workers.flows.outlook.request import OutlookRequest
from workers.flows.predict.request import PredictRequest
from workers.settings import Settings


def outlook_of(
    settings: Settings, graph: Graph, request: PredictRequest, progress: Progress
) -> tuple[Outlook | None, list[str]]:
    """For the bill or draft of a resolved request, if an outlook run is current; and warnings.

    A count is worth having without it, so a failure is only a warning.
    """
    if not runs.current(graph, "outlook", request.legislature):
        return None, []
    asked = OutlookRequest(
        bill=None if request.draft else request.measures[0],
        draft=request.draft,
        legislature=request.legislature,
        chamber=request.chamber if request.draft else None,
        as_of=request.as_of,
    )
    try:
        found = predict(settings, asked, progress)
    except JobError as error:
        return None, [f"no outlook could be made: {error}"]
    return found.outlooks[0], found.warnings
