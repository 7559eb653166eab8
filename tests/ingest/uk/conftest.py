import pytest

from tests.ingest.uk.sources import Day, Read


@pytest.fixture
def day():
    return Day()


@pytest.fixture
def read(tmp_path):
    return lambda day, legislature=None: Read(day.write(tmp_path), legislature)
