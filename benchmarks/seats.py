"""Whether the graph and a forecast agree on who sat, on every day with a roll call.

    python -m benchmarks.seats [LEGISLATURE]

Reads the graph of the current home.
"""

import datetime as dt
import sys

import pandas as pd

from graphstore.export import export
from learners.view import View
from whipgraph.services import ensure
from workers.settings import Settings


def days(legislature: str) -> pd.DataFrame:
    with ensure(Settings.load()).graph() as graph:
        snapshot = export(graph, legislature, dt.date.today() + dt.timedelta(days=1))
        delegates = graph.read(
            "MATCH (l)-[:SERVED_IN {delegate: true}]->(:Chamber) RETURN DISTINCT l.id AS id"
        )
    view, terms = View(snapshot), snapshot.terms
    questions = view.questions()
    questions = questions[[not rule.delegates for rule in questions["requirement"]]]
    questions = questions.drop_duplicates(["chamber", "date"])
    seated = view.seats(questions).astype(object).groupby("question")["legislator"].agg(frozenset)
    cast = snapshot.votes[snapshot.votes["roll_call"].isin(questions["id"])].query("choice in ('yes', 'no')")
    voters = cast.astype(object).groupby("roll_call")["legislator"].agg(frozenset)
    terms = terms[~terms["legislator"].isin([row["id"] for row in delegates])]
    rows = []
    for id, chamber, session, day in questions[["id", "chamber", "session", "date"]].itertuples(index=False):
        held = terms[(terms["chamber"] == chamber) & (terms["known"] <= day) & ~(terms["to"] < day)]
        forecast, seats = seated.get(id, frozenset()), view.rules.chamber(chamber).seats_on(day.date())
        rows.append(
            {
                "chamber": chamber,
                "session": session,
                "day": day,
                "days": 1,
                "disagree": set(held["legislator"]) != forecast,
                "graph overfull": bool(seats) and len(held) > seats,
                "forecast overfull": bool(seats) and len(forecast) > seats,
                "voters unseated": len(voters.get(id, frozenset()) - forecast),
            }
        )
    return pd.DataFrame(rows)


if __name__ == "__main__":
    found = days(*sys.argv[1:] or ["us"])
    print(found.drop(columns="day").groupby(["chamber", "session"]).sum().to_string())
