import pytest
from fastapi.testclient import TestClient

from tests.graphstore.queries.world import world  # noqa: F401
from whipgraph.explorer.app import create_app


@pytest.fixture(scope="module")
def app(session_settings):
    with session_settings.graph() as graph:
        yield create_app(graph)


@pytest.fixture
def site(app, world):  # noqa: F811
    return TestClient(app, base_url="http://127.0.0.1:8000")
