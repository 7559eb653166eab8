"""Time and memory of one piece of work."""

import multiprocessing
import resource
import sys
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from typing import Any, NamedTuple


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


def _measure(work: Callable[..., Any], arguments: tuple[Any, ...]) -> Measured:
    before, start = _peak(), time.perf_counter()
    result = work(*arguments)
    return Measured(time.perf_counter() - start, _peak(), before, result)


def _peak() -> float:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (1e9 if sys.platform == "darwin" else 1e6)
