"""`whipgraph ingest` and `whipgraph template`."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import msgspec
import typer

from ingest.sources.tables.template import write_template
from whipgraph.cli.common import Json, open_graph
from whipgraph.cli.output import note, print_json, print_table, progress, say, warn
from workers.flows.ingest import IngestReport, ingest_again, ingest_paths, legislature_name

_LINES_SHOWN = 20
_CHANGES = ("created", "updated", "unchanged", "removed")


def ingest(
    paths: Annotated[
        list[Path] | None, typer.Argument(metavar="PATH...", help="Files, folders, zip or tar archives.")
    ] = None,
    legislature: Annotated[
        str | None, typer.Option(metavar="NAME", help="Load the files as a legislature of your own.")
    ] = None,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Report what would change; write nothing.")
    ] = False,
    strict: Annotated[
        bool, typer.Option("--strict", help="Load nothing if any file is rejected or gives a warning.")
    ] = False,
    force: Annotated[
        bool, typer.Option("--force", help="Read files again even if they are unchanged.")
    ] = False,
    again: Annotated[
        bool, typer.Option("--again", help="With no PATH: read again the files that older readers read.")
    ] = False,
    as_json: Json = False,
) -> None:
    """Load files into the graph. The format of each is recognised from its content."""
    name = legislature_name(legislature)
    if bool(paths) == again:
        raise typer.BadParameter("give files and folders, or else --again", param_hint="PATH...")
    with open_graph() as graph, progress("Loading") as update:
        if paths:
            report = ingest_paths(
                graph, paths, legislature=name, dry_run=dry_run, strict=strict, force=force, progress=update
            )
        else:
            report = ingest_again(graph, name, dry_run=dry_run, strict=strict, progress=update)
    show_report(report, as_json)
    refused = strict and bool(report.rejections or report.warnings)
    if refused:
        note("Nothing was loaded, because of --strict.")
    if refused or report.rejections:
        raise typer.Exit(1)


def template(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="Where to write the tables.")],
    as_json: Json = False,
) -> None:
    """Write example tables for a legislature of your own. No file is overwritten."""
    files = write_template(folder)
    if as_json:
        print_json({"files": files})
        return
    for file in files:
        say(file)
    note(f"Put your own rows in them, then run: whipgraph ingest {folder} --legislature NAME")


def show_report(report: IngestReport, as_json: bool) -> None:
    for line in _first([f"Skipped {skipped.file}: {skipped.reason}" for skipped in report.skipped]):
        note(line)
    for line in (*_first(report.warnings), *report.unread):
        warn(line)
    for name, covered in report.coverage.items():
        if voters := covered.unknown_voters:
            named = ", ".join(_first(voters))
            warn(f"Voters in {name} whom no file of members names; their votes are kept: {named}")
    for rejected in report.rejections:
        note(f"Rejected {rejected.file}: {rejected.cause}", style="red")
    if as_json:
        print_json(msgspec.to_builtins(report))
    else:
        _print_changes(report)


def _print_changes(report: IngestReport) -> None:
    if report.by_label:
        rows = [
            {"record": label} | dict.fromkeys(_CHANGES, 0) | counts
            for label, counts in report.by_label.items()
        ]
        print_table(rows)
    for change, ids in (("Updated", report.updated_ids), ("Removed", report.removed_ids)):
        if ids:
            say(f"{change}: {', '.join(_first(ids))}")
    counts = ", ".join(f"{getattr(report, change):,} {change}" for change in _CHANGES)
    say(f"Records: {counts}. Member votes: {report.votes_written:,}.")
    files = f"{report.files_read:,} read, {report.files_unchanged:,} unchanged, {report.rejected:,} rejected"
    say(f"Files: {files}.")
    if not report.written:
        say("Nothing was written.")
    for name, covered in report.coverage.items():
        line = f"{name} has {covered.roll_calls:,} roll calls"
        if total := covered.amendment_votes:
            share = covered.amendment_votes_linked / total
            line += (
                f"; {share:.1%} of the {total:,} on amendments are linked to the amendment and its sponsor"
            )
        say(f"{line}.")


def _first(lines: Sequence[str]) -> list[str]:
    more = ["and more (--json lists them)"] if len(lines) > _LINES_SHOWN else []
    return [*lines[:_LINES_SHOWN], *more]
