"""The one place where an exception becomes a message and an exit status."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from graphstore.queries.errors import WrongCall
from whipgraph.cli.output import OUR_PACKAGES, note
from workers.errors import RequestError

_SERVER_OF_LIBRARY = {"neo4j": "Neo4j", "redis": "Redis", "kombu": "Redis"}


def describe(error: Exception) -> str | None:
    """What to tell the user, or None where the error is a bug.

    Every exception class that one of our packages defines carries a message written for users.
    """
    package = type(error).__module__.partition(".")[0]
    if package in OUR_PACKAGES:
        return str(error)
    if package in _SERVER_OF_LIBRARY:
        return f"{_SERVER_OF_LIBRARY[package]}: {error}\n`whipgraph status` shows the state of the services."
    if isinstance(error, OSError):
        return f"{error.filename}: {error.strerror}" if error.filename else str(error)
    return None


@contextmanager
def reporting_errors() -> Iterator[None]:
    try:
        yield
    except Exception as error:
        message = describe(error)
        if message is None and os.environ.get("WHIPGRAPH_DEBUG"):
            raise
        bug = (
            f"unexpected {type(error).__name__}: {error}\nRun again with WHIPGRAPH_DEBUG=1 for the traceback."
        )
        note(f"Error: {message or bug}", style="red")
        sys.exit(2 if isinstance(error, RequestError | WrongCall) else 1)
