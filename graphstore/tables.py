"""The Cypher behind each table of a snapshot, and the day on which each row became known."""

import datetime as dt
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.types import union_categoricals

from graphstore.connection import Graph
from graphstore.snapshot import COLUMNS, Snapshot, table

_ROLL_CALLS_PER_QUERY = 500
#: pandas holds no day outside these.
_EARLIEST, _LATEST = "1700-01-01", "2200-01-01"

# Days travel as text: the driver is slow to build date objects.
_QUERIES = {
    "legislators": "MATCH (l:Legislator {legislature: $legislature}) RETURN l.id AS id, l.name AS name",
    "memberships": """
        MATCH (l:Legislator {legislature: $legislature})-[m:MEMBER_OF]->(p:Party)
        RETURN l.id AS legislator, p.id AS party, toString(m.from) AS known, toString(m.to) AS to""",
    "terms": """
        MATCH (l:Legislator {legislature: $legislature})-[s:SERVED_IN]->(c:Chamber)
        RETURN l.id AS legislator, c.id AS chamber, s.area AS area, toString(s.from) AS known,
               toString(s.to) AS to""",
    # A measure is known once it is introduced or voted on. With neither date, once it was loaded.
    "measures": """
        MATCH (m:Bill|Amendment|Motion) WHERE m.legislature = $legislature
        WITH m, COLLECT { MATCH (m)<-[:ON]-(d:Debate) RETURN d }[0] AS debate,
             COLLECT {
               MATCH (m)<-[:AMENDS*0..1]-()<-[:ON]-(r:RollCall) RETURN min(r.date)
             }[0] AS voted, coalesce(m.introduced, m.date) AS introduced
        WITH m, debate, CASE WHEN voted < introduced THEN voted ELSE coalesce(introduced, voted) END AS day
        RETURN m.id AS id,
               CASE WHEN m:Bill THEN 'bill' WHEN m:Motion THEN 'motion' ELSE 'amendment' END AS type,
               coalesce(m.title, m.purpose, m.text) AS title, [(m)-[:AMENDS]->(b) | b.id][0] AS bill,
               debate.id AS debate, coalesce(m.chamber, debate.chamber) AS chamber, m.kind AS kind,
               toString(coalesce(day, date(m.loaded_at))) AS known""",
    "sponsorships": """
        MATCH (l:Legislator {legislature: $legislature})-[s:SPONSORED|MOVED]->(m)
        RETURN m.id AS measure, l.id AS legislator, coalesce(s.role, 'sponsor') AS role,
               toString(s.from) AS known, toString(s.to) AS to""",
    # A text with no date was known when it was loaded, so it never reaches an earlier vote.
    "texts": """
        MATCH (b:Bill {legislature: $legislature})-[:HAS_TEXT]->(t:Text)
        WITH b, t, coalesce(t.date, date(t.loaded_at)) AS day WHERE day < $as_of
        RETURN b.id AS bill, t.kind AS kind, t.text AS text, toString(day) AS known, t.id AS id""",
    "debates": """
        MATCH (d:Debate {legislature: $legislature})
        RETURN d.id AS id, d.title AS title, d.chamber AS chamber, toString(d.date) AS known""",
    "speeches": """
        MATCH (d:Debate {legislature: $legislature})<-[:IN]-(s:Speech)<-[:GAVE]-(l)
        WHERE $since <= s.date < $as_of
        RETURN s.id AS id, l.id AS legislator, d.id AS debate, s.text AS text, s.order AS order,
               toString(s.date) AS known""",
    "roll_calls": """
        MATCH (r:RollCall {legislature: $legislature}) WHERE $since <= r.date < $as_of AND r.duplicate IS NULL
          AND (r)<-[:VOTED]-()
        WITH r, [(r)-[:ON]->(m) | m][0] AS measure
        RETURN r.id AS id, r.chamber AS chamber, r.session AS session, r.question AS question, r.form AS form,
               r.kind AS kind, r.threshold AS threshold, measure.id AS measure,
               coalesce(r.bill, [(measure)-[:AMENDS]->(b) | b.id][0]) AS bill,
               [(r)-[:DURING]->(d) | d.id][0] AS debate, [(r)<-[:OFFERED]-(l) | l.id][0] AS mover,
               r.result AS result, r.order AS order, r.lists_absent AS lists_absent, r.partial AS partial,
               toString(r.date) AS known""",
}

