"""Options and steps that several commands share."""

from datetime import date
from typing import TYPE_CHECKING, Annotated, Any

import typer

from whipgraph.services import ensure
from workers.settings import Settings

if TYPE_CHECKING:
    from graphstore.connection import Graph

Json = Annotated[bool, typer.Option("--json", help="Print the result as JSON.")]
Legislature = Annotated[
    str | None,
    typer.Option("--legislature", metavar="NAME", help="us, uk or your own. Optional where only one fits."),
]


def parse_date(text: str) -> date:
    try:
        return date.fromisoformat(text.strip())
    except ValueError:
        raise typer.BadParameter(f"{text!r} is not a date. Write it as YYYY-MM-DD.") from None


def date_option(flag: str, help: str) -> Any:
    """For `Annotated[date | None, date_option("--until", "Last day to train on.")]`."""
    return typer.Option(flag, parser=parse_date, metavar="DATE", help=help)


def started(*, redis: bool = False, worker: bool = False) -> Settings:
    """The user's settings, with Neo4j and the other services named here running."""
    return ensure(Settings.load(), redis=redis, worker=worker)


def open_graph() -> "Graph":
    """The graph, with Neo4j started if need be. Use it in a `with` statement."""
    return started().graph()
