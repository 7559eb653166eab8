"""Readers for the House of Commons."""

from ingest.sources.uk import hansard, links, member_tables, parlvote, popolo

READERS = (hansard, popolo, member_tables, links, parlvote)
