"""What every worker does on the side: finds dropped jobs, and deletes what ended jobs left behind."""

import datetime as dt
import logging

from graphstore import forecasts
from graphstore.connection import Graph, GraphError
from graphstore.operations import jobs, runs
from graphstore.operations.jobs import JobRecord
from workers import snapshots
from workers.engine import processes
from workers.engine.app import announce
from workers.settings import Settings
from workers.storage import Storage

log = logging.getLogger(__name__)

#: A job that is interrupted this often is taken to be the cause, and fails.
MOST_INTERRUPTIONS = 3
#: An idle worker gets a message at once, so a job queued for this long has lost its message.
LOST_AFTER_SECONDS = 1
#: How long the outcome of a job waits for a client that has gone away.
KEEP_ENDED = dt.timedelta(days=1)


def recover(settings: Settings, graph: Graph, idle_queue: str | None) -> None:
    """Take back the jobs of dead workers. If this worker is idle, announce its queue's oldest job again."""
    unfinished = jobs.unfinished(graph)
    for job in unfinished:
        if job.state == "running" and _holder_is_dead(settings, job):
            interrupt(settings, graph, job, "its worker died, perhaps for lack of memory")
    queued = [job for job in unfinished if job.state == "queued" and job.queue == idle_queue]
    if lost := [job for job in queued if job.idle > LOST_AFTER_SECONDS]:
        announce(settings, lost[0])


def interrupt(settings: Settings, graph: Graph, job: JobRecord, cause: str) -> None:
    """Queue a running job again, or fail it if that has happened too often."""
    log.warning("job %s was interrupted: %s", job.id, cause)
    if job.interruptions + 1 < MOST_INTERRUPTIONS:
        jobs.release(graph, job, interrupted=True)
        announce(settings, job)
    else:
        jobs.finish(graph, job, error=f"{job.task} was interrupted {MOST_INTERRUPTIONS} times: {cause}")
        tidy(settings, graph)


def tidy(settings: Settings, graph: Graph) -> None:
    """Whatever this misses, the next call finds."""
    try:
        runs.fail_abandoned(graph)
        storage = Storage(settings)
        # Listed before the jobs, so that nothing made by a job that starts meanwhile is taken for a leftover.
        scratch, staging = storage.names("scratch"), forecasts.staging_jobs(graph)
        outdated = snapshots.outdated(graph, storage)
        active = {job.id for job in jobs.unfinished(graph)}
        if not active:
            for name in outdated:
                storage.remove(name)
        for id in scratch - active:
            storage.remove(f"scratch/{id}")
        for id in staging - active:
            forecasts.discard(graph, id)
        jobs.forget_ended(graph, KEEP_ENDED)
    except (GraphError, OSError) as error:
        log.warning("could not tidy up: %s", error)


def _holder_is_dead(settings: Settings, job: JobRecord) -> bool:
    """A worker that cannot renew its lease stops itself when it runs out, so twice the lease is safe."""
    alive = processes.alive_here(settings, job.worker or "")
    return job.idle > 2 * settings.lease_seconds if alive is None else not alive
