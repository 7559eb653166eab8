import datetime as dt
import select
import socket

import pytest

from graphstore.queries import guard
from graphstore.queries.answer import ask, run_free, typed
from graphstore.queries.errors import QueryError

CHANGES = [
    "CREATE (:Intruder)",
    "MATCH (l:Legislator) SET l.name = 'x' RETURN l",
    "CALL () { MERGE (:Intruder) } RETURN 1",
    "CREATE INDEX intruder FOR (n:Intruder) ON (n.x)",
    "CREATE USER intruder SET PASSWORD 'not-a-secret'",
    "CALL db.createLabel('Intruder')",
]
COMMANDS = [
    "SHOW USERS",
    "SHOW SETTINGS",
    "SHOW TRANSACTIONS",
    "TERMINATE TRANSACTIONS 'neo4j-transaction-0'",
    "CALL dbms.listConfig()",
    "CALL dbms.listConfig",
    "CALL `dbms`.`listConfig`() YIELD name RETURN name",
]


@pytest.mark.parametrize("prefix", ["", "CYPHER 5 "])
@pytest.mark.parametrize("cypher", CHANGES + COMMANDS)
def test_writes_commands_and_procedures_are_refused(world, prefix, cypher):
    with pytest.raises(QueryError, match="refused"):
        ask(world, prefix + cypher)
    assert world.read("MATCH (n:Intruder) RETURN n") == []


@pytest.mark.parametrize("cypher", CHANGES + COMMANDS + ["LOAD CSV FROM $file AS row RETURN row"])
def test_the_plan_check_refuses_them_by_itself(world, monkeypatch, tmp_path, cypher):
    monkeypatch.setattr(guard, "check_text", lambda cypher: None)
    with pytest.raises(QueryError, match="refused"):
        ask(world, cypher, {"file": (tmp_path / "rows.csv").as_uri()})


@pytest.mark.parametrize(
    "cypher",
    [
        "LOAD CSV FROM $url AS row RETURN row",
        "load/* */csv FROM $url AS row RETURN row",
        "LOAD\u00a0// '\n CSV FROM $url AS row RETURN row // '",
        "\\u004cOAD CSV FROM $url AS row RETURN row",
        "WITH 'a\\u0027 AS a LOAD CSV FROM $url AS row RETURN row // '",
        "RETURN CASE WHEN true THEN COLLECT { LOAD CSV FROM $url AS row RETURN row } END",
        "RETURN CASE WHEN true THEN COLLECT { CALL dbms . listConfig () YIELD name RETURN name } END",
        "RETURN plugin.fetch($url)",
    ],
)
def test_no_file_is_read_and_no_url_fetched(world, tmp_path, cypher):
    (file := tmp_path / "rows.csv").write_text("private\n")
    with socket.create_server(("127.0.0.1", 0)) as server:
        for url in (file.as_uri(), f"http://127.0.0.1:{server.getsockname()[1]}/rows.csv"):
            with pytest.raises(QueryError, match="refused"):
                ask(world, cypher, {"url": url})
        assert select.select([server], [], [], 0)[0] == []


@pytest.mark.parametrize(
    "cypher",
    [
        "RETURN 'LOAD CSV, CREATE and apoc.load.json(x)' AS `load csv`, 'caf\\u00e9' // CALL dbms.info()",
        "RETURN date.truncate('month', date()), duration.between(date(), date());",
        "CALL db.labels()",
        "CALL db.index.fulltext.queryNodes('names', 'heath') YIELD node RETURN node.id",
        "SHOW INDEXES",
    ],
)
def test_reading_is_allowed(world, cypher):
    assert ask(world, cypher).rows


def test_a_long_query_is_stopped(world):
    with pytest.raises(QueryError, match=r"time limit of 0\.1 s"):
        ask(world, "UNWIND range(1, 100000) AS a UNWIND range(1, 100000) AS b RETURN sum(a % b)", timeout=0.1)


def test_a_row_limit_is_reported(world):
    table = run_free(world, "UNWIND range(1, 100000000) AS n RETURN n", {}, most_rows=2)
    assert (table.rows, table.truncated) == ([{"n": 1}, {"n": 2}], True)


def test_a_syntax_error_points_into_the_query_as_written(world):
    with pytest.raises(QueryError, match=r'(?s)column 11\)\n"MATCH \(n\) RETRUN n"\n {11}\^'):
        ask(world, "MATCH (n) RETRUN n")


def test_values_come_back_as_plain_python(world):
    cypher = """MATCH path = (:Legislator {id: 'isle:cal'})-[v:VOTED]->(r {id: 'isle:r1'})
                RETURN v, path, r.date AS date, duration('P2D') AS span"""
    [row] = ask(world, cypher).rows
    assert row["v"] == row["path"][1] == {"choice": "no", "party": "isle:oak"}
    assert (row["date"], row["span"]) == (dt.date(2024, 1, 10), "P2D")
    with pytest.raises(QueryError, match="toString"):
        ask(world, "RETURN date('+10000-01-01')")


def test_typed_parameters():
    texts = ["113", "0.5", "007", "true", "2024-01-10", "2024-13-45", '["a"]', '"113"', "[oops]", "NaN"]
    values = [113, 0.5, "007", True, dt.date(2024, 1, 10), "2024-13-45", ["a"], "113", "[oops]", "NaN"]
    assert list(map(typed, texts)) == values
