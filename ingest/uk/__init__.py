"""Readers for the House of Commons."""

from ingest.uk import hansard, member_tables, popolo

READERS = (hansard, popolo, member_tables)
