import csv
from collections import Counter

import pytest

from ingest.reading import read_path


@pytest.fixture
def congress(corpus):
    return [document.records[0] for document in read_path(corpus / "us/votes/votes-113.tar.xz")]


def test_the_113th_has_the_expected_counts_and_voteview_agrees_on_its_senate(corpus, congress):
    with (corpus / "expected-counts.tsv").open() as file:
        (expected,) = [row for row in csv.DictReader(file, delimiter="\t") if row["period"] == "113"]
    counts = Counter(vote.choice for roll_call in congress for vote in roll_call.votes)
    assert [len(congress), counts["yes"], counts["no"]] == [
        int(expected[key]) for key in ("roll_calls", "yes", "no")
    ]

    people = [*read_path(corpus / "us/legislators/legislators-historical.csv")]
    people += read_path(corpus / "samples/congress-legislators/legislators-current.csv")
    known = {alias: member.id for found in people for member in found.records for alias in member.aliases}
    (voteview,) = read_path(corpus / "samples/voteview-csv/S113_votes.csv")
    from_voteview = {(call.id, v.legislator, v.choice) for call in voteview.records for v in call.votes}
    senate = [call for call in congress if call.chamber == "us:senate"]
    from_json = {(call.id, known[v.legislator], v.choice) for call in senate for v in call.votes}
    # The sources themselves differ on one senator, who answered "present".
    assert from_voteview ^ from_json == {
        ("us:s167-113.2014", "us:L000261", "present"),
        ("us:s167-113.2014", "us:L000261", "absent"),
    }
