"""Readers for the United States Congress."""

READERS = ()
