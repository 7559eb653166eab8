"""A legislature of the user's own, as CSV, TSV or xlsx tables. docs/own-legislature.md lists the columns."""

from ingest.sources.tables import reader

READERS = (reader,)
