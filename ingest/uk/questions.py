"""The set forms of words in which the Commons puts questions."""

import hashlib
import re
from dataclasses import dataclass

from graphstore.vocabulary import Kind
from ingest.words import slug


@dataclass(frozen=True)
class Form:
    kind: Kind
    #: The question with no measure in it.
    name: str


AMENDMENT = Form("amendment", "That the amendment be made")
REASONED_AMENDMENT = Form("amendment", "That this House declines to give the Bill a reading")
LORDS_COUNTER_AMENDMENT = Form("lords-amendment", "That the amendment to a Lords amendment be made")
AMENDMENTS = (AMENDMENT, REASONED_AMENDMENT, LORDS_COUNTER_AMENDMENT)
NEW_CLAUSE = Form("clause", "That the new clause or schedule be added to the Bill")
STAND_PART = Form("clause", "That the clause or schedule stand part of the Bill")
SECOND_READING = Form("second-reading", "That the Bill be now read a Second time")
THIRD_READING = Form("passage", "That the Bill be now read the Third time")
ORIGINAL_WORDS = Form("motion", "That the original words stand part of the Question")
WORDS_ADDED = Form("amendment", "That the proposed words be there added")
CLOSURE = Form("cloture", "That the Question be now put")
LORDS_DISAGREE = Form("lords-amendment", "That this House disagrees with the Lords")
LORDS_AGREE = Form("lords-amendment", "That this House agrees with the Lords")
INSTRUMENT = Form("statutory-instrument", "That the instrument be approved")
TAX = Form("motion", "That the charge or expenditure be authorised")
OTHER = Form("motion", "That the motion be agreed to")

#: The first pattern found in a motion's opening words gives its form.
_FORMS = [
    (re.compile(pattern, re.IGNORECASE), form)
    for pattern, form in (
        (r"^(that )?(government )?amendments? .{0,50}\b(to|in lieu of) (\w+ ){0,7}lords amendment", LORDS_COUNTER_AMENDMENT),
        (r"declines? to give.{0,200}(second|third) reading|^(an )?amendment.{0,40}leave out from .that. to", REASONED_AMENDMENT),
        (r"^(that )?(the |an |as an |a manuscript |manuscript |government )?amendments?\b", AMENDMENT),
        (r"original words stand part", ORIGINAL_WORDS),
        (r"proposed words be there (added|inserted)", WORDS_ADDED),
        (r"^(that )?(the )?(clause|schedule).{0,200}\bstand part|^that (this |the )?schedule.{0,60}\b(be the \w+ schedule|be agreed)", STAND_PART),
        (r"^new (clause|schedule)|^(that )?(the )?(new )?(clause|schedule).{0,30}be (now )?(read a second|added)", NEW_CLAUSE),
        (r"^that the .{0,150}?bill.{0,12} be (now )?read a second time", SECOND_READING),
        (r"^that the .{0,150}?bill.{0,12} be (now )?read (the|a) third time", THIRD_READING),
        (r"^that th\w+ house (do |does )?(not insist|agrees? with)", LORDS_AGREE),
        (r"^that th\w+ house (do |does )?(disagree|insist)", LORDS_DISAGREE),
        (r"^that the question be now put", CLOSURE),
        (r"^that th\w+ house (do )?sit in private", Form("procedural", "That the House sit in private")),
        (r"^that th\w+ (house do now adjourn|debate be now adjourned)", Form("procedural", "That the House or debate do now adjourn")),
        (r"^that leave be given to bring in", Form("motion", "That leave be given to bring in a Bill")),
        (r"^that an humble address.{0,200}\b(annulled|revoked)", Form("statutory-instrument", "That the instrument be annulled")),
        (r"^that (the|an? )[^;]{0,400}\b(laid before|presented to) (this|the) house.{0,200}be approved", INSTRUMENT),
        (r"^that the (draft )?[^;]{0,300}\b(regulations|order|rules)\b[^;]{0,200}be approved", INSTRUMENT),
        (r"^that.{0,60}following provisions shall apply|\(programme[^)]*\)\)? be (varied|amended)", Form("procedural", "That the programme be agreed to")),
        (r"^that,? (at (this day|today).s|at the) sitting|carried over|resumed in the next session|^that the period on the expiry|^that this house, at its rising", Form("procedural", "That the business be so ordered")),
        (r"^that, for the purposes of any act|\bprovision (may )?be made\b", TAX),
    )
]  # fmt: skip
#: Forms whose words are the same for every bill, so that only the debate tells two of them apart.
_STOCK = (SECOND_READING, THIRD_READING, STAND_PART, NEW_CLAUSE, LORDS_DISAGREE, LORDS_AGREE, *AMENDMENTS)


def form_of(text: str) -> Form:
    opening = text[:600]
    return next((form for pattern, form in _FORMS if pattern.search(opening)), OTHER)


def subject_of(text: str, title: str) -> str:
    """A key that is the same wherever and however often Hansard prints one motion."""
    words = f"{title} {text}" if form_of(text) in _STOCK else text
    return hashlib.sha256(slug(words[:2000]).replace("-", "").encode()).hexdigest()[:16]
