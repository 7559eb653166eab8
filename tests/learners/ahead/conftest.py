import pytest

from learners.model import Training, Workspace
from learners.models.whip.model import Whip
from learners.view import View
from tests.learners.ahead.congress import TODAY, Congress


@pytest.fixture(scope="package")
def whip(tmp_path_factory):
    folder = tmp_path_factory.mktemp("whip")
    training = Training(TODAY, options={"party_trees": 100, "member_epochs": 1})
    return Whip.fit(View(Congress(weeks=30).snapshot()), training, Workspace(folder, folder))
