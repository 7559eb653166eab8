"""What a forecast holds, and how to read it back."""

import datetime as dt
from collections.abc import Sequence
from typing import Literal

from graphstore.connection import Graph, Row
from graphstore.stored import Node

Mode = Literal["ahead", "backtest", "draft"]


class Forecast(Node, frozen=True, kw_only=True):
    legislature: str
    model: str
    run: str
    mode: Mode
    #: The id of the roll call, bill, motion or draft that was asked about.
    subject: str
    title: str | None = None
    #: The day whose knowledge it uses.
    as_of: dt.date
    #: A backtest of a bill: what would have been forecast on the morning of ``as_of``.
    hindcast: bool | None = None
    chamber: str
    kind: str | None = None
    threshold: str | None = None
    members: int = 0
    expected_yes: float | None = None
    low: int | None = None
    high: int | None = None
    p_pass: float | None = None
    #: For passage, the same count under a suspension's threshold; for a suspension, under that of passage.
    other_threshold: str | None = None
    p_pass_other: float | None = None
    #: For passage, the chance that its roll call is one under suspension.
    p_suspension: float | None = None
    #: The vote that the bill faced next, where, what that needs, and its chance if it is held.
    hurdle: str | None = None
    hurdle_chamber: str | None = None
    hurdle_kind: str | None = None
    hurdle_rule: str | None = None
    p_hurdle: float | None = None
    #: From a draft's outlook, which has no node of its own.
    p_floor_soon: float | None = None
    p_enacted: float | None = None
    #: The yes votes that carry it at the expected turnout, and the rule behind that in words.
    needed: int | None = None
    rule: str | None = None
    notes: list[str] | None = None
    #: The run had seen this roll call or later ones, so its scores flatter the model.
    in_sample: bool = False
    made_at: dt.datetime | None = None
    #: It is its run's latest for its question, and ``current`` if that run is current too.
    latest: bool = False
    current: bool = False
    # The rest is set once the vote is known.
    roll_call: str | None = None
    date: dt.date | None = None
    actual_yes: int | None = None
    official_yes: int | None = None
    #: Members with a prediction who voted yes or no. ``yes_votes``, ``correct`` and ``brier`` are over these.
    votes: int | None = None
    yes_votes: int | None = None
    correct: int | None = None
    brier: float | None = None
    covered: bool | None = None
    outcome_correct: bool | None = None

    def p_pass_on(self, kind: str | None, threshold: str | None) -> float | None:
        """The chance that it gave to a vote of this kind and threshold."""
        if kind == self.kind or threshold in (None, self.threshold):
            return self.p_pass
        return self.p_pass_other if threshold == self.other_threshold else None


def read(graph: Graph, ids: Sequence[str]) -> list[Forecast]:
    rows = graph.read("UNWIND $ids AS id MATCH (f:Forecast {id: id}) RETURN f", ids=list(ids))
    found = {row["f"]["id"]: Forecast.of(row["f"]) for row in rows}
    return [found[id] for id in ids if id in found]


def members(graph: Graph, id: str) -> list[Row]:
    """Each member's prediction, the likeliest yes first."""
    rows = graph.read(
        """
        MATCH (l:Legislator)-[p:PREDICTED]->(:Forecast {id: $id})
        RETURN p {.*, .actual, .party, legislator: l.id, .p_yes, name: l.name} AS member
        ORDER BY p.p_yes DESC, l.id
        """,
        id=id,
    )
    return [row["member"] for row in rows]


def up_to_date(graph: Graph, run: str, data_version: str, questions: Sequence[Row]) -> dict[str, str]:
    """By subject, what ``run`` has made of these questions from this very data.

    Each has id, chamber and kind, and a hindcast has its day.
    """
    rows = graph.read(
        """
        UNWIND $questions AS question
        MATCH (f:Forecast {subject: question.id})
        USING INDEX f:Forecast(subject)
        WHERE f.run = $run AND f.data_version = $data_version AND f.chamber = question.chamber
          AND coalesce(f.kind, '') = coalesce(question.kind, '')
          AND CASE WHEN f.hindcast THEN coalesce(f.as_of = question.day, false) ELSE question.day IS NULL END
        RETURN f.subject AS subject, f.id AS id
        """,
        run=run,
        data_version=data_version,
        questions=list(questions),
    )
    return {row["subject"]: row["id"] for row in rows}
