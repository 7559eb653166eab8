"""The one door between a snapshot and a model. It shows each question only what was known on its day.

A *question* is a roll call without its outcome, or a vote that has not happened. Frames of questions have the
columns in ``QUESTION_COLUMNS``; frames about them name them in a ``question`` column.
"""

import copy
import datetime as dt
from collections import defaultdict
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd

from graphstore.snapshot import Snapshot, table
from learners.ledger import NO_SEAT, Ledger
from learners.model import LearnerError

QUESTION_COLUMNS = [
    *("id", "date", "order", "chamber", "session", "question", "form", "kind", "threshold"),
    *("measure", "bill", "debate", "mover", "lists_absent", "partial"),
]
END_OF_DAY = 2**31
_THRESHOLD_BY_RULE = {
    "cloture": "3/5",
    **dict.fromkeys(("passage-suspension", "veto-override", "treaty", "conviction"), "2/3"),
}


@dataclass(frozen=True)
class Past:
    """Roll calls that are over, as questions with a ``result``, and their votes, both in time order."""

    roll_calls: pd.DataFrame
    votes: pd.DataFrame


@dataclass(frozen=True)
class Recent:
    """A chamber's latest roll calls before a day, oldest first, and how some legislators voted on them."""

    roll_calls: pd.DataFrame
    #: Roll calls by legislators: 1 for yes, -1 for no, else 0.
    sides: np.ndarray
    #: Yes votes less no votes, over everyone who voted.
    margins: np.ndarray


def _covering(rows: pd.DataFrame) -> pd.DataFrame:
    """Keep the rows whose span, ``known`` to ``to``, holds their ``date``."""
    return rows[(rows["known"] <= rows["date"]) & ~(rows["to"] < rows["date"])]


def _categories(codes: np.ndarray, names: pd.Index) -> pd.Categorical:
    """Only the names in use, since the others may lie in the future. A code of -1 is a missing value."""
    used = np.bincount(codes + 1, minlength=len(names) + 1)[1:] > 0
    return pd.Categorical.from_codes(np.append(used.cumsum() - 1, -1)[codes], names[used].astype("str"))


