"""The pages of a roll call, a forecast, a bill, an amendment, a motion and a debate."""

from contextlib import suppress
from dataclasses import dataclass

from fastapi import APIRouter, Response

from graphstore import outlooks
from graphstore.connection import Graph, Row
from graphstore.outlooks import Outlook
from graphstore.queries import resolve, tallies
from graphstore.queries.details import details
from graphstore.queries.errors import Ambiguous
from whipgraph.explorer import charts
from whipgraph.explorer.bills import path_of
from whipgraph.explorer.listing import Listing, listing
from whipgraph.explorer.rendering import TheGraph, page

router = APIRouter()


@dataclass(frozen=True)
class Count:
    """One vote, as forecast, as held, or both."""

    forecast: Row | None
    roll_call: Row | None
    members: Listing
    parties: Listing
    dissenters: Listing | None
    seats: charts.Hemicycle | None
    #: The yes votes that carry it, and the rule behind that in words.
    needed: int | None
    rule: str | None
    discrepancy: str | None
    #: For a vote still to come on a bill: the bill, and the chance that it comes.
    bill: Row | None
    outlook: Outlook | None


def _count(graph: Graph, **asked: str) -> Count | None:
    members = listing(graph, "votes", **asked)
    if not members.rows:
        return None
    forecast_id, roll_call_id = members.table.params["forecast"], members.table.params["roll_call"]
    forecast = details(graph, "Forecast", forecast_id) if forecast_id else None
    roll_call = details(graph, "RollCall", roll_call_id) if roll_call_id else None
    exact = {"forecast": forecast_id} if forecast_id else {"roll_call": roll_call_id}
    # Without the whole chamber there is nothing to seat or to count.
    whole = not roll_call.get("partial") if roll_call else (forecast or {}).get("expected_yes") is not None
    dissenters = None
    if whole and roll_call:
        dissenters = listing(graph, "dissenters", roll_call=roll_call_id)
    elif whole:
        dissenters = listing(graph, "likely-dissenters", forecast=forecast_id, limit=10)
    needed, rule = ((forecast or {}).get(name) for name in ("needed", "rule"))
    if roll_call and (hurdle := tallies.hurdle(graph, roll_call_id)):
        needed, rule = hurdle.needed, hurdle.requirement.in_words()
    to_come = forecast["related"] if forecast and forecast["mode"] == "ahead" and not roll_call else []
    bills = [subject["id"] for subject in to_come if subject["label"] == "Bill"]
    return Count(
        forecast,
        roll_call,
        members,
        parties=listing(graph, "whip-count", **exact),
        dissenters=dissenters,
        seats=charts.hemicycle(members.rows) if whole else None,
        needed=needed if whole else None,
        rule=rule,
        discrepancy=tallies.discrepancy(graph, roll_call_id) if roll_call else None,
        bill=next((details(graph, "Bill", bill) for bill in bills), None),
        outlook=next(iter(outlooks.current(graph, bills).values()), None),
    )


def _node(graph: Graph, label: str, text: str) -> Row:
    return details(graph, label, resolve.question(graph, text, labels=(label,)).id)


@router.get("/roll-call/{id:path}")
def roll_call(graph: TheGraph, id: str, model: str = "", run: str = "") -> Response:
    node = _node(graph, "RollCall", id)
    count = _count(graph, roll_call=node["id"], model=model, run=run)
    forecasts = listing(graph, "forecasts", roll_call=node["id"])
    return page("vote", label="Roll call", node=node, count=count, forecasts=forecasts)


@router.get("/forecast/{id:path}")
def forecast(graph: TheGraph, id: str) -> Response:
    node = details(graph, "Forecast", id)
    forecasts = listing(graph, "forecasts", question=node["subject"]) if node["related"] else None
    return page("vote", label="Forecast", node=node, count=_count(graph, forecast=id), forecasts=forecasts)


@router.get("/bill/{id:path}")
def bill(graph: TheGraph, id: str, model: str = "", run: str = "") -> Response:
    return _measure(graph, "Bill", id, model=model, run=run)


@router.get("/amendment/{id:path}")
def amendment(graph: TheGraph, id: str, model: str = "", run: str = "") -> Response:
    return _measure(graph, "Amendment", id, model=model, run=run)


@router.get("/motion/{id:path}")
def motion(graph: TheGraph, id: str, model: str = "", run: str = "") -> Response:
    return _measure(graph, "Motion", id, model=model, run=run)


def _measure(graph: Graph, label: str, text: str, **wanted: str) -> Response:
    node, count = _node(graph, label, text), None
    asked = {label.lower(): node["id"]}
    with suppress(Ambiguous):  # several roll calls, none of them on passage: the page lists them
        count = _count(graph, **asked, **wanted)
    return page(
        "vote",
        label=label,
        node=node,
        count=count,
        forecasts=listing(graph, "forecasts", **asked),
        roll_calls=listing(graph, "roll-calls", **asked),
        sponsors=listing(graph, "sponsors", **asked),
        path=path_of(graph, node) if label == "Bill" else None,
    )


@router.get("/debate/{id:path}")
def debate(graph: TheGraph, id: str, vote: str = "") -> Response:
    """Shows one of the debate's votes: the one asked for, else the last, else its last motion."""
    node = _node(graph, "Debate", id)
    roll_calls = listing(graph, "roll-calls", debate=node["id"])
    questions = [row["roll_call"] for row in roll_calls.rows] + [m["id"] for m in reversed(node["motions"])]
    question = vote if vote in questions else next(iter(questions), node["id"])
    held = any(row["roll_call"] == question for row in roll_calls.rows)
    asked = {"roll_call" if held else "question": question}
    speakers = listing(graph, "speakers", **asked)
    forecast_id = speakers.table.params["forecast"]
    return page(
        "debate",
        node=node,
        question=question,
        roll_call=details(graph, "RollCall", question) if held else None,
        forecast=details(graph, "Forecast", forecast_id) if forecast_id else None,
        roll_calls=roll_calls,
        speakers=speakers,
        influences=listing(graph, "influences", **asked),
    )
