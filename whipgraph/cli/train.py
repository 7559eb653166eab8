"""`whipgraph train`."""

from datetime import date
from typing import Annotated

import typer

from learners.model import task_of
from whipgraph.cli.common import Json, Legislature, date_option, started
from whipgraph.cli.jobs import (
    Assignments,
    Encoder,
    Glove,
    ModelName,
    Preset,
    Seed,
    Since,
    ValidateFrom,
    Variant,
    following,
    model_options,
    print_records,
)
from whipgraph.cli.output import say
from whipgraph.cli.runs import show_run
from workers.flows import train as flow


def train(
    model: ModelName,
    legislature: Legislature = None,
    since: Since = None,
    until: Annotated[
        date | None, date_option("--until", "Last day to learn from. Default: the last that has data.")
    ] = None,
    validate_from: ValidateFrom = None,
    seed: Seed = 0,
    variant: Variant = None,
    encoder: Encoder = None,
    glove: Glove = None,
    preset: Preset = None,
    assignments: Assignments = None,
    detach: Annotated[bool, typer.Option("--detach", help="Queue the run and return at once.")] = False,
    as_json: Json = False,
) -> None:
    """Export a snapshot, train on a worker, and make the run the model's current one."""
    request = flow.TrainRequest(
        model=model,
        legislature=legislature,
        since=since,
        until=until,
        validate_from=validate_from,
        seed=seed,
        options=model_options(assignments, variant=variant, encoder=encoder, glove=glove, preset=preset),
    )
    settings = started(redis=True, worker=True)
    with following(f"Training {model}") as progress:
        run = flow.train(settings, request, progress, detach=detach)
    if as_json:
        print_records(run)
    elif detach:
        say(f"Queued run {run.id}. Follow it with `whipgraph runs {run.id} --follow`.")
    else:
        show_run(run)
        if task_of(model) == "bill_outcome":
            command = f"whipgraph predict {model} --legislature {run.legislature}"
            say(f"\n`{command}` gives every live bill its outlook by this run.")