class View:
    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        calls = snapshot.roll_calls.rename(columns={"known": "date"})
        # A vote on an amendment that no source describes is ON the bill, whose sponsor is not its author.
        unlinked = (calls["kind"] == "amendment") & (calls["measure"] == calls["bill"])
        self._roll_calls = calls.assign(measure=calls["measure"].where(~unlinked, None))
        self._measures = snapshot.measures.set_index("id")
        self._ledger = Ledger(snapshot)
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
        found = self._measure(measure, day)
        earlier = self.before(day).roll_calls
        chambers = self._chambers(day)
        chamber = chamber or found["chamber"] or (chambers[0] if len(chambers) == 1 else None)
        if chamber not in chambers:
            raise LearnerError(f"name the chamber that votes on {measure}: {', '.join(chambers)}")
        kind = kind or found["kind"] or {"bill": "passage"}.get(found["type"], found["type"])
        earlier = earlier[earlier["chamber"] == chamber]
        bill = measure if found["type"] == "bill" else found["bill"]
        # Cloture on a bill and cloture on a nomination are one kind with two thresholds.
        alike = earlier[(earlier["kind"] == kind) & (earlier["bill"].isna() == (bill is None))].tail(200)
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
            "bill": bill,
            "debate": found["debate"],
            "mover": None,
            "lists_absent": False,
            "partial": False,
        }
        return pd.DataFrame([row], dtype=object).astype(self._roll_calls.dtypes[QUESTION_COLUMNS].to_dict())

    def before(self, day: dt.date) -> Past:
        """Every roll call before ``day``. Training takes its labels from here."""
        roll_calls, votes, stop = self._roll_calls, self._snapshot.votes, pd.Timestamp(day)
        return Past(
            roll_calls.iloc[: roll_calls["date"].searchsorted(stop)],
            votes.iloc[: votes["known"].searchsorted(stop)],
        )

    def recent(self, chamber: str, day: dt.date, legislators: np.ndarray, size: int) -> Recent:
        """The last ``size`` roll calls of ``chamber`` before ``day``."""
        rows = self._ledger.rows_before(pd.Timestamp(day), chamber)[-size:]
        sides = self._ledger.sides(rows, legislators)
        return Recent(self._roll_calls.take(rows), sides, self._ledger.margins[rows])

    def lines_elsewhere(self, bill: str, chamber: str, day: dt.date) -> dict[str, float]:
        """Each party's mean side when another chamber last voted to pass ``bill`` before ``day``."""
        rows = [
            row
            for row, known, where in self._passage_votes.get(bill, ())
            if where != chamber and known < pd.Timestamp(day)
        ]
        return self._ledger.lines(rows[-1]) if rows else {}

    def seats(self, questions: pd.DataFrame) -> pd.DataFrame:
        """question, legislator, party: who sat, whether or not they voted.

        Rows follow the questions, then the legislators' ids, so that a row's place tells nothing of its vote.
        """
        ledger = self._ledger
        people, parties = [np.empty(0, np.int32)], [np.empty(0, np.int16)]
        rows = ledger.roll_calls.get_indexer(questions["id"])
        asked = questions[["date", "chamber", "lists_absent"]].itertuples(index=False)
        for row, (day, chamber, lists_absent) in zip(rows, asked, strict=True):
            seats = (
                np.full(len(ledger.people), NO_SEAT, np.int16)
                if lists_absent
                else ledger.sitting(day, chamber)
            )
            if row >= 0:
                listed, party = ledger.listed(row)
                seats[listed] = party
            people.append(np.flatnonzero(seats != NO_SEAT).astype(np.int32))
            parties.append(seats[people[-1]])
        question = np.repeat(np.arange(len(questions)), [len(seated) for seated in people[1:]])
        return pd.DataFrame(
            {
                "question": _categories(question, pd.Index(questions["id"])),
                "legislator": _categories(np.concatenate(people), ledger.people),
                "party": _categories(np.concatenate(parties), ledger.parties),
            }
        )

    def sponsors(self, questions: pd.DataFrame, cosponsors: bool = True) -> pd.DataFrame:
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
        rows = self._snapshot.sponsorships
        rows = rows[rows["measure"].isin(measures["measure"])]
        rows = _covering(
            measures.merge(rows if cosponsors else rows[rows["role"] == "sponsor"], on="measure")
        )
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

    def origins(self, questions: pd.DataFrame) -> np.ndarray:
        """The chamber in which each question's bill began. Where that is unknown, the question's own."""
        origins = self._measures["chamber"].reindex(questions["bill"]).to_numpy()
        return np.where(pd.isna(origins), questions["chamber"], origins)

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

    def legislators(self, day: dt.date) -> pd.DataFrame:
        """id, name, chamber: everyone known by ``day``, with the chamber they sit in then, if any."""
        people, ledger = self._snapshot.legislators, self._ledger
        people = people.loc[people["known"] <= pd.Timestamp(day), ["id", "name"]].assign(chamber=None)
        for chamber in self._chambers(day):
            seated = ledger.people[ledger.sitting(pd.Timestamp(day), chamber) != NO_SEAT]
            people.loc[people["id"].isin(seated), "chamber"] = chamber
        return people.reset_index(drop=True)

    def bill(self, bill: str, day: dt.date) -> tuple[dict[str, Any], pd.DataFrame]:
        """A bill's row of measures, and its rows of sponsorships that began before ``day``."""
        found = self._measure(bill, day)
        if found["type"] != "bill":
            raise LearnerError(f"{bill} is not a bill")
        rows = self._snapshot.sponsorships
        return {"id": bill, **found}, rows[(rows["measure"] == bill) & (rows["known"] < pd.Timestamp(day))]

    def supposing(self, bill: dict[str, Any], sponsorships: pd.DataFrame, texts: pd.DataFrame) -> Self:
        """A view in which ``bill`` has this row, these sponsorships and these further texts."""
        known = self._snapshot
        others = known.sponsorships[known.sponsorships["measure"] != bill["id"]]
        view = copy.copy(self)
        view._snapshot = replace(
            known,
            sponsorships=pd.concat([others, table("sponsorships", sponsorships)]),
            texts=pd.concat([known.texts, table("texts", texts)]),
        )
        row = table("measures", [bill]).set_index("id")
        view._measures = pd.concat([self._measures.drop(bill["id"], errors="ignore"), row])
        return view

    def _measure(self, measure: str, day: dt.date) -> pd.Series:
        if measure not in self._measures.index or self._measures.at[measure, "known"] > pd.Timestamp(day):
            raise LearnerError(f"{measure} is not in the graph on {day}")
        return self._measures.loc[measure]

    def _chambers(self, day: dt.date) -> list[str]:
        terms = self._snapshot.terms
        seated = terms.loc[terms["known"] <= pd.Timestamp(day), "chamber"]
        return sorted({*seated.unique(), *self.before(day).roll_calls["chamber"].unique()})

    @cached_property
    def _passage_votes(self) -> dict[str, list[tuple[int, pd.Timestamp, str]]]:
        """By measure: the row, day and chamber of each vote to pass it or to end debate on it."""
        found = defaultdict(list)
        rows = self._roll_calls[self._roll_calls["kind"].isin(("passage", "passage-suspension", "cloture"))]
        for row, measure, day, chamber in rows[["measure", "date", "chamber"]].itertuples():
            found[measure].append((row, day, chamber))
        return found

    @cached_property
    def _memberships(self) -> pd.DataFrame:
        return self._snapshot.memberships.sort_values("known", kind="stable")
