"""Runs an iterator in another thread, so that Python works while Neo4j writes."""

import gc
import sys
from collections import deque
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import TypeVar

T = TypeVar("T")


@contextmanager
def read_ahead(items: Iterator[T], count: int) -> Iterator[Iterator[T]]:
    """The same items in the same order. While one is in use, the next ``count`` are made, and no more."""

    def in_order() -> Iterator[T]:
        coming = deque(pool.submit(next, items, None) for _ in range(count))
        while (item := coming.popleft().result()) is not None:
            coming.append(pool.submit(next, items, None))
            yield item

    pool = ThreadPoolExecutor(max_workers=1)
    interval, thresholds = sys.getswitchinterval(), gc.get_threshold()
    # The thread that talks to Neo4j waits this long for the interpreter after every network call.
    sys.setswitchinterval(0.001)
    # Items in waiting outlive the young generations, and would be searched for cycles again and again.
    gc.set_threshold(200_000)
    try:
        yield in_order()
    finally:
        pool.shutdown(cancel_futures=True)
        sys.setswitchinterval(interval)
        gc.set_threshold(*thresholds)
