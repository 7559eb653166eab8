"""The one door between a snapshot and a model. It shows each question only what was known on its day.

A *question* is a roll call without its outcome, or a vote that has not happened. Frames of questions have the
columns in ``QUESTION_COLUMNS``; frames about them name them in a ``question`` column.
"""

import datetime as dt
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from graphstore.snapshot import Snapshot
from learners.model import LearnerError

QUESTION_COLUMNS = [
    *("id", "date", "order", "chamber", "session", "question", "form", "kind", "threshold"),
    *("measure", "bill", "debate", "mover", "lists_absent", "partial"),
]
END_OF_DAY = 2**31


@dataclass(frozen=True)
class Past:
    """Roll calls that are over, as questions with a ``result``, and their votes, both in time order."""

    roll_calls: pd.DataFrame
    votes: pd.DataFrame


def _covering(rows: pd.DataFrame) -> pd.DataFrame:
    """Keep the rows whose span, ``known`` to ``to``, holds their ``date``."""
    return rows[(rows["known"] <= rows["date"]) & ~(rows["to"] < rows["date"])]


class View:
    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self._roll_calls = snapshot.roll_calls.rename(columns={"known": "date"})
        self.legislature = snapshot.legislature

    def questions(self, start: dt.date | None = None, end: dt.date | None = None) -> pd.DataFrame:
        """The roll calls from ``start`` to ``end``, in time order."""
        days = self._roll_calls["date"]
        chosen = days.between(pd.Timestamp(start or pd.Timestamp.min), pd.Timestamp(end or pd.Timestamp.max))
        return self._roll_calls.loc[chosen, QUESTION_COLUMNS].reset_index(drop=True)

    def pending(
        self, measure: str, day: dt.date, chamber: str | None = None, kind: str | None = None
    ) -> pd.DataFrame:
        """The question of a vote on ``measure`` at the end of ``day``. Its id is the measure's."""
        if measure not in self._measures.index:
            raise LearnerError(f"{measure} is not in the graph on {day}")
        found = self._measures.loc[measure]
        earlier = self.before(day).roll_calls
        chambers = sorted({*self._snapshot.terms["chamber"], *earlier["chamber"]})
        chamber = chamber or found["chamber"] or (chambers[0] if len(chambers) == 1 else None)
        if chamber not in chambers:
            raise LearnerError(f"name the chamber that votes on {measure}: {', '.join(chambers)}")
        kind = kind or found["kind"] or {"bill": "passage"}.get(found["type"], found["type"])
        earlier = earlier[earlier["chamber"] == chamber]
        alike = earlier[earlier["kind"] == kind].tail(200)
        usual = {column: next(iter(alike[column].mode()), None) for column in ("form", "threshold")}
        row = {
            "id": measure,
            "date": pd.Timestamp(day),
            "order": END_OF_DAY,
            "chamber": chamber,
            "session": next(iter(earlier["session"].tail(1)), None),
            "question": found["title"],
            "form": usual["form"],
            "kind": kind,
            "threshold": usual["threshold"] or _THRESHOLD_BY_RULE.get(kind, "1/2"),
            "measure": measure,
            "bill": measure if found["type"] == "bill" else found["bill"],
            "debate": found["debate"],
            "mover": None,
            "lists_absent": False,
            "partial": False,
        }
        return pd.DataFrame([row], dtype=object).astype(self._roll_calls.dtypes[QUESTION_COLUMNS].to_dict())

    def before(self, day: dt.date) -> Past:
        """Every roll call before ``day``. Training takes its labels from here."""
        return self._between(pd.Timestamp.min, pd.Timestamp(day))

    def replay(self, questions: pd.DataFrame) -> Iterator[tuple[Past, pd.DataFrame]]:
        """For each day with questions: what has become known since the last such day, and those questions."""
        seen = pd.Timestamp.min
        for day, asked in questions.groupby("date", sort=True):
            yield self._between(seen, day), asked
            seen = day

    def seats(self, questions: pd.DataFrame) -> pd.DataFrame:
        """question, legislator, party: who sat, whether or not they voted."""
        votes = self._snapshot.votes
        listed = votes.loc[votes["roll_call"].isin(questions["id"]), ["roll_call", "legislator", "party"]]
        listed = listed.rename(columns={"roll_call": "question"})
        open_questions = questions[~questions["lists_absent"]]
        if open_questions.empty:
            return listed.reset_index(drop=True)
        days = open_questions[["date", "chamber"]].drop_duplicates()
        sitting = pd.concat(self._sitting(day, chamber) for day, chamber in days.itertuples(index=False))
        sitting = open_questions[["id", "date", "chamber"]].merge(sitting).rename(columns={"id": "question"})
        seats = pd.concat([listed.astype(object), sitting[listed.columns]])
        seats = seats.drop_duplicates(["question", "legislator"])
        # Sorted, so that a row's place does not tell who turned out.
        return seats.sort_values(["question", "legislator"]).astype("category").reset_index(drop=True)

    def sponsors(self, questions: pd.DataFrame) -> pd.DataFrame:
        """question, legislator, party, role, of.

        ``of`` is "measure" for the question's own measure, "bill" for the bill behind an amendment, and
        "question" for a mover named by the roll call (role "sponsor"). A cosponsor counts from the day after
        joining through the last day of their spell, since a day's signatures may follow its vote.
        """
        asked = questions.rename(columns={"id": "question", "question": "wording"})
        own = asked[["question", "date", "measure"]].assign(of="measure")
        behind = asked.loc[asked["bill"] != asked["measure"], ["question", "date", "bill"]]
        behind = behind.rename(columns={"bill": "measure"}).assign(of="bill")
        measures = pd.concat([own, behind]).dropna(subset="measure")
        rows = _covering(measures.merge(self._snapshot.sponsorships, on="measure"))
        rows = rows[(rows["role"] == "sponsor") | (rows["known"] < rows["date"])]
        movers = asked.loc[asked["mover"].notna(), ["question", "date", "mover"]]
        movers = movers.rename(columns={"mover": "legislator"}).assign(role="sponsor", of="question")
        rows = pd.concat([rows[movers.columns], movers]).drop_duplicates(["question", "legislator", "of"])
        rows = rows.assign(party=self.parties(rows))
        return rows[["question", "legislator", "party", "role", "of"]].reset_index(drop=True)

    def parties(self, rows: pd.DataFrame) -> np.ndarray:
        """For each row's ``legislator``, the last party they had joined by its ``date``, or None."""
        asked = rows[["legislator", "date"]].astype({"legislator": object, "date": "datetime64[ns]"})
        asked = asked.assign(row=np.arange(len(rows))).sort_values("date")
        found = pd.merge_asof(asked, self._memberships, left_on="date", right_on="known", by="legislator")
        party = found.sort_values("row")["party"].astype(object)
        return party.where(party.notna(), None).to_numpy()

    def titles(self, questions: pd.DataFrame, column: str = "measure") -> pd.Series:
        """The title, purpose or wording of each question's ``measure`` (or ``bill``), by question id."""
        titles = self._measures["title"].reindex(questions[column]).fillna("")
        return pd.Series(titles.to_numpy(), index=questions["id"].to_numpy(), dtype=object)

    def texts(
        self, questions: pd.DataFrame, kind: str = "summary", known_by: dt.date | None = None
    ) -> pd.Series:
        """Each question's bill's latest text dated before its day, else the bill's title, by question id.

        Training rows pass ``known_by``: a bill with no earlier text then takes its first one up to that day.
        """
        texts = self._snapshot.texts
        rows = questions[["id", "date", "bill"]].dropna(subset="bill").merge(texts[texts["kind"] == kind])
        rows = rows.sort_values("known", kind="stable")
        found = rows[rows["known"] < rows["date"]].groupby("id")["text"].last()
        if known_by is not None:
            later = rows[rows["known"] <= pd.Timestamp(known_by)].groupby("id")["text"].first()
            found = found.combine_first(later)
        titles = self.titles(questions, "bill")
        return found.astype(object).reindex(titles.index).where(lambda text: text.notna(), titles)

    def speeches(self, questions: pd.DataFrame) -> pd.DataFrame:
        """question, id, legislator, text: what was said in each question's debate before it, in order."""
        asked = questions[["id", "date", "order", "debate"]].dropna(subset="debate")
        asked = asked.rename(columns={"id": "question", "order": "asked_at"})
        rows = asked.merge(self._snapshot.speeches, on="debate")
        same_day = (rows["known"] == rows["date"]) & (rows["order"] < rows["asked_at"])
        rows = rows[(rows["known"] < rows["date"]) | same_day]
        rows = rows.sort_values(["date", "asked_at", "question", "known", "order"])
        return rows[["question", "id", "legislator", "text"]].reset_index(drop=True)

    def debate_titles(self, questions: pd.DataFrame) -> pd.Series:
        titles = self._snapshot.debates.set_index("id")["title"].reindex(questions["debate"]).fillna("")
        return pd.Series(titles.to_numpy(), index=questions["id"].to_numpy(), dtype=object)

    @cached_property
    def _measures(self) -> pd.DataFrame:
        return self._snapshot.measures.set_index("id")

    @cached_property
    def _memberships(self) -> pd.DataFrame:
        return self._snapshot.memberships.sort_values("known", kind="stable")

    def _between(self, start: pd.Timestamp, stop: pd.Timestamp) -> Past:
        roll_calls, votes = self._roll_calls, self._snapshot.votes
        first, last = roll_calls["date"].searchsorted([start, stop])
        first_vote, last_vote = votes["known"].searchsorted([start, stop])
        return Past(roll_calls.iloc[first:last], votes.iloc[first_vote:last_vote])

    def _sitting(self, day: pd.Timestamp, chamber: str) -> pd.DataFrame:
        """Members by their terms. Spans inferred from votes end at the last vote, so where terms leave the
        chamber far short of its last roll call, that roll call's members are taken to sit on."""
        terms = self._snapshot.terms
        members = set(_covering(terms[terms["chamber"] == chamber].assign(date=day))["legislator"])
        past = self._between(pd.Timestamp.min, day)
        last = past.roll_calls[(past.roll_calls["chamber"] == chamber) & ~past.roll_calls["partial"]].tail(1)
        if not last.empty:
            votes = self._between(last["date"].iloc[0], day).votes
            listed = set(votes.loc[votes["roll_call"] == last["id"].iloc[0], "legislator"])
            if len(members) < 0.9 * len(listed):
                members |= listed
            elif last["lists_absent"].iloc[0]:
                # Terms may show a scheduled end for someone who has left: the last full list knows better.
                joined = set(terms.loc[terms["known"].between(last["date"].iloc[0], day), "legislator"])
                members &= listed | joined
        rows = pd.DataFrame({"legislator": pd.Series(sorted(members), dtype=object)}).assign(date=day)
        return rows.assign(chamber=chamber, party=self.parties(rows))


_THRESHOLD_BY_RULE = {
    "cloture": "3/5",
    **dict.fromkeys(("passage-suspension", "veto-override", "treaty", "conviction"), "2/3"),
}
