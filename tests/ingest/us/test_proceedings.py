import datetime as dt

import pytest

from ingest.sources.us import committees, history
from ingest.sources.us.events import meaning
from ingest.sources.us.ids import ids_for
from tests.ingest.us.proceedings import billstatus, data_json, open_states, roster
from tests.ingest.us.samples import cause, document, write


@pytest.mark.parametrize(
    ("text", "event"),
    [
        ("Forwarded by Subcommittee to Full Committee by Voice Vote.", "left-subcommittee"),
        ("Committee on Finance. Ordered to be reported without amendment favorably.", "ordered-reported"),
        ("Reported (Amended) by the Committee on Rules. H. Rept. 113-5.", "reported"),
        ("Motion to Discharge Committee filed by Mr. Quill. Petition No: 113-1.", "discharge-sought"),
        ("Rule H. Res. 215 passed House.", "rule-adopted"),
        ("On motion to recommit with instructions Failed by recorded vote: 190 - 230.", "other"),
        (
            "On motion to suspend the rules and pass the bill Failed by the Yeas and Nays.",
            "suspension-failed",
        ),
        ("Passed/agreed to in Senate: Passed Senate with an amendment by Voice Vote.", "passed-amended"),
        ("Passed Senate without amendment by Unanimous Consent.", "passed"),
        ("Cloture on the motion to proceed to the measure not invoked in Senate.", "cloture-failed"),
        ("On motion that the House agree to the Senate amendment Agreed to by recorded vote.", "concurred"),
        ("Presented to President.", "presented"),
        ("Became Private Law No: 115-1.", "enacted"),
    ],
)
def test_the_event_in_an_actions_words(text, event):
    assert meaning(text).event == event


@pytest.mark.parametrize(
    ("tabled", "result", "event"),
    [
        ("measure", "Agreed to", "killed"),
        ("measure", "Failed", "other"),
        ("motion to refer", "Agreed to", "other"),
    ],
)
def test_a_motion_to_table_ends_a_measure_only_if_it_carries_against_it(tabled, result, event):
    texts = (f"Mr. Quill moved to table the {tabled}.", f"On motion to table {result} by voice vote.")
    entries = [history.Entry(dt.date(2025, 6, 24), text) for text in texts]
    last = history.actions(ids_for(None), "us:hres9-119", entries)[-1]
    assert (last.event, last.text) == (event, texts[1])


@pytest.mark.parametrize(
    ("name", "content"),
    [("a.xml", billstatus()), ("data.json", data_json()), ("metadata.json", open_states())],
)
def test_every_format_gives_the_same_path(tmp_path, name, content):
    bill = document(write(tmp_path / name, content)).records[0]
    assert (bill.id, bill.session, str(bill.introduced)) == ("us:hr45-113", "us:113", "2013-01-23")
    assert [(str(one.date), one.event, one.chamber, one.yes_count) for one in bill.actions] == [
        ("2013-01-22", "hearing", "us:house", None),
        ("2013-01-23", "introduced", "us:house", None),
        ("2013-01-23", "referred", "us:house", None),
        ("2013-03-05", "ordered-reported", "us:house", 21),
        ("2013-05-16", "passed", "us:house", 2),
        ("2013-05-20", "referred", "us:senate", None),
    ]
    assert [(one.committee, str(one.date)) for one in bill.referrals] == [
        ("us:HSWM", "2013-01-23"),
        ("us:HSJU", "2013-01-23"),
        ("us:SSFI", "2013-05-20"),
    ]


def test_open_states_gives_no_first_title_and_no_dates_for_cosponsors(tmp_path):
    bill = document(write(tmp_path / "metadata.json", open_states())).records[0]
    assert (bill.title, bill.later_title) == (None, "Enacted Lanterns Act")
    assert bill.undated() == ["us:F900003", "us:F900004"]
    assert "is no bill" in cause(write(tmp_path / "bad.json", open_states() | {"identifier": "PN 4"}))


def test_a_summary_is_known_only_from_the_day_it_was_written(tmp_path):
    written = "<updateDate>2013-04-10T12:00:00Z</updateDate><actionDesc>Introduced"
    text = document(
        write(tmp_path / "a.xml", billstatus().replace("<actionDesc>Introduced", written))
    ).records[2]
    assert (str(text.date), str(text.known)) == ("2013-01-23", "2013-04-10")


def test_a_roster_is_dated_by_its_folder_and_a_vice_chair_is_no_chair(tmp_path):
    content = roster(Q900001="Chairman", M900002="Vice Chair", F900003="Ranking Member", F900004=None)
    (committee,) = document(write(tmp_path / "copy-2013-03-20/membership.yaml", content)).records
    assert (committee.id, committee.listed) == ("us:HSWM", dt.date(2013, 3, 20))
    assert [seat.role for seat in committee.seats] == ["chair", "vice-chair", "ranking-member", "member"]


@pytest.mark.parametrize(("code", "name"), committees.NAMES.items())
def test_every_committee_is_known_by_its_full_name(code, name):
    words = name.partition(" ")[2].removesuffix(" Committee")
    text = f"Read twice and referred to the Committee on {words}. (text: CR S512)"
    assert committees.named_in(text, committees.chamber_of(code)) == (code,)
