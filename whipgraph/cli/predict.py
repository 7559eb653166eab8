"""`whipgraph predict`."""

from collections.abc import Iterator
from datetime import date
from pathlib import Path
from typing import Annotated

import typer

from graphstore.connection import Row
from graphstore.forecasts import Forecast
from graphstore.outlooks import Outlook
from learners.model import task_of
from learners.tasks.member_vote.draft import read_draft
from learners.tasks.member_vote.whereabouts import Whereabouts, chamber_name
from whipgraph.cli import outlook as outlooks
from whipgraph.cli.common import Json, Legislature, date_option, started
from whipgraph.cli.jobs import ModelName, following, print_records
from whipgraph.cli.output import print_table, say, warn
from workers.flows.checks import check_model, refuse
from workers.flows.outlook.request import OutlookRequest
from workers.flows.predict import client
from workers.flows.predict.request import PredictRequest

_SHOWN = 12
_MODES = {"ahead": "Forecast", "backtest": "Backtest", "draft": "Forecast for a draft"}


def predict(
    model: ModelName,
    bill: Annotated[
        str | None, typer.Option(metavar="ID", help='The next vote on a bill, such as hr45-113 or "H.R. 45".')
    ] = None,
    session: Annotated[
        str | None, typer.Option(metavar="ID", help="For outlook: every live bill of a session.")
    ] = None,
    roll_call: Annotated[str | None, typer.Option(metavar="ID", help="A roll call, as a backtest.")] = None,
    motion: Annotated[str | None, typer.Option(metavar="ID", help="The division on a motion.")] = None,
    start: Annotated[date | None, date_option("--from", "Backtest the roll calls from this day.")] = None,
    end: Annotated[date | None, date_option("--to", "Backtest the roll calls up to this day.")] = None,
    draft: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A text and sponsors that are not in the graph.")
    ] = None,
    run: Annotated[str | None, typer.Option(metavar="ID", help="Default: the model's current run.")] = None,
    chamber: Annotated[
        str | None,
        typer.Option(
            metavar="NAME", help="Default: the bill's own chamber, or with --kind next the one that holds it."
        ),
    ] = None,
    kind: Annotated[
        str | None,
        typer.Option(
            metavar="NAME",
            help="The kind of vote, or next for the one that the bill faces. Default: passage.",
        ),
    ] = None,
    as_of: Annotated[
        date | None,
        date_option("--as-of", "Forecast a bill from what was known that morning, as a backtest."),
    ] = None,
    legislature: Legislature = None,
    as_json: Json = False,
) -> None:
    """Write forecasts to the graph and show them. On unchanged data, asking again adds nothing."""
    check_model(model)
    drafted = read_draft(draft) if draft else None
    if task_of(model) == "bill_outcome":
        refuse(
            model,
            {"--roll-call": roll_call, "--motion": motion, "--from": start, "--to": end, "--kind": kind},
        )
        asked = OutlookRequest(
            model=model,
            bill=bill,
            session=session,
            draft=drafted,
            legislature=legislature,
            run=run,
            chamber=chamber,
            as_of=as_of,
        )
        outlooks.predict(asked, as_json)
        return
    refuse(model, {"--session": session})
    request = PredictRequest(
        model=model,
        bill=bill,
        motion=motion,
        roll_call=roll_call,
        start=start,
        end=end,
        draft=drafted,
        legislature=legislature,
        run=run,
        chamber=chamber,
        kind=kind,
        as_of=as_of,
    )
    settings = started(redis=True, worker=True)
    with following(f"Predicting with {model}") as progress:
        result = client.predict(settings, request, progress)
    for warning in result.warnings:
        warn(warning)
    if as_json:
        print_records(result)
    else:
        show_result(result)


def show_result(result: client.PredictResult) -> None:
    if not result.forecasts:
        for where in result.bills:
            say(where.summary, style="bold")
        return
    if result.members:
        _show_one(result)
    else:
        _show_many(result.forecasts)
    say(
        f"\n{result.created:,} new and {result.unchanged:,} unchanged forecasts, with {result.predictions:,} "
        f"predictions, by run {result.run.id}."
    )


