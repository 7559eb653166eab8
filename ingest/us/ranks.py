"""Whose word counts where US sources disagree: the higher rank wins."""

VOTE_JSON = 90
CHAMBER_XML = 80
LEGISLATORS = 70
BILLSTATUS = 60
BILL_JSON = 50
BILL_TEXT = 40
LEGISLATORS_CSV = 30
VOTEVIEW_VOTES = 20
VOTEVIEW = 10
