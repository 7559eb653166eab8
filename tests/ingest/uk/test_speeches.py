import pytest

from tests.ingest.uk.sources import BEA, CHAIR, MINISTER, SHADOW, Day

LONG = "Lamps are a fine thing. " * 100


@pytest.fixture(params=[True, False], ids=["typed", "untyped"])
def day(request):
    return Day(typed=request.param)


def said(found):
    return [
        (speech.legislator, speech.text.replace(LONG.strip(), "…").split("\n")) for speech in found.speeches
    ]


def test_a_speech_is_rejoined_around_interventions_and_the_chair(day, read):
    day.opens_bill()
    day.says(SHADOW, LONG)
    day.says(BEA, "*rose—", type="Start Intervention")
    day.says(BEA, "What of the cost?", type="Start Intervention")
    day.says(SHADOW, "It is high.", type="Continuation Speech")
    day.says(CHAIR, "Order. Be brief.")
    day.says(SHADOW, "I have done.", type="Continuation Speech")
    day.says(CHAIR, "Thank you.")
    assert said(read(day))[1:] == [
        ("uk:2", ["…", "It is high.", "I have done."]),
        ("uk:3", ["What of the cost?"]),
    ]


def test_a_reply_at_the_end_is_a_speech_of_its_own(day, read):
    day.opens_bill()
    day.says(SHADOW, LONG)
    day.says(MINISTER, "With the leave of the House.")
    assert [speaker for speaker, _ in said(read(day))] == ["uk:1", "uk:2", "uk:1"]


def test_nothing_is_joined_across_a_division(day, read):
    day.opens_bill()
    day.says(SHADOW, "Before.", "Question put.")
    day.divides()
    day.says(SHADOW, "We won.", type="Continuation Speech")
    found = read(day)
    before, after = found.speeches[1:]
    assert (before.text, after.text) == ("Before.", "We won.")
    assert before.order < found.roll_calls[0].order < after.order


def test_the_outcome_is_in_no_speech_or_motion(day, read):
    day.opens_bill()
    day.says(SHADOW, "No.", "Question put.", "The House divided:", "Ayes 2, Noes 3.")
    day.division()
    day.says(SHADOW, "Question accordingly negatived.")
    found = read(day)
    assert said(found)[1:] == [("uk:2", ["No."])]
    assert found.roll_calls[0].result == "failed"
    assert "Ayes" not in repr([found.motions, found.roll_calls[0].question])


def test_answers_to_questions_stay_apart(day, read):
    day.heading("Transport")
    day.heading("Buoys", "minor")
    day.says(BEA, "How many?", type="Start Question")
    day.says(MINISTER, "Nine.", type="Start Answer")
    day.says(SHADOW, "Where?", type="Start SupplementaryQuestion")
    day.says(MINISTER, "At sea.", type="Start Answer")
    found = read(day)
    assert [lines for _, lines in said(found)] == [["How many?"], ["Nine."], ["Where?"], ["At sea."]]
    assert [one.title for one in found.debates] == ["Transport: Buoys"]


def test_a_member_who_calls_on_the_minister_is_not_the_chair(day, read):
    day.opens_bill()
    day.says(BEA, "I call on the Minister to think again.")
    assert said(read(day))[-1][0] == "uk:3"
