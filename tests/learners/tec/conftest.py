import pytest

from learners.model import Workspace
from tests.learners.synthetic import synthetic_snapshot
from tests.learners.tiny_encoder import tiny_encoder

WORDS = (
    "welcome and support oppose reject this the motion ferry lighthouse fishery dock tide apple cider barn"
)


@pytest.fixture(scope="session")
def encoder(tmp_path_factory):
    return tiny_encoder(tmp_path_factory.mktemp("encoder"), WORDS.split())


@pytest.fixture(scope="session")
def snapshot():
    return synthetic_snapshot(days=40, lists_absent=False)


@pytest.fixture
def workspace(tmp_path):
    return Workspace(tmp_path / "cache", tmp_path / "checkpoints")
