"""A legislature of the user's own, as CSV, TSV or xlsx tables. docs/own-legislature.md lists the columns."""

from ingest.source import Source
from ingest.sources.tables import reader, rules_file

READERS = (rules_file, reader)
SOURCE = Source(name="tables", readers=READERS)
