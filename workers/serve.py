"""One worker process: a Celery worker on one queue, and threads that renew its lease and recover lost jobs.

The pool is ``solo``: tasks run in the main thread of a process that never forks, where CUDA works, a seed
belongs to one job at a time, and what a task loaded is still in memory for the next.
"""

import importlib
import logging
import os
import sys
import threading
import time
from collections.abc import Callable
from functools import partial

from celery.signals import worker_ready
from msgspec.structs import replace
from redis import RedisError

from graphstore.connection import GraphError
from workers.engine import processes, recovery
from workers.engine.app import celery_app, task_name
from workers.engine.execution import Executor, until_answered
from workers.engine.supervisor import CANNOT_START, LOG_FORMAT
from workers.engine.tasks import TASKS
from workers.flows.refresh.beat import run_beat
from workers.settings import Settings, SettingsError

log = logging.getLogger("workers.serve")

#: The modules that define tasks. None of them imports torch until a task needs it.
TASK_MODULES = ("export", "train", "predict.tasks", "evaluate", "reproduce", "refresh.tasks")


class Worker:
    def __init__(self, settings: Settings, queue: str) -> None:
        self.settings = settings
        self.app = celery_app(processes.redis_url(settings))
        self.me = processes.arrive(settings, queue)
        self.executor: Executor | None = None

    def serve(self, *, beat: bool) -> None:
        _in_background(self._stop_with_supervisor)
        for module in TASK_MODULES:
            importlib.import_module(f"workers.flows.{module}")
        graph = until_answered(self.settings.graph)
        executor = self.executor = Executor(self.settings, graph, self.me.name)

        def execute(job: str) -> None:
            executor.execute(job)

        for name in TASKS:
            self.app.task(name=task_name(name), shared=False)(execute)
        processes.forget_dead(self.settings)
        _in_background(partial(recovery.tidy, self.settings, graph))
        _repeat(executor.heartbeat, min(1, self.settings.lease_seconds / 4))
        _repeat(partial(self._recover, executor), 2)
        if beat:
            _in_background(partial(run_beat, self.settings, graph))
        worker_ready.connect(self._start_reporting, weak=False)
        self.app.Worker(
            hostname=self.me.name,
            queues=[self.me.queue],
            pool_cls="solo",
            concurrency=1,
            loglevel="INFO",
            quiet=True,
            without_gossip=True,
            without_mingle=True,
            without_heartbeat=True,
        ).start()

    def _start_reporting(self, **signal: object) -> None:
        """Not sooner, or a worker that crashes as it starts would seem alive to clients."""
        _repeat(self._report, 1)

    def _report(self) -> None:
        job = self.executor.job if self.executor else None
        processes.report(self.settings, replace(self.me, job=job.id if job else None))

    def _recover(self, executor: Executor) -> None:
        recovery.recover(self.settings, executor.graph, None if executor.job else self.me.queue)

    def _stop_with_supervisor(self) -> None:
        """Standard input closes when the supervisor stops, however it stops."""
        while os.read(sys.stdin.fileno(), 1):
            pass
        if self.executor:
            self.executor.release()
        os._exit(0)


def _in_background(action: Callable[[], object]) -> None:
    threading.Thread(target=action, daemon=True).start()


def _repeat(action: Callable[[], object], seconds: float) -> None:
    """For ever. An outage is logged once, not at every try."""

    def loop() -> None:
        failing = False
        while True:
            try:
                action()
                failing = False
            except Exception as error:
                if not failing:
                    log.warning("%s", error, exc_info=not isinstance(error, GraphError | RedisError))
                failing = True
            time.sleep(seconds)

    _in_background(loop)


def main(queue: str, *flags: str) -> None:
    logging.basicConfig(level=logging.INFO, format=LOG_FORMAT)
    try:
        Worker(Settings.load(), queue).serve(beat="--beat" in flags)
    except Exception as error:
        log.error("%s", error, exc_info=not isinstance(error, GraphError | SettingsError))
        os._exit(CANNOT_START)


if __name__ == "__main__":
    main(*sys.argv[1:])
