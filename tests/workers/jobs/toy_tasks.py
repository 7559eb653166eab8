"""Small tasks that leave a trace of each time they run. As a script, a worker that knows them."""

import os
import signal
import sys
import time
from pathlib import Path
from typing import Any

from celery import chord, signature
from celery.canvas import Signature

from graphstore.connection import GraphUnavailable
from workers import serve
from workers.engine.app import task_name
from workers.engine.tasks import Job, task
from workers.errors import RequestError


@task("gate")
def gate(job: Job, folder: str, name: str = "gate") -> int:
    """Notes its process in the file ``name``, then waits for the file ``open``."""
    with (Path(folder) / name).open("a") as starts:
        starts.write(f"{os.getpid()}\n")
    while not (Path(folder) / "open").exists():
        job.progress("at the gate", 1, 2)
        time.sleep(0.02)
    return os.getpid()


@task("gates")
def gates(job: Job, folder: str, names: list[str]) -> Signature:
    with job.storage.writing(f"{job.scratch}/notes") as notes:
        (notes / "note").touch()
    return chord([gate.si(folder=folder, name=name) for name in names], collect.s())


@task("collect")
def collect(job: Job, results: list[Any]) -> list[Any]:
    return results


@task("invert")
def invert(job: Job, number: float) -> float:
    if number < 0:
        raise RequestError("no negative numbers")
    return 1 / number


@task("invert-all")
def invert_all(job: Job, numbers: list[int]) -> Signature:
    return chord([invert.si(number=number) for number in numbers], collect.s())


@task("flaky")
def flaky(job: Job, outages: int) -> int:
    """Loses the graph on its first tries. Returns how often Celery has retried it."""
    if flaky.request.retries < outages:
        raise GraphUnavailable("Neo4j does not answer")
    return flaky.request.retries


@task("attempt")
def attempt(job: Job, name: str, params: dict[str, Any]) -> Signature:
    return signature(task_name(name), kwargs=params, immutable=True) | invert.s() | catch.s(failure=None)


@task("catch")
def catch(job: Job, result: float | None, failure: str | None) -> list[Any]:
    return [result, failure]


@task("deadly")
def deadly(job: Job) -> None:
    os.kill(os.getpid(), signal.SIGKILL)


if __name__ == "__main__":
    serve.main(*sys.argv[1:])
