"""Runs an iterator in another thread, so that Python works while Neo4j writes."""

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
    # The thread that talks to Neo4j waits this long for the interpreter after every network call.
    interval = sys.getswitchinterval()
    sys.setswitchinterval(0.0002)
    try:
        yield in_order()
    finally:
        pool.shutdown(cancel_futures=True)
        sys.setswitchinterval(interval)
