"""`whipgraph export`."""

from datetime import date, timedelta
from pathlib import Path
from typing import Annotated

import typer

from graphstore.export import export as export_snapshot
from whipgraph.cli.common import Json, Legislature, date_option, open_graph
from whipgraph.cli.output import print_json, print_table, progress, say
from workers.flows.checks import choose_legislature


def export(
    out: Annotated[Path, typer.Option("--out", metavar="DIR", file_okay=False, help="Folder to write.")],
    legislature: Legislature = None,
    as_of: Annotated[date | None, date_option("--as-of", "Keep what was known before this day.")] = None,
    until: Annotated[date | None, date_option("--until", "The same, by the last day to keep.")] = None,
    since: Annotated[
        date | None, date_option("--since", "Leave out earlier roll calls and speeches.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Write a snapshot of one legislature as Parquet tables with a manifest. By default it runs to today."""
    if as_of and until:
        raise typer.BadParameter("give --as-of or --until, not both")
    as_of = as_of or min(until or date.today(), date.max - timedelta(days=1)) + timedelta(days=1)
    with open_graph() as graph, progress("Exporting"):
        snapshot = export_snapshot(graph, choose_legislature(graph, legislature), as_of, since)
        content_hash = snapshot.save(out)
    rows = {name: len(frame) for name, frame in snapshot.tables().items()}
    if as_json:
        print_json(
            {
                "out": out,
                "legislature": snapshot.legislature,
                "as_of": as_of,
                "hash": content_hash,
                "rows": rows,
            }
        )
    else:
        print_table({"table": name, "rows": count} for name, count in rows.items())
        say(f"Wrote {snapshot.legislature} as of {as_of} to {out}")
