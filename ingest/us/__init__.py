"""Readers for the United States Congress."""

from ingest.us import bill_json, billstatus, legislators, vote_json

READERS = (vote_json, bill_json, billstatus, legislators)