_ORDER = {
    "legislators": ["id"],
    "memberships": ["known", "legislator", "party", "to"],
    "terms": ["known", "legislator", "chamber", "to", "area"],
    "measures": ["known", "id"],
    "sponsorships": ["known", "measure", "role", "legislator", "to"],
    "texts": ["known", "bill", "kind", "id"],
    "debates": ["known", "id"],
    "speeches": ["known", "order", "id"],
    "roll_calls": ["known", "chamber", "order", "id"],
}

_VOTES = """
UNWIND $ids AS id
CALL (id) {
  MATCH (:RollCall {id: id})<-[v:VOTED]-(l)
  RETURN collect(l.id) AS members, collect(coalesce(v.party, '')) AS parties, collect(v.choice) AS choices
}
RETURN members, parties, choices
"""


def read_snapshot(graph: Graph, legislature: str, as_of: dt.date, since: dt.date) -> Snapshot:
    scope = {"legislature": legislature, "as_of": as_of, "since": since}
    frames = {name: _frame(graph, name, scope) for name in _QUERIES}
    frames["sponsorships"] = _date_sponsorships(frames["sponsorships"], frames["measures"])
    frames["legislators"] = _date_legislators(frames)
    frames = {name: frame.sort_values(_ORDER[name]) for name, frame in frames.items()}
    frames["votes"] = _votes(graph, table("roll_calls", frames["roll_calls"]))
    return Snapshot.of(legislature, as_of, **frames).cut(as_of)


def _frame(graph: Graph, name: str, scope: dict[str, Any]) -> pd.DataFrame:
    records = graph.records(_QUERIES[name], **scope)
    columns = records[0].keys() if records else list(dict.fromkeys([*COLUMNS[name], *_ORDER[name]]))
    frame = pd.DataFrame([record.values() for record in records], columns=columns, dtype=object)
    for column in frame.columns.intersection(["known", "to"]):
        days = [day and min(max(day, _EARLIEST), _LATEST) for day in frame[column]]
        frame[column] = np.array(days, dtype="datetime64[D]").astype("datetime64[ns]")
    return frame


def _date_sponsorships(sponsorships: pd.DataFrame, measures: pd.DataFrame) -> pd.DataFrame:
    """A sponsor comes with the measure, as does a cosponsor whose source gives no date."""
    with_measure = measures.set_index("id")["known"].reindex(sponsorships["measure"]).to_numpy()
    return sponsorships.assign(known=sponsorships["known"].where(sponsorships["known"].notna(), with_measure))


def _date_legislators(frames: dict[str, pd.DataFrame]) -> pd.DataFrame:
    """A person is known from the first day they sat, spoke or sponsored."""
    names = ("terms", "memberships", "sponsorships", "speeches")
    days = (
        pd.concat([frames[name][["legislator", "known"]] for name in names])
        .groupby("legislator")["known"]
        .min()
    )
    return frames["legislators"].assign(known=days.reindex(frames["legislators"]["id"]).to_numpy())


def _votes(graph: Graph, roll_calls: pd.DataFrame) -> pd.DataFrame:
    ids = roll_calls["id"].tolist()
    sizes: list[int] = []
    columns: dict[str, list[pd.Categorical]] = {"legislator": [], "party": [], "choice": []}
    for start in range(0, len(ids), _ROLL_CALLS_PER_QUERY):
        records = graph.records(_VOTES, ids=ids[start : start + _ROLL_CALLS_PER_QUERY])
        sizes += [len(record[0]) for record in records]
        for place, parts in enumerate(columns.values()):
            values = [value for record in records for value in record[place]]
            if values:
                parts.append(pd.Categorical(np.array(values, dtype=object)))
    if not sum(sizes):
        return table("votes")
    votes = pd.DataFrame(
        {name: union_categoricals(parts, sort_categories=True) for name, parts in columns.items()}
    )
    if "" in votes["party"].cat.categories:
        votes["party"] = votes["party"].cat.remove_categories("")
    places = np.repeat(np.arange(len(ids)), sizes)
    votes["roll_call"] = pd.Categorical(ids).take(places)
    votes["known"] = roll_calls["known"].to_numpy()[places]
    return votes.take(np.lexsort((votes["legislator"].cat.codes, places)))
