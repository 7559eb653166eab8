"""Each division is tied to its own question and that question's mover."""

import pytest

from ingest.sources.uk.questions import form_of
from tests.ingest.uk.sources import BASIL, BEA, CHAIR, MINISTER, SECOND_READING, SHADOW, WHIP, Day

CLAUSE_PUT = "Question put, That the clause be read a Second time."
AMENDMENT_PUT = "Question put, That the amendment be made."
INSTRUMENT = (
    "That the draft Foghorn Regulations 2031, which were laid before this House on 3 May, be approved."
)


def test_a_reasoned_amendment_and_the_second_reading_have_their_own_movers(day, read):
    bill = day.opens_bill()
    amendment = day.says(
        SHADOW, "I beg to move,", ">That this House declines to give a Second Reading.", "Why?"
    )
    day.says(WHIP, "I commend it.", AMENDMENT_PUT)
    day.divides(
        then=[
            "Question put forthwith (Standing Order No. 62(2)), That the Bill be now read a",
            "Second time.",
        ]
    )
    day.divides("agreed to")
    found = read(day)
    assert found.decided() == [
        ("amendment", "uk:2", "That this House declines to give a Second Reading."),
        ("second-reading", "uk:1", SECOND_READING),
    ]
    assert [found.motion_of(one).id for one in found.roll_calls] == [amendment, bill]
    assert [one.result for one in found.roll_calls] == ["failed", "passed"]
    assert found.roll_calls[1].question == f"Lighthouses Bill: {SECOND_READING}"
    assert all(motion.closed for motion in found.motions)


def test_report_stage_with_amendments_moved_formally(day, read):
    day.heading("Lighthouses Bill")
    day.heading("New Clause 1 - Lamps", "minor")
    day.clerk("“Every lamp must be lit.”—(Otto Posner.)", "*This new clause lights lamps.", "*Brought up.")
    lead = day.says(SHADOW, "I beg to move, That the clause be read a Second time.")
    day.says(
        CHAIR, "With this it will be convenient to discuss the following:", "Amendment 4, page 1, line 2."
    )
    day.says(MINISTER, "I cannot accept it.", CLAUSE_PUT)
    day.divides()
    day.heading("New Schedule 2 - Oil", "minor")
    day.heading("Part 1 - Whale oil", "minor")
    day.clerk("“None.”—(Bea Backbench.)", "Question put, That the schedule be added to the Bill.")
    day.divides()
    day.heading("Clause 3 - Keepers", "minor")
    day.clerk(
        "Amendment made: 9, page 2, line 1, leave out “men”.—(Minnie Stirling.)",
        "Amendment proposed: 4, page 1, line 2, at end insert—",
        "“(2) Keepers may sleep.”—(Basil Backbench.) Question put, That the amendment be made.",
    )
    day.divides(then=["Question put forthwith (No. 83E), That the Bill be now read the Third time."])
    day.divides("agreed to")
    found = read(day)
    assert found.decided() == [
        ("clause", "uk:2", "New Clause 1 - Lamps"),
        ("clause", "uk:3", "New Schedule 2 - Oil"),
        ("amendment", "uk:6", "Amendment proposed: 4, page 1, line 2, at end insert—"),
        ("passage", "uk:1", "That the Bill be now read the Third time."),
    ]
    assert found.motions[0].id == lead
    assert [one.inferred for one in found.motions] == [None, None, None, True]
    assert found.motions[0].text.endswith("“Every lamp must be lit.”\nThis new clause lights lamps.")
    assert [one.title for one in found.debates] == ["Lighthouses Bill"]
    assert found.roll_calls[2].question == "Lighthouses Bill, Amendment 4: That the amendment be made."


def test_a_withdrawn_amendment_is_not_the_one_decided(day, read):
    day.heading("Lighthouses Bill")
    day.says(SHADOW, "I beg to move amendment 1, page 1, line 3, leave out “red”.")
    day.says(MINISTER, "Red is best.")
    day.says(
        SHADOW,
        "I beg to ask leave to withdraw the amendment.",
        "*Amendment, by leave, withdrawn.",
        "Amendment proposed: 2, page 1, line 4, leave out “tall”.—(Ms Bea Backbench.)",
        AMENDMENT_PUT,
    )
    day.divides(then=["Question put, That the clause stand part of the Bill."])
    day.divides("agreed to")
    assert [mover for _, mover, _ in read(day).decided()] == ["uk:3", "uk:1"]


