"""What a sitting is made of, while it is being read."""

from dataclasses import dataclass, field
from typing import NamedTuple

from graphstore.vocabulary import Result
from ingest.sources.uk.questions import AMENDMENTS, NEW_CLAUSE, TAX, Form, form_of
from ingest.sources.uk.transcript import Division


class Mover(NamedTuple):
    """A member who rose is known by ``id``. One named in brackets is known by ``name``."""

    id: str | None = None
    name: str | None = None
    #: Hansard does not say that they moved it.
    inferred: bool = False


@dataclass(eq=False)
class Proposal:
    """A motion, amendment or new clause."""

    id: str
    business: "Business"
    lines: list[str]
    #: How many speeches the business had when it was proposed.
    after_speeches: int
    mover: Mover | None = None
    #: The heading of a Budget resolution.
    label: str | None = None
    #: It was moved on an earlier day.
    resumed: bool = False
    #: It was left to the end of this day.
    postponed: bool = False
    #: It was left to a later day.
    adjourned: bool = False

    @property
    def text(self) -> str:
        return "\n".join(self.lines)

    @property
    def form(self) -> Form:
        return TAX if self.label else form_of(" ".join(self.lines[:4]))

    @property
    def is_debated(self) -> bool:
        """Whether anyone has begun a speech since it was proposed."""
        return len(self.business.speeches) > self.after_speeches


@dataclass(eq=False)
class Address:
    """One member's speech, with its pieces joined."""

    id: str
    speaker: str
    order: int
    lines: list[str]
    #: The member had the floor, so this is no mere intervention.
    has_floor: bool = False
    #: How much had been said in the debate when its latest piece ended.
    paused_at: int = 0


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
    #: Characters spoken so far.
    spoken: int = 0
    #: The speech in progress.
    floor: Address | None = None
    #: The latest speech of each member since the last division.
    latest: dict[str, Address] = field(default_factory=dict)
    #: The minister or promoter, where the proceedings show who that is.
    in_charge: Mover | None = None
    #: The member whose amendment the chair said was selected.
    selected: str | None = None

    def member_in_charge(self) -> Mover | None:
        """``in_charge``, or else whoever wound up: the last to have the floor, bar movers of amendments."""
        if self.in_charge:
            return self.in_charge._replace(inferred=True)
        amending = {
            one.mover.id for one in self.proposals if one.mover and one.form in (*AMENDMENTS, NEW_CLAUSE)
        }
        for speech in reversed(self.speeches):
            if speech.has_floor and speech.speaker not in amending:
                return Mover(speech.speaker, inferred=True)
        return None


@dataclass(eq=False)
class Decision:
    """A division with the question that it decided."""

    proposal: Proposal
    order: int
    #: The question as put, if Hansard prints it apart from the motion.
    wording: str
    #: The motion is printed right above the division, so there is no doubt which it is.
    certain: bool
    #: None until its list of names is read, which Hansard may print at the end of the day.
    division: Division | None = None
    #: The Ayes and Noes, where they are printed before the list.
    figures: tuple[int, ...] = ()
    #: The outcome in words, which allows for casting votes, quorums and double majorities.
    result: Result | None = None
