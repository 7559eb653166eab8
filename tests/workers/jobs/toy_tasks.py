"""Small tasks that leave a trace of each time they run. As a script, a worker that knows them."""

import os
import signal
import sys
import time
from pathlib import Path

from workers import serve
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
def gates(job: Job, folder: str, names: list[str]) -> list[int]:
    with job.storage.writing(f"{job.scratch}/notes") as notes:
        (notes / "note").touch()
    return job.map(gate, [{"folder": folder, "name": name} for name in names])


@task("invert")
def invert(job: Job, number: int) -> float:
    if number < 0:
        raise RequestError("no negative numbers")
    return 1 / number


@task("invert-all")
def invert_all(job: Job, numbers: list[int]) -> list[float]:
    return job.map(invert, [{"number": number} for number in numbers])


@task("deadly")
def deadly(job: Job) -> None:
    os.kill(os.getpid(), signal.SIGKILL)


if __name__ == "__main__":
    serve.main(*sys.argv[1:])