def test_each_lords_amendment_is_a_question_of_its_own(day, read):
    day.heading("Lighthouses Bill")
    day.says(MINISTER, "I beg to move, That this House disagrees with Lords amendment 1.")
    day.says(SHADOW, "They are right.", "Question put, That this House disagrees with Lords amendment 1.")
    day.divides(
        "agreed to",
        then=[
            "Lords amendment 1 disagreed to.",
            "Motion made, and Question put, That this House disagrees with Lords amendment 12."
            "—(Bill Whipple.)",
        ],
    )
    day.divides(
        "agreed to", then=["Amendment (a) proposed to Lords amendment 7.—(Mr Posner.)", AMENDMENT_PUT]
    )
    day.divides()
    assert read(day).decided() == [
        ("lords-amendment", "uk:1", "That this House disagrees with Lords amendment 1."),
        ("lords-amendment", "uk:4", "That this House disagrees with Lords amendment 12."),
        ("lords-amendment", "uk:2", "Amendment (a) proposed to Lords amendment 7."),
    ]


def test_on_an_opposition_day_the_original_words_are_put_first(day, read):
    day.heading("Ferries")
    day.says(SHADOW, "I beg to move,", ">That this House regrets the ferries.")
    day.says(
        MINISTER,
        "I beg to move an amendment, to leave out from “House” to the end and add:",
        ">“likes them.”",
    )
    day.says(
        WHIP,
        "*claimed to move the closure (Standing Order No. 36).",
        "Question put forthwith, That the Question be now put.",
    )
    day.divides(
        "agreed to", then=["Question put accordingly, That the original words stand part of the Question."]
    )
    day.divides(
        then=["Question put forthwith (Standing Order No. 31(2)), That the proposed words be there added."]
    )
    day.divides("agreed to", then=["Main Question, as amended, put."])
    day.divides("agreed to", then=["Resolved,", ">That this House likes them."])
    found = read(day)
    assert [row[:2] for row in found.decided()] == [
        ("cloture", "uk:4"),
        ("motion", "uk:2"),
        ("amendment", "uk:1"),
        ("motion", "uk:1"),
    ]
    assert len(found.motions) == 4


def test_a_ten_minute_rule_motion_is_not_its_opponents(day, read):
    day.heading("Puffins")
    day.says(
        BEA, "I beg to move,", ">That leave be given to bring in a Bill about puffins.", "They are small."
    )
    day.says(BASIL, "I rise to oppose it.", "Question put (Standing Order No. 23).")
    day.divides()
    assert read(day).decided() == [
        ("motion", "uk:3", "That leave be given to bring in a Bill about puffins.")
    ]


def test_questions_put_forthwith_take_the_name_in_brackets(day, read):
    day.heading("Lighthouses Bill (Programme)")
    day.clerk(
        "*Motion made, and Question put forthwith (Standing Order No. 83A(7)),",
        ">That the following provisions shall apply to the Lighthouses Bill:",
    )
    day.heading("Committal", "minor")
    day.clerk("(1) The Bill shall be committed.—(William Whipple.)")
    day.divides("agreed to")
    day.heading("Delegated Legislation")
    day.clerk("*Motion made, and Question put forthwith (Standing Order No. 118(6)),")
    day.heading("Foghorns", "minor")
    day.clerk(f">{INSTRUMENT}—(Minnie Stirling, on behalf of the Committee.)")
    day.divides("agreed to")
    found = read(day)
    assert [row[:2] for row in found.decided()] == [("procedural", "uk:4"), ("statutory-instrument", "uk:1")]
    assert found.motions[0].text.endswith("Committal\n(1) The Bill shall be committed.")
    assert found.debates[1].title == "Delegated Legislation: Foghorns"


def test_budget_resolutions_belong_to_the_budget_debate(day, read):
    day.heading("Budget Resolutions")
    day.clerk("Debate resumed (Order, 3 March).", "Question again proposed,", "That income tax is charged.")
    day.heading("Harbours")
    day.says(SHADOW, "It is dear.")
    day.says(MINISTER, "It is fair.", "Question put.")
    day.divides(
        "agreed to",
        then=["The Speaker put forthwith the Questions necessary to dispose of the motions in his name."],
    )
    day.heading("Transitional provision")
    day.heading("2. Rum duty", "minor")
    day.clerk("Question put,", "That—", "(1) Rum is taxed.")
    day.divides("agreed to")
    found = read(day)
    assert found.decided() == [("motion", None, "That income tax is charged."), ("motion", "uk:1", "That—")]
    assert found.roll_calls[0].resumes and not found.roll_calls[1].resumes
    assert (
        found.roll_calls[1].question == "Budget Resolutions: Harbours, 2. Rum duty: That— (1) Rum is taxed."
    )
    assert len(found.debates) == 1


def test_a_business_motion_in_mid_debate_does_not_end_it(day, read):
    day.opens_bill()
    day.heading("Business of the House")
    day.clerk(
        "Motion made, and Question put forthwith,",
        "That, at this day’s sitting, the Bill may be proceeded with.—(William Whipple.)",
        "Question agreed to.",
    )
    day.says(SHADOW, "As to the lamps.", "Question put.")
    day.divides()
    found = read(day)
    assert found.decided() == [("second-reading", "uk:1", SECOND_READING)]
    assert {one.debate for one in [*found.speeches, *found.roll_calls]} == {found.debates[0].id}


