"""A snapshot's votes and seats as arrays, so that the view answers quickly. Models never see this: it has no
notion of what a question may know."""

from functools import cached_property

import numpy as np
import pandas as pd

from graphstore.snapshot import Snapshot

NO_SEAT = -2
NO_PARTY = -1


def _names(*columns: pd.Series) -> pd.Index:
    return pd.Index(sorted({name for column in columns for name in column.dropna().unique()}), dtype=object)


def _codes(column: pd.Series, names: pd.Index) -> np.ndarray:
    """Each value's place in ``names``, or -1."""
    values = column.astype("category").cat
    return np.append(names.get_indexer(values.categories), -1).astype(np.int32)[values.codes]


class Ledger:
    """Roll calls are numbered by their row in the snapshot, and people and parties in order of their ids."""

    def __init__(self, snapshot: Snapshot) -> None:
        votes, terms = snapshot.votes, snapshot.terms
        self._snapshot = snapshot
        self.roll_calls = pd.Index(snapshot.roll_calls["id"], dtype=object)
        self.people = _names(votes["legislator"], terms["legislator"])
        self.parties = _names(votes["party"], snapshot.memberships["party"])
        self._row = _codes(votes["roll_call"], self.roll_calls)
        self._voter = _codes(votes["legislator"], self.people)
        self._party = _codes(votes["party"], self.parties)
        self._starts = self._row.searchsorted(np.arange(len(self.roll_calls) + 1, dtype=np.int32))
        self._sitting: dict[tuple[pd.Timestamp, str], np.ndarray] = {}

    def rows_before(self, day: pd.Timestamp, chamber: str) -> np.ndarray:
        rows = self._chambers.get(chamber, np.empty(0, dtype=int))
        return rows[: rows.searchsorted(self._snapshot.roll_calls["known"].searchsorted(day))]

    def listed(self, row: int) -> tuple[np.ndarray, np.ndarray]:
        """The people that a roll call lists, and their parties."""
        span = slice(self._starts[row], self._starts[row + 1])
        return self._voter[span], self._party[span]

    def sides(self, rows: np.ndarray, legislators: np.ndarray) -> np.ndarray:
        """Roll calls by legislators: 1 for yes, -1 for no, else 0."""
        voters, matrix = self._matrix
        return matrix[rows].take(voters.get_indexer(legislators), axis=1)

    def lines(self, row: int) -> dict[str, float]:
        """Each party's mean side on a roll call, over those who voted yes or no."""
        voters, parties = self.listed(row)
        sides = self.sides(np.array([row]), self.people[voters].to_numpy())[0]
        voting = np.unique(parties[(sides != 0) & (parties != NO_PARTY)])
        return {self.parties[party]: sides[(parties == party) & (sides != 0)].mean() for party in voting}

    @cached_property
    def margins(self) -> np.ndarray:
        """Yes votes less no votes, for each roll call."""
        return self._matrix[1].sum(axis=1, dtype=np.int32)

    def sitting(self, day: pd.Timestamp, chamber: str) -> np.ndarray:
        """Each person's party, or NO_SEAT, from terms and earlier roll calls."""
        if (day, chamber) not in self._sitting:
            self._sitting[day, chamber] = self._find_sitting(day, chamber)
        return self._sitting[day, chamber].copy()

    def _find_sitting(self, day: pd.Timestamp, chamber: str) -> np.ndarray:
        terms, roll_calls = self._terms, self._snapshot.roll_calls
        rows = self.rows_before(day, chamber)
        latest = rows[~roll_calls["partial"].to_numpy()[rows]][-1:]
        ended = terms["to"] < day
        for last in latest:
            # A term inferred from votes ends at the last vote, so one that reaches the latest goes on.
            ended &= ~(terms["inferred"] & (terms["to"] >= roll_calls["known"].iloc[last]))
        terms = terms[(terms["chamber"] == chamber) & (terms["known"] <= day) & ~ended]
        members = np.unique(terms["person"])
        party = np.full(len(self.people), NO_PARTY, dtype=np.int16)
        for last in latest:
            listed, party_listed = self.listed(last)
            party[listed] = party_listed
            if len(members) < 0.9 * len(listed):
                # The terms cannot fill the chamber, so that roll call's members sit on.
                members = np.union1d(members, listed)
            elif roll_calls["lists_absent"].iloc[last]:
                # Terms may show a scheduled end for someone who has left: the last full list knows better.
                joined = terms.loc[terms["known"] >= roll_calls["known"].iloc[last], "person"]
                members = np.intersect1d(members, np.union1d(listed, joined))
        joins = self._memberships
        joins = joins[joins["known"] <= day].drop_duplicates("person", keep="last")
        party[joins["person"]] = joins["party"]
        seats = np.full(len(self.people), NO_SEAT, dtype=np.int16)
        seats[members] = party[members]
        return seats

    @cached_property
    def _chambers(self) -> dict[str, np.ndarray]:
        return dict(self._snapshot.roll_calls.groupby("chamber").indices)

    @cached_property
    def _terms(self) -> pd.DataFrame:
        terms = self._snapshot.terms
        people = _codes(terms["legislator"], self.people)
        return (
            terms.drop(columns=["legislator", "area"]).astype({"chamber": "category"}).assign(person=people)
        )

    @cached_property
    def _memberships(self) -> pd.DataFrame:
        rows = self._snapshot.memberships.sort_values("known", kind="stable")
        people, parties = _codes(rows["legislator"], self.people), _codes(rows["party"], self.parties)
        return rows[["known"]].assign(person=people, party=parties.astype(np.int16))[people >= 0]

    @cached_property
    def _matrix(self) -> tuple[pd.Index, np.ndarray]:
        """The last column stays empty: it stands for anyone who never voted."""
        votes = self._snapshot.votes
        voters = votes["legislator"].cat
        matrix = np.zeros((len(self.roll_calls), len(voters.categories) + 1), dtype=np.int8)
        matrix[self._row, voters.codes] = sides_of(votes["choice"])
        return pd.Index(voters.categories, dtype=object), matrix


def sides_of(choices: pd.Series) -> np.ndarray:
    """1 for yes, -1 for no, else 0."""
    return (choices == "yes").to_numpy(np.int8) - (choices == "no").to_numpy(np.int8)
