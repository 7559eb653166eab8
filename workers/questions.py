"""From what a user asks to predict, to the questions that a model answers."""

import datetime as dt
from dataclasses import dataclass

import msgspec
import pandas as pd

from graphstore.forecasts import Mode
from learners.draft import Draft, ask_draft
from learners.view import View
from workers.errors import JobError


class Request(msgspec.Struct, frozen=True, kw_only=True):
    """A ``draft``, ``measures`` (bills and motions), ``roll_calls``, or the range ``start`` to ``end``."""

    run: str
    today: dt.date
    draft: Draft | None = None
    measures: tuple[str, ...] = ()
    roll_calls: tuple[str, ...] = ()
    start: dt.date | None = None
    end: dt.date | None = None
    chamber: str | None = None
    kind: str | None = None


@dataclass(frozen=True)
class Asked:
    mode: Mode
    view: View
    questions: pd.DataFrame


def ask(view: View, request: Request) -> Asked:
    chosen = request.today, request.chamber, request.kind
    if request.draft:
        return Asked("draft", *ask_draft(view, request.draft, *chosen))
    if request.measures:
        questions = pd.concat([view.pending(measure, *chosen) for measure in request.measures])
        return Asked("ahead", view, questions.reset_index(drop=True))
    return Asked("backtest", view, _roll_calls(view, request))


def _roll_calls(view: View, request: Request) -> pd.DataFrame:
    everything = view.questions()
    questions = view.questions(request.start, request.end)
    if request.roll_calls:
        questions = questions[questions["id"].isin(request.roll_calls)]
    for column, wanted in (("chamber", request.chamber), ("kind", request.kind)):
        if wanted:
            questions = questions[questions[column] == wanted]
    if questions.empty:
        asked = ", ".join(filter(None, (*request.roll_calls, request.chamber, request.kind)))
        if request.start or request.end:
            asked = f"{request.start or 'the start'} to {request.end or 'the end'} {asked}".strip()
        first, last = everything["date"].min(), everything["date"].max()
        span = f": the graph has them from {first:%Y-%m-%d} to {last:%Y-%m-%d}" if len(everything) else ""
        raise JobError(f"no roll call of {view.legislature} matches {asked}{span}")
    return questions.reset_index(drop=True)
