"""Options and steps of the commands that hand a job to the workers."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date
from pathlib import Path
from typing import Annotated, Any

import msgspec
import typer

from learners.model import MODELS, Progress
from whipgraph.cli.common import date_option
from whipgraph.cli.output import note, print_json, progress

ModelName = Annotated[str, typer.Argument(metavar="MODEL", help=", ".join(MODELS))]
Since = Annotated[
    date | None, date_option("--since", "First day to learn from. Default: the first there is.")
]
ValidateFrom = Annotated[
    date | None,
    date_option("--validate-from", "First day held out for validation. Default: the model chooses."),
]
Seed = Annotated[int, typer.Option(help="The same seed and data give the same model on a CPU.")]
Variant = Annotated[str | None, typer.Option(metavar="NAME", help="The form of the model.")]
Encoder = Annotated[
    str | None, typer.Option(metavar="NAME", help="A Hugging Face encoder, by name or folder.")
]
Glove = Annotated[
    Path | None,
    typer.Option(
        "--glove", "--vectors", exists=True, dir_okay=False, help="party-matters: a GloVe text file."
    ),
]
Preset = Annotated[str | None, typer.Option(metavar="NAME", help="A named group of settings.")]
Assignments = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="KEY=VALUE", help="A setting of the model, as its page lists. Repeatable."),
]


def model_options(assignments: list[str] | None, **named: Any) -> dict[str, str]:
    """`--set` pairs, and the options that have a flag of their own and were given."""
    options = {}
    for assignment in assignments or ():
        key, equals, value = assignment.partition("=")
        if not equals or not key.strip():
            raise typer.BadParameter(f"--set takes KEY=VALUE, not {assignment!r}")
        options[key.strip().replace("-", "_")] = value.strip()
    options |= {key: str(value) for key, value in named.items() if value is not None}
    # A worker has another working folder.
    paths = {key: Path(options[key]) for key in ("encoder", "glove") if options.get(key)}
    return options | {key: str(path.resolve()) for key, path in paths.items() if path.exists()}


@contextmanager
def following(description: str) -> Iterator[Progress]:
    """A progress bar for a job. Ctrl-C stops the following, not the job."""
    try:
        with progress(description) as update:
            yield update
    except KeyboardInterrupt:
        note("The job goes on. `whipgraph runs` shows it, and `whipgraph cancel ID` stops it.")
        raise typer.Exit(130) from None


def print_records(value: Any) -> None:
    """Print records, alone or in lists and dictionaries, as JSON."""
    print_json(msgspec.to_builtins(value))
