"""What a sitting is made of, while it is being read."""

from dataclasses import dataclass, field

from graphstore.vocabulary import Result
from ingest.uk.questions import Form, form_of
from ingest.uk.transcript import Division


@dataclass(eq=False)
class Proposal:
    """A motion, amendment or new clause."""

    id: str
    business: "Business"
    lines: list[str]
    #: The mover's id, where they rose to move it.
    mover: str | None = None
    #: The mover's name, where Hansard prints it in brackets.
    mover_name: str | None = None
    #: The mover is the member in charge of the business, as Hansard names nobody.
    inferred: bool = False
    #: It was moved on an earlier day.
    resumed: bool = False
    #: It was left to a later day.
    adjourned: bool = False
    #: How many speeches the business had when its words were last printed.
    printed_after: int = 0

    @property
    def text(self) -> str:
        return "\n".join(self.lines)

    @property
    def form(self) -> Form:
        return form_of(" ".join(self.lines[:4]))


@dataclass(eq=False)
class Address:
    """One member's speech, with its pieces joined."""

    id: str
    speaker: str
    order: int
    lines: list[str]


@dataclass(eq=False)
class Business:
    """One item of the day's business: a debate."""

    id: str
    title: str
    #: It stands under the heading "Deferred Divisions".
    deferred: bool = False
    speeches: list[Address] = field(default_factory=list)
    proposals: list[Proposal] = field(default_factory=list)
    #: The proposals still before the House, the latest last.
    open: list[Proposal] = field(default_factory=list)
    #: The member who has the floor.
    floor: Address | None = None
    #: The latest speech of each member since the last division.
    latest: dict[str, Address] = field(default_factory=dict)
    #: The minister or promoter, by id or by name.
    in_charge: tuple[str | None, str | None] | None = None
    #: The member who last wound up a debate.
    wound_up: str | None = None
    #: Every minor heading belongs to it, as those of Budget resolutions do.
    has_parts: bool = False


@dataclass(eq=False)
class Decision:
    """A division with the question that it decided."""

    division: Division
    proposal: Proposal
    order: int
    #: The question as put, if Hansard prints it.
    wording: str
    #: The motion is printed right above the division, so there is no doubt which it is.
    certain: bool
    #: The outcome in words, which counts casting votes, quorums and double majorities.
    result: Result | None = None
