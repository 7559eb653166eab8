from tests.graphstore.queries.world import world  # noqa: F401
