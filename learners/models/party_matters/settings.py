"""The paper's variants and sizes, and the settings that a user may change."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal, NamedTuple

import msgspec

from learners.model import LearnerError
from learners.neural import DEFAULT_ENCODER

WORD_SIZE = 50
MEMBER_SIZE = 25
FILTERS = 400
NGRAM = 4
MOST_WORDS = {"summary": 400, "full": 2000}


class Variant(NamedTuple):
    #: The paper's name for it.
    label: str
    encoder: Literal["mean", "cnn", "svm", "yes"]
    #: The kind of text it reads, if any.
    text: str | None
    #: Whether it sees the sponsors' parties.
    meta: bool


VARIANTS = {
    "guess-yes": Variant("Guess Yes", "yes", None, False),
    "mwe": Variant("MWE", "mean", "summary", False),
    "mwe+ft": Variant("MWE+FT", "mean", "full", False),
    "cnn": Variant("CNN", "cnn", "summary", False),
    "meta-only": Variant("Meta-Only", "mean", None, True),
    "mwe+meta": Variant("MWE+Meta", "mean", "summary", True),
    "mwe+meta+ft": Variant("MWE+Meta+FT", "mean", "full", True),
    "cnn+meta": Variant("CNN+Meta", "cnn", "summary", True),
    "svm": Variant("SVM", "svm", "summary", True),
}

_Count = Annotated[int, msgspec.Meta(ge=1)]


class Settings(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    variant: str = "mwe+meta"
    #: The roll calls to learn from: passage votes alone as in the paper, or every kind.
    learn_from: Literal["passage", "all"] = "all"
    #: "fast" batches whole roll calls, so a bill is encoded once for all its votes. "paper" batches votes.
    schedule: Literal["fast", "paper"] = "fast"
    #: Roll calls in a batch, or votes under the paper's schedule.
    batch: _Count = 16
    learning_rate: Annotated[float, msgspec.Meta(gt=0, le=1)] = 0.01
    #: What the learning rate is multiplied by after each epoch.
    slowing: Annotated[float, msgspec.Meta(gt=0, le=1)] = 0.75
    epochs: _Count = 50
    #: Epochs without a better validation score before the search for the best one ends. 0 runs them all.
    patience: Annotated[int, msgspec.Meta(ge=0)] = 5
    #: A GloVe text file. With none, word vectors come from the token table of ``encoder``.
    glove: str | None = None
    encoder: str = DEFAULT_ENCODER


_PAPER_SCHEDULE = {
    "batch": 50,
    "learning_rate": 0.002,
    "slowing": 1,
    "epochs": 50,
    "patience": 0,
    "learn_from": "passage",
}


def variant_name(typed: str) -> str:
    """The key in ``VARIANTS`` for a name in any letter case, joined by plus signs, hyphens or underscores."""

    def letters(name: str) -> str:
        return "".join(filter(str.isalnum, name.lower()))

    for name in VARIANTS:
        if letters(name) == letters(typed):
            return name
    raise LearnerError(f"unknown variant {typed!r}: choose from {', '.join(VARIANTS)}")


def parse(options: Mapping[str, Any]) -> Settings:
    given = {key.replace("-", "_"): value for key, value in options.items() if value is not None}
    if "variant" in given:
        given["variant"] = variant_name(str(given["variant"]))
    if given.get("preset") == "paper":
        given["schedule"] = given.pop("preset")
    if given.get("schedule") == "paper":
        given = _PAPER_SCHEDULE | given
    try:
        return msgspec.convert(given, Settings, strict=False)
    except msgspec.ValidationError as error:
        names = ", ".join(Settings.__struct_fields__)
        raise LearnerError(f"bad party-matters setting: {error}. The settings are {names}") from error
