"""The same content, saved another way, gives the same records; damaged content gives a clear rejection."""

import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ingest.reading import read_path
from tests.ingest.saving import LAID_OUT, SAVED, assert_records_or_a_clear_rejection, damaged, seeded
from tests.ingest.us.samples import SAMPLES, document, write

TABLES = [name for name in SAMPLES if name.endswith(".csv")]


def assert_same(tmp_path, name, content):
    clean = document(write(tmp_path / "clean" / name, SAMPLES[name]))
    other = document(write(tmp_path / "other" / name, content))
    assert (other.records, other.hints) == (clean.records, clean.hints)


@pytest.mark.parametrize("way", SAVED)
def test_any_encoding_and_line_ending(tmp_path, way):
    for name, text in SAMPLES.items():
        assert_same(tmp_path, name, SAVED[way](text))


@pytest.mark.parametrize("way", LAID_OUT)
def test_any_layout_of_a_table(tmp_path, way):
    for name in TABLES:
        assert_same(tmp_path, name, LAID_OUT[way](list(csv.reader(io.StringIO(SAMPLES[name])))))


def test_any_letter_case_in_words_and_ids(tmp_path):
    text = SAMPLES["vote.json"]
    for word in ("Yea", "Not Voting", "passage", "h", "hr", "D", "Q900001", "Passed"):
        text = text.replace(f'"{word}"', f'"{word.swapcase()}"')
    assert_same(tmp_path, "vote.json", text)


@pytest.mark.parametrize("name", SAMPLES)
@seeded
@given(data=st.data())
def test_a_damaged_file_gives_records_or_a_clear_rejection(tmp_path, name, data):
    path = write(tmp_path / name, data.draw(damaged(SAMPLES[name])))
    assert_records_or_a_clear_rejection(list(read_path(path)))
