"""Celery beat, reading its schedules from the graph."""

import logging
from typing import Any

from celery.beat import Scheduler, Service

from graphstore.connection import Graph, GraphError
from graphstore.operations import schedules
from graphstore.stored import now
from workers.engine.app import announce, celery_app
from workers.engine.processes import redis_url
from workers.flows.refresh import scheduling
from workers.settings import Settings

log = logging.getLogger(__name__)

#: How soon a schedule that was just added is noticed.
TICK_SECONDS = 2.0


def run_beat(settings: Settings, graph: Graph) -> None:
    """For ever. Any number of beats may run at once: a turn is taken in a transaction, by one of them."""

    class GraphScheduler(Scheduler):
        def tick(self, *args: Any, **kwargs: Any) -> float:
            try:
                start_due(settings, graph)
            except Exception as error:
                log.warning("beat: %s", error, exc_info=not isinstance(error, GraphError))
            return TICK_SECONDS

    app = celery_app(redis_url(settings))
    Service(app, max_interval=TICK_SECONDS, scheduler_cls=GraphScheduler).start()


def start_due(settings: Settings, graph: Graph) -> None:
    for schedule in schedules.find(graph):
        if schedule.next_at <= now() and (job := scheduling.start(graph, schedule)):
            log.info("schedule %s is due: job %s", schedule.id, job.id)
            announce(settings, job)
