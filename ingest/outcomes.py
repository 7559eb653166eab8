"""What comes of reading a file."""

import msgspec

from graphstore.records import Document


class Rejected(msgspec.Struct, frozen=True):
    """A bad file. Nothing in it was loaded."""

    file: str
    cause: str


class Skipped(msgspec.Struct, frozen=True):
    """A file that holds nothing to load."""

    file: str
    reason: str


Outcome = Document | Rejected | Skipped
