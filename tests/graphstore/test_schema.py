import pytest

from graphstore import schema
from graphstore.connection import GraphError
from graphstore.load import load
from tests.graphstore.contents import rows
from tests.graphstore.documents import document, member

VERSION = "MATCH (m:Meta {id: 'schema'}) RETURN m.version"


@pytest.fixture
def set_version(graph):
    def set_to(version):
        graph.write("MATCH (m:Meta {id: 'schema'}) SET m.version = $version", version=version)

    found = schema.VERSION
    yield set_to
    set_to(found)


def test_a_newer_graph_is_refused(graph, set_version, cli):
    assert rows(graph, VERSION) == [(schema.VERSION,)]
    set_version(schema.VERSION + 1)
    with pytest.raises(GraphError, match="newer than this whipgraph's"):
        graph.prepare()
    assert "upgrade whipgraph" in cli("query", "RETURN 1", status=1).stderr


def test_an_older_graph_is_migrated_once_and_a_failed_step_changes_nothing(graph, set_version, monkeypatch):
    load(graph, [document("members", member("ann"))])
    start, names = schema.VERSION, "MATCH (l:Legislator) RETURN l.name"
    step = "MATCH (l:Legislator) SET l.name = l.name + '{}'"
    steps = {start + 1: (step.format(1),), start + 2: (step.format(2), "RETURN 1 / 0")}
    monkeypatch.setattr(schema, "VERSION", start + 2)
    monkeypatch.setattr(schema, "MIGRATIONS", steps)
    with pytest.raises(GraphError, match="by zero"):
        graph.prepare()
    assert (rows(graph, names), rows(graph, VERSION)) == ([("Ann1",)], [(start + 1,)])
    steps[start + 2] = (step.format(2),)
    graph.prepare()
    graph.prepare()
    assert (rows(graph, names), rows(graph, VERSION)) == ([("Ann12",)], [(start + 2,)])