def test_a_heading_within_a_long_motion_does_not_end_its_debate(day, read):
    day.heading("Ferries")
    day.says(SHADOW, "I beg to move,", ">That this House makes provision as follows:")
    day.heading("Miscellaneous")
    day.says(MINISTER, "No.", "Question put.")
    day.divides()
    found = read(day)
    assert [one.title for one in found.debates] == ["Ferries"]
    assert found.decided()[0][1] == "uk:2"


@pytest.mark.parametrize("layout", ["text first", "text last", "minor heading", "major heading"])
def test_a_deferred_division_names_the_motion_of_the_earlier_day(read, layout):
    first, second = Day("2031-03-04"), Day("2031-03-05")
    first.heading("Foghorns")
    first.says(MINISTER, "I beg to move,", f">{INSTRUMENT}")
    first.clerk(
        "Question put.",
        "The Speaker’s opinion as to the Question being challenged, the Division was deferred.",
    )
    second.opens_bill()  # Left open, and not to be mistaken for the deferred question.
    second.says(SHADOW, "Lamps again.")
    second.heading("Deferred Division")
    second.heading("Noise", "minor")
    if layout != "text last":
        second.clerk(INSTRUMENT.replace(", be", " be"))
    if layout.endswith("heading"):
        second.heading("Division No. 1", layout.split()[0])
    second.division()
    second.clerk(*[INSTRUMENT] * (layout == "text last"), "The House divided: Ayes 2, Noes 3.")
    (motion,), later = read(first).motions, read(second)
    (roll_call,) = later.roll_calls
    assert roll_call.resumes == motion.subject is not None
    assert (roll_call.kind, roll_call.debate, motion.closed) == ("statutory-instrument", None, None)


def test_a_list_printed_at_the_end_of_the_day_goes_back_to_its_place(day, read):
    day.opens_bill()
    day.says(SHADOW, "I beg to move an amendment, to leave out from “That” to the end.")
    day.says(
        BEA, "No.", AMENDMENT_PUT, "The House divided: Ayes 2, Noes 3.", "Question accordingly negatived."
    )
    day.says(BEA, "Now that it is lost.")
    day.heading("Division")
    day.clerk("A reasoned amendment was proposed,", "To leave out from “That”.—(Otto Posner.)")
    day.division()
    found = read(day)
    (roll_call,) = found.roll_calls
    assert (roll_call.debate, roll_call.motion) == (found.debates[0].id, "uk:2031-03-04.3.0")
    assert [one.text for one in found.speeches if one.order > roll_call.order] == ["Now that it is lost."]


def test_a_motion_with_no_division_yet_is_open(day, read):
    moved = day.opens_bill()
    day.says(SHADOW, "I doubt it.")
    (motion,) = read(day).motions
    assert (motion.id, motion.mover, motion.closed, motion.debate) == (
        moved,
        "uk:1",
        None,
        "uk:2031-03-04.1.0",
    )


def test_a_shared_surname_is_settled_by_who_spoke_or_not_at_all(read):
    def mover(*speakers):
        day = Day()
        day.opens_bill()
        for speaker in speakers:
            day.says(speaker, "A word.")
        day.clerk("Amendment proposed: 1, page 1, line 1, leave out “a”.—(Dr Backbench.)", AMENDMENT_PUT)
        day.divides()
        found = read(day)
        return found.decided()[0][1], len(found.document.warnings)

    assert mover(BASIL) == ("uk:6", 0)
    assert mover(BASIL, BEA) == mover() == (None, 1)


def test_the_votes_play_no_part(read):
    def questions(**lobbies):
        day = Day()
        day.opens_bill()
        day.clerk("Amendment proposed: 1, page 1, line 1, leave out “a”.—(Mr Posner.)", AMENDMENT_PUT)
        day.divides(**lobbies)
        found = read(day)
        return found.motions, found.roll_calls[0].question

    assert questions(ayes=[SHADOW], noes=[MINISTER, BEA]) == questions(ayes=[MINISTER, BEA], noes=[SHADOW])


def test_a_division_with_no_question_is_kept_with_a_warning(day, read):
    day.heading("Lighthouses Bill")
    day.divides()
    found = read(day)
    assert found.decided() == [("unknown", None, None)]
    assert found.document.warnings == ("uk:2031-03-04:1: its question was not found",)


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("That this House has considered the Second Reading of sea charts.", "motion"),
        ("That this House insists on better ferries.", "motion"),
        (
            "That this House insists on its disagreement with the Lords in their amendment 9.",
            "lords-amendment",
        ),
        (
            "That an humble Address be presented, praying that the Buoys Order be annulled.",
            "statutory-instrument",
        ),
        ("That the House sit in private.", "procedural"),
        ("That clause 2, as amended, and clause 3 stand part of the Bill.", "clause"),
        ("That the Lighthouses Bill be now read the Third time.", "passage"),
    ],
)
def test_kinds(text, kind):
    assert form_of(text).kind == kind
