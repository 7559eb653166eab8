"""Time and memory of one piece of work, and a server to do it on."""

import multiprocessing
import resource
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from typing import Any, NamedTuple

from whipgraph import services
from workers.settings import Settings


class Measured(NamedTuple):
    seconds: float
    #: The peak of the process, and what it held before the work began.
    gigabytes: float
    gigabytes_before: float
    result: Any

    def __str__(self) -> str:
        return f"{self.seconds:.1f} s, {self.gigabytes:.2f} GB"


def measure(work: Callable[..., Any], *arguments: Any) -> Measured:
    """In a new process, so that the peak memory is this work's own."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(_measure, work, arguments).result()


@contextmanager
def own_server() -> Iterator[Settings]:
    """A cold, empty Neo4j in a temporary home."""
    with tempfile.TemporaryDirectory() as home:
        settings = Settings.load(home=home, neo4j_uri=None)
        try:
            started = services.ensure(settings)
            started.graph().close()
            yield started
        finally:
            services.stop(settings, ["neo4j"])


def _measure(work: Callable[..., Any], arguments: tuple[Any, ...]) -> Measured:
    before, start = _peak(), time.perf_counter()
    result = work(*arguments)
    return Measured(time.perf_counter() - start, _peak(), before, result)


def _peak() -> float:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (1e9 if sys.platform == "darwin" else 1e6)
