"""Readers for the United States Congress."""

from ingest.sources.us import bill_json, bill_text, billstatus, chamber_xml, legislators, vote_json, voteview

READERS = (vote_json, bill_json, billstatus, bill_text, chamber_xml, voteview, legislators)
