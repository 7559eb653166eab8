"""What a question's wording says of its form and its kind, and what a result means."""

import re
from functools import lru_cache

from graphstore.vocabulary import THRESHOLDS, Kind, Result, Threshold

#: A pattern, the form that all such questions share, and the category that unitedstates/congress gives them.
#: The first match counts.
_FORMS: tuple[tuple[str, str, Kind], ...] = (
    (r"^(call (of the house|by states|in committee)|quorum)", "Quorum Call", "quorum"),
    (r"election of (the )?speaker", "Election of the Speaker", "leadership"),
    (r"objections? of the president|overriding the veto", "On Overriding the Veto", "veto-override"),
    (r"guilty", "Guilty or Not Guilty", "conviction"),
    (
        r"^(on |upon reconsideration, )?(the |second |third )?(cloture|motion to invoke cloture)",
        "On the Cloture Motion",
        "cloture",
    ),
    (r"\btabl(e|ing)\b.*\bappeal", "On Tabling an Appeal of the Chair's Ruling", "procedural"),
    (r"\btabl(e|ing)\b.*\breconsider", "On Tabling a Motion to Reconsider", "procedural"),
    (r"\btabl(e|ing)\b", "On the Motion to Table", "procedural"),
    (r"\bwaive", "On the Motion to Waive", "procedural"),
    (r"sus?pend (the )?rules?,? (and|&)", "On Suspending the Rules and Passing", "passage-suspension"),
    (r"suspend", "On the Motion to Suspend a Rule", "procedural"),
    (r"previous question", "On Ordering the Previous Question", "procedural"),
    (r"reconsider", "On the Motion to Reconsider", "procedural"),
    (r"\brecommit", "On the Motion to Recommit", "recommit"),
    (r"\bto (commit|refer)\b|^commit\b", "On the Motion to Commit or Refer", "procedural"),
    (r"attendance|(sgt|sergeant)\.?[ -]at[ -]arms", "On the Motion for Attendance", "procedural"),
    (r"to instruct", "On the Motion to Instruct Conferees", "procedural"),
    (r"to proceed", "On the Motion to Proceed", "procedural"),
    (r"to discharge", "On the Motion to Discharge", "procedural"),
    (r"to adjourn|committee rise", "On the Motion to Adjourn or Rise", "procedural"),
    (r"journal", "On Approving the Journal", "procedural"),
    (r"consideration of|now consider", "On the Question of Consideration", "procedural"),
    (r"(decision|ruling) of (the )?chair", "On the Decision of the Chair", "procedural"),
    (r"point of order", "On the Point of Order", "procedural"),
    (r"germane", "Whether the Amendment is Germane", "procedural"),
    (
        r"\bconcur(ring|red)?\b|agree(ing|d)? to (the )?(senate|house) a",
        "On Concurring in an Amendment",
        "passage",
    ),
    (r"^on (agreeing to )?(the )?amendment|substitute amendment$", "On the Amendment", "amendment"),
    (r"^on (agreeing to )?(the )?conference report", "On the Conference Report", "passage"),
    (r"resolution of ratification", "On the Resolution of Ratification", "treaty"),
    (r"^on (agreeing to )?(the )?(concurrent )?resolution", "On the Resolution", "passage"),
    (r"^on ((the )?passage|(agreeing to )?the joint resolution)", "On Passage", "passage"),
    (r"^on the nomination", "On the Nomination", "nomination"),
    (
        r"^on (agreeing to|adopti\w+ of|retaining) (article|title|division|section)",
        "On a Part",
        "passage-part",
    ),
    (r"^on (the )?motion", "On the Motion", "procedural"),
)
#: Where the words of a question end and the measure, with its title, begins.
_MEASURE = re.compile(r"\b(S\. ?Amdt\.|[HS]\.? ?(R|((J|Con)\.? ?)?Res)\.? ?\d|S\. ?\d|PN\d)", re.IGNORECASE)
_AGAINST = re.compile(r"\b(not|rejected|failed|fail|defeated|veto sustained)\b", re.IGNORECASE)
_FOR = re.compile(
    r"\b(pass|passed|agreed|adopted|confirmed|sustained|well taken|overridden|guilty|germane)\b",
    re.IGNORECASE,
)
VACATED = re.compile(r"\b(vote|proceedings|roll ?call)\b.{0,40}\bvacated\b|^vacated\b", re.IGNORECASE)


@lru_cache(maxsize=4096)
def classify(wording: str) -> tuple[str | None, Kind]:
    """The form and kind of a question such as "On Motion to Table"."""
    words = _MEASURE.split(wording[:500], maxsplit=1)[0].strip(" (:,")
    for pattern, form, kind in _FORMS:
        if re.search(pattern, words, re.IGNORECASE):
            return form, kind
    return words or None, "unknown"


def result_of(text: str | None) -> Result | None:
    """Whether the question as put was carried. An election, won by a name, is ``other``."""
    if not text:
        return None
    return "failed" if _AGAINST.search(text) else "passed" if _FOR.search(text) else "other"


def stated_threshold(text: str | None) -> Threshold | None:
    return next((threshold for threshold in THRESHOLDS if threshold in (text or "")), None)
