"""A node that typed text may mean."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Match:
    id: str
    label: str
    legislature: str
    #: A name or title that tells it from the other candidates.
    name: str
