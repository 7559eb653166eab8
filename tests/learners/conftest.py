import pytest

from learners.model import Workspace


@pytest.fixture
def workspace(tmp_path):
    return Workspace(tmp_path / "cache", tmp_path / "checkpoints")
