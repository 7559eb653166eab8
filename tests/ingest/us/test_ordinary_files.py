"""The same content, saved another way, gives the same records; damaged content gives a clear rejection."""

import csv
import gzip
import io
import re

import openpyxl
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from graphstore.records import Document
from ingest.reading import Rejected, read_path
from tests.ingest.us.samples import SAMPLES, document, write

TABLES = [name for name in SAMPLES if name.endswith(".csv")]
SAVED = {
    "bom": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.encode("utf-16"),
    "utf-16 with no bom": lambda text: text.encode("utf-16-be"),
    "windows-1252": lambda text: text.encode("cp1252"),
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "cr": lambda text: text.replace("\n", "\r"),
    "blank lines first": lambda text: "\n\n" + text,
    "gzip": lambda text: gzip.compress(text.encode()),
}


def as_csv(rows, separator=","):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows(rows)
    return text.getvalue()


def as_xlsx(rows):
    book, data = openpyxl.Workbook(), io.BytesIO()
    book.active.append(["Notes"])
    sheet = book.create_sheet()
    for row in [["Exported today"], [], *rows]:
        sheet.append([int(cell) if cell.isdigit() else cell for cell in row])
    book.save(data)
    return data.getvalue()


LAID_OUT = {
    "semicolons": lambda rows: "sep=;\n" + as_csv(rows, ";"),
    "tabs": lambda rows: as_csv(rows, "\t"),
    "title and empty rows": lambda rows: as_csv(
        [["Congress", "as exported"], [], *rows[:2], ["", ""], *rows[2:], []]
    ),
    "extra columns": lambda rows: as_csv([["note", *reversed(row), ""] for row in rows]),
    "header case": lambda rows: as_csv([[name.upper().replace("_", " ") for name in rows[0]], *rows[1:]]),
    "padding": lambda rows: as_csv([[f" {cell} " for cell in row] for row in rows]),
    "two files joined": lambda rows: as_csv([*rows[:2], rows[0], *rows[2:]]),
    "us dates": lambda rows: re.sub(r"(\d{4})-(\d\d)-(\d\d)", r"\2/\3/\1", as_csv(rows)),
    "xlsx": as_xlsx,
}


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


PIECES = st.sampled_from(
    [
        b"",
        b"0",
        b"-1",
        b"null",
        b"[]",
        b"{}",
        b'"',
        b",",
        b"\n",
        b"\0",
        b"\xff",
        b"9" * 30,
        b"9999-12-31",
        b"<a/>",
        b"&x;",
    ]
)


@pytest.mark.parametrize("name", SAMPLES)
@settings(
    max_examples=100, derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
@given(data=st.data())
def test_a_damaged_file_gives_records_or_a_clear_rejection(tmp_path, name, data):
    tokens = re.findall(rb"[\w.-]+|.", SAMPLES[name].encode(), re.DOTALL)
    for _ in range(data.draw(st.integers(1, 3))):
        start = data.draw(st.integers(0, len(tokens)))
        length = data.draw(st.sampled_from([0, 1, 1, 1, 3, 20, 10_000]))
        tokens[start : start + length] = [data.draw(PIECES | st.binary(max_size=4))]
    outcomes = list(read_path(write(tmp_path / name, b"".join(tokens))))
    if isinstance(outcomes[0], Rejected):
        assert len(outcomes) == 1
        assert not outcomes[0].cause.startswith("could not be read")
    for found in outcomes:
        if isinstance(found, Document):
            assert len({(type(record), record.id) for record in found.records}) == len(found.records) > 0
            for record in found.records:
                voters = [vote.legislator for vote in getattr(record, "votes", ())]
                assert len(set(voters)) == len(voters) and all(voter.removeprefix("us:") for voter in voters)