def _show_one(result: client.PredictResult) -> None:
    forecast, members, where = result.forecasts[0], result.members, next(iter(result.bills), None)
    say(f"{_MODES[forecast.mode]}: {forecast.subject}  {(forecast.title or '')[:200]}", style="bold")
    if where:
        say(where.summary, style=None if where.faces_vote and not where.blocked else "bold")
    needs = f", needs {forecast.rule or forecast.threshold}" if forecast.threshold else ""
    say(f"{forecast.chamber}, {forecast.kind}{needs}, from what was known on {forecast.as_of}")
    if forecast.expected_yes is not None:
        interval = f" (90% interval {forecast.low} to {forecast.high})" if forecast.low is not None else ""
        say(f"Expected yes votes: {forecast.expected_yes:.0f} of {forecast.members}{interval}")
    if forecast.needed is not None:
        say(f"Needed at that turnout: {forecast.needed}")
    for line in _chances(forecast, where):
        say(line)
    if where and where.faces_vote:
        for line in _outlook(result.outlook, forecast.legislature):
            say(line)
    if forecast.votes:
        yes = f"{forecast.actual_yes} yes"
        if forecast.official_yes not in (None, forecast.actual_yes):
            yes = f"{forecast.official_yes} yes as declared, {forecast.actual_yes} by name"
        yes += f" in {forecast.roll_call} on {forecast.date}" if forecast.hindcast else ""
        say(f"Actual: {yes}; {forecast.correct} of {forecast.votes} votes predicted right")
    say()
    print_table(_by_party(members), title="Predicted side, if every member votes")
    closest = sorted(members, key=lambda member: abs(member["p_yes"] - 0.5))[:_SHOWN]
    columns = ["name", "party", "p_yes", "actual", "reasons"]
    say()
    print_table(closest, [name for name in columns if any(row.get(name) for row in closest)], "Least certain")
    say(f"\nForecast {forecast.id}. `--json` lists every member.")


def _chances(forecast: Forecast, where: Whereabouts | None) -> Iterator[str]:
    """A bill that has got through gets none."""
    through = where and not where.faces_vote and (where.awaits == "executive" or where.stage == "enacted")
    if forecast.p_pass is None or through:
        return
    if forecast.subject == forecast.roll_call:
        yield f"Chance of passing: {_chance(forecast.p_pass)}"
        return
    condition = (
        "if it comes to a vote" if not where or where.faces_vote else "if it comes to a vote as a new bill"
    )
    yield f"Chance of passing: {_chance(forecast.p_pass)} {condition}"
    if forecast.p_suspension:
        chance = _chance(forecast.p_suspension)
        yield f"Chance that the vote is taken under suspension, needing {forecast.other_threshold}: {chance}"
    if forecast.hurdle:
        hurdle = f"Next hurdle: {forecast.hurdle} in the {chamber_name(forecast.hurdle_chamber)}"
        if (forecast.hurdle_chamber, forecast.hurdle_kind) == (forecast.chamber, forecast.kind):
            yield f"{hurdle}, as forecast here"
        else:
            chance = (
                "" if forecast.p_hurdle is None else f": {_chance(forecast.p_hurdle)} if it comes to a vote"
            )
            yield f"{hurdle}, which needs {forecast.hurdle_rule}{chance}. `--kind next` gives that count"


def _outlook(outlook: Outlook | None, legislature: str) -> Iterator[str]:
    if outlook is None:
        command = f"whipgraph train outlook --legislature {legislature}"
        yield f"Most bills never come to a vote. To see that chance here, run `{command}`."
        return
    at_all = f"{_chance(outlook.p_floor)} this session, " if outlook.p_floor < 1 else ""
    yield f"Chance that it comes to a floor vote: {at_all}{_chance(outlook.p_floor_soon)} within 30 days"
    if outlook.p_enacted is not None:
        yield f"Chance of becoming law: {_chance(outlook.p_enacted)}"
    yield f"Next step: {outlook.next_step}"


def _by_party(members: list[Row]) -> list[Row]:
    parties: dict[str | None, Row] = {}
    for member in members:
        row = parties.setdefault(member["party"], {"party": member["party"], "members": 0, "yes": 0, "no": 0})
        row["members"] += 1
        row[member["choice"]] += 1
    return sorted(parties.values(), key=lambda row: -row["members"])


def _show_many(forecasts: list[Forecast]) -> None:
    rows = [
        {
            "question": forecast.subject,
            "day": forecast.as_of,
            "kind": forecast.kind,
            "expected yes": None if forecast.expected_yes is None else round(forecast.expected_yes),
            "90% interval": None if forecast.low is None else f"{forecast.low} to {forecast.high}",
            "passes": None if forecast.p_pass is None else _chance(forecast.p_pass),
            "actual yes": forecast.actual_yes,
            "right": f"{forecast.correct} of {forecast.votes}" if forecast.votes else None,
        }
        for forecast in forecasts[-_SHOWN:]
    ]
    columns = [name for name in rows[0] if any(row[name] is not None for row in rows)]
    print_table(rows, columns, f"Predictions for the last {len(rows)} of {len(forecasts):,} questions")
    scored = [forecast for forecast in forecasts if forecast.votes and not forecast.in_sample]
    if votes := sum(forecast.votes or 0 for forecast in scored):
        right = sum(forecast.correct or 0 for forecast in scored) / votes
        yes = sum(forecast.yes_votes or 0 for forecast in scored) / votes
        say(f"\nRight on {right:.1%} of {votes:,} votes the run had not seen; guessing yes gets {yes:.1%}.")
        say("`whipgraph evaluate` scores a model beside stronger baselines.")


def _chance(p: float) -> str:
    return "over 99%" if p > 0.99 else "under 1%" if p < 0.01 else f"{p:.0%}"
