"""The Python names that the first release's docs offer."""

import subprocess
import sys

from ingest import readers
from ingest.reading import expand, read_path

PROGRAM = """
import sys
from pathlib import Path
from types import SimpleNamespace

import ingest.limits, ingest.markup, ingest.structured, ingest.tables.layout, ingest.uk.commons
import ingest.uk.questions, ingest.us.ranks, ingest.us.vote_json
from graphstore.records import Document, Party
from ingest import tables, tabular, uk, us
from ingest.errors import BadFile
from ingest.files import File

assert ingest.us.vote_json in us.READERS and uk.READERS and tables.READERS and tabular.find_table
assert ingest.markup is sys.modules["ingest.formats.markup"]

def read(file, legislature):
    yield Document(file=file.path, format="mine", key="k", rank=1, records=(Party("x:a"),))

us.READERS += (SimpleNamespace(recognises=lambda file: file.start.startswith("mine"), read=read),)
from ingest.reading import read_path

[document] = read_path(Path(sys.argv[1]))
assert (document.format, document.version) == ("mine", 1)
"""


def test_a_reader_written_for_the_first_release_still_works(tmp_path):
    (tmp_path / "file").write_text("mine")
    subprocess.run([sys.executable, "-c", PROGRAM, tmp_path / "file"], check=True)


def test_a_document_carries_the_version_of_its_format(generated):
    found = {
        (one.format, one.version) for path in expand([generated.folder]) for one in read_path(path, "demo")
    }
    assert len(found) > 3 and found <= readers.versions().items()
