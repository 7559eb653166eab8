"""The client's side of a job: hand it in, follow it, and notice when nobody is working on it."""

import logging
import secrets
import time
from collections.abc import Mapping
from typing import Any

from graphstore.connection import Graph, GraphUnavailable
from graphstore.operations import jobs
from graphstore.operations.jobs import JobRecord
from graphstore.stored import now
from learners.model import Progress, no_progress
from workers.engine.tasks import new_job, raise_if_failed
from workers.errors import JobError
from workers.settings import Settings

log = logging.getLogger(__name__)

#: A job with no sign of life for this long makes the client ask which workers there are.
QUIET_SECONDS = 3


def new_id(prefix: str) -> str:
    return f"{prefix}-{now():%Y%m%d-%H%M%S}-{secrets.token_hex(2)}"


def submit(settings: Settings, task: str, params: Mapping[str, Any], id: str | None = None) -> str:
    """Returns the job's id. The job is then in the graph, and runs whatever becomes of this process."""
    from workers.engine.app import announce  # Celery is slow to import, and not every command submits a job

    job = new_job(id or new_id(task), task, params)
    with settings.graph() as graph:
        jobs.create(graph, job)
    announce(settings, job)
    return job.id


def follow(settings: Settings, id: str, progress: Progress = no_progress) -> Any:
    """Wait for a job's result. Raises ``JobError`` if it fails, or stands still for twice the lease."""
    started = moving = time.monotonic()
    warned = set()
    with settings.graph() as graph:
        while True:
            try:
                job = jobs.get(graph, id)
                if job is None:
                    raise JobError(f"job {id} is no longer in the graph")
                if job.ended:
                    jobs.forget(graph, id)
                    raise_if_failed(job)
                    return job.result
                trouble = _look(settings, graph, id, progress)
            except GraphUnavailable:
                trouble = "Neo4j does not answer"
            if trouble is None:
                moving = time.monotonic()
            elif time.monotonic() - moving > 2 * settings.lease_seconds:
                raise JobError(
                    f"{trouble}. Job {id} is kept, and goes on once `whipgraph up` or `whipgraph worker` "
                    "has restarted what is missing; `whipgraph runs` shows it."
                )
            elif trouble not in warned and time.monotonic() - moving > 2 * QUIET_SECONDS:
                warned.add(trouble)
                log.warning("%s; waiting", trouble)
            time.sleep(min(0.03 + (time.monotonic() - started) / 50, 0.5))


def run_job(
    settings: Settings, task: str, params: Mapping[str, Any], progress: Progress = no_progress
) -> Any:
    return follow(settings, submit(settings, task, params), progress)


def _look(settings: Settings, graph: Graph, id: str, progress: Progress) -> str | None:
    """Report how far the job has come. Returns what holds it up, if anything."""
    parts = [job for job in jobs.unfinished(graph) if job.root == id and job.state != "waiting"]
    if not parts:
        return None
    running = [job for job in parts if job.state == "running"]
    if running and running[0].step:
        left = f" ({len(parts)} tasks left)" if len(parts) > 1 else ""
        progress(running[0].step + left, running[0].done, running[0].total)
    if min(job.idle for job in running or parts) < QUIET_SECONDS:
        return None
    if not running:
        progress(f"waiting for a worker on the queue {parts[0].queue}", 0, 0)
    return _missing(settings, (running or parts)[0])


def _missing(settings: Settings, job: JobRecord) -> str | None:
    from redis import RedisError

    from workers.engine.processes import live_workers

    try:
        workers = live_workers(settings)
    except RedisError:
        return "Redis does not answer"
    if any(worker.queue == job.queue for worker in workers):
        return None
    return f"No worker serves the queue {job.queue} (a local one logs to {settings.home / 'logs'})"
