"""From what a user asks to predict, to the questions that a model answers."""

from dataclasses import dataclass, replace

import pandas as pd

from graphstore.forecasts import Mode
from learners.model import LearnerError
from learners.tasks.member_vote.draft import ask_draft
from learners.view import View
from workers.errors import JobError
from workers.flows.predict.request import PredictRequest


@dataclass(frozen=True)
class Asked:
    mode: Mode
    view: View
    questions: pd.DataFrame
    #: Votes still to come, as they were seen on an earlier morning.
    hindcast: bool = False

    def only(self, rows: slice | pd.Series) -> "Asked":
        return replace(self, questions=self.questions[rows].reset_index(drop=True))


def ask(view: View, request: PredictRequest) -> Asked:
    if request.draft:
        return Asked("draft", *ask_draft(view, request.draft, request.day, request.chamber, request.kind))
    if request.measures:
        hindcast = request.as_of is not None
        return Asked("backtest" if hindcast else "ahead", view, _pending(view, request), hindcast)
    return Asked("backtest", view, _roll_calls(view, request))


def _pending(view: View, request: PredictRequest) -> pd.DataFrame:
    found = []
    for measure in request.measures:
        try:
            found.append(view.pending(measure, request.day, request.chamber, request.kind))
        except LearnerError:
            if not request.lenient:
                raise
    return pd.concat(found, ignore_index=True) if found else view.questions().head(0)


def _roll_calls(view: View, request: PredictRequest) -> pd.DataFrame:
    everything = view.questions(elections=True)
    for id, requirement in everything.loc[
        everything["id"].isin(request.roll_calls), ["id", "requirement"]
    ].values:
        if requirement.yes == "neither":
            raise JobError(f"{id} is an election or a quorum call: it has no yes and no to forecast")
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
