"""Runs one job at a time, under a lease that keeps every other worker off it."""

import logging
import os
import threading
import time
from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar

from graphstore.connection import Graph, GraphError, GraphUnavailable
from graphstore.operations import jobs
from graphstore.operations.jobs import JobRecord
from graphstore.snapshot import SnapshotError
from learners.model import LearnerError
from workers.engine import recovery
from workers.engine.app import announce
from workers.engine.tasks import TASKS, Job, Suspended
from workers.errors import JobError, RequestError
from workers.settings import Settings

log = logging.getLogger(__name__)

T = TypeVar("T")


class Executor:
    def __init__(self, settings: Settings, graph: Graph, name: str) -> None:
        self.settings = settings
        self.graph = graph
        self.name = name
        self.job: Job | None = None
        self._renewed = 0.0

    def execute(self, id: str) -> None:
        """Run a job if it is still queued. A parent that it wakes goes on here, which saves a message."""
        try:
            record = until_answered(partial(jobs.claim, self.graph, id, self.name))
            if record and self._run(record) and record.parent:
                self.execute(record.parent)
        except Exception:
            log.exception("cannot record the state of job %s: restarting this worker to free it", id)
            os._exit(1)

    def heartbeat(self) -> None:
        """Renew the lease. A thread cannot be stopped, so a worker that has lost its job ends itself."""
        job = self.job
        if job is None:
            return
        try:
            held = jobs.beat(self.graph, job.id, self.name, *job.reported)
            self._renewed = time.monotonic()
        except GraphError:
            held = time.monotonic() - self._renewed < self.settings.lease_seconds
        if not held and self.job is job:
            log.warning("job %s was cancelled or its lease ran out: restarting this worker", job.id)
            os._exit(1)

    def release(self) -> None:
        """The process is about to end: its job goes back to the queue, and is not blamed."""
        if job := self.job:
            release = threading.Thread(
                target=jobs.release, args=(self.graph, job.record), kwargs={"interrupted": False}
            )
            release.start()
            release.join(timeout=1.5)

    def _run(self, record: JobRecord) -> bool:
        job = Job(record, self.settings, self.graph)
        started = self._renewed = time.monotonic()
        self.job = job
        try:
            outcome = _attempt(job)
        finally:
            self.job = None
        if isinstance(outcome, Suspended):
            until_answered(partial(jobs.suspend, self.graph, record, outcome.children))
            for child in outcome.children:
                announce(self.settings, child)
            return False
        if isinstance(outcome, GraphUnavailable):
            until_answered(partial(recovery.interrupt, self.settings, self.graph, record, str(outcome)))
            return False
        seconds = time.monotonic() - started
        woke_parent = until_answered(partial(jobs.finish, self.graph, record, seconds=seconds, **outcome))
        if record.parent is None:
            recovery.tidy(self.settings, self.graph)
        return woke_parent


def _attempt(job: Job) -> dict[str, Any] | Suspended | GraphUnavailable:
    """Run the task. A dictionary says how it ended; anything else says why it must run again."""
    try:
        if job.record.task not in TASKS:
            raise JobError(f"this worker has no task {job.record.task}: upgrade it")
        return {"result": TASKS[job.record.task].run(job, job.record.params)}
    except (Suspended, GraphUnavailable) as pause:
        return pause
    except (JobError, GraphError, LearnerError, SnapshotError) as error:
        log.error("job %s failed: %s", job.id, error)
        return {"error": str(error), "refused": isinstance(error, RequestError)}
    except Exception as error:
        log.exception("job %s failed", job.id)
        return {"error": f"{job.record.task} failed: {type(error).__name__}: {error} (see the worker's log)"}


def until_answered(action: Callable[[], T]) -> T:
    """Finished work is not thrown away because Neo4j is restarting."""
    while True:
        try:
            return action()
        except GraphUnavailable as error:
            log.warning("%s; trying again", error)
            time.sleep(1)
