"""The closed lists of words that the graph uses."""

from typing import Literal, get_args

Choice = Literal["yes", "no", "present", "absent", "both", "other"]
Result = Literal["passed", "failed", "other"]
Threshold = Literal["1/2", "3/5", "2/3"]
Role = Literal["sponsor", "cosponsor"]
TextKind = Literal["summary", "full"]
Kind = Literal[
    # The categories of unitedstates/congress.
    "passage",
    "passage-suspension",
    "passage-part",
    "amendment",
    "cloture",
    "conviction",
    "leadership",
    "nomination",
    "procedural",
    "quorum",
    "recommit",
    "treaty",
    "veto-override",
    "unknown",
    # Westminster questions that have no US counterpart.
    "second-reading",
    "clause",
    "lords-amendment",
    "statutory-instrument",
    "motion",
]

CHOICES: tuple[Choice, ...] = get_args(Choice)
KINDS: tuple[Kind, ...] = get_args(Kind)
THRESHOLDS: tuple[Threshold, ...] = get_args(Threshold)

#: Questions on the bill itself, even where the source also names an amendment.
PASSAGE_KINDS: tuple[Kind, ...] = ("passage", "passage-suspension")
