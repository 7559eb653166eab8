"""What readers hand to the store.

A record is one file's claim about one thing. The store keeps every claim and builds each node from all the
claims on its id: for each field, the highest-ranked document that states it wins. ``None`` and an empty tuple
mean "this file does not say", so a reader may send a record that holds nothing but an id and one link.

Ids are complete (``us:hr45-113``). Wherever a record points to a legislator it may use an alias
(``us:lis:S289``, ``us:thomas:00136``, ``us:icpsr:29701``, ``uk:member:1234``). Whatever a record points to is
created as a placeholder until some file describes it.
"""

import datetime as dt

from msgspec import Struct

from graphstore.vocabulary import Choice, Kind, Result, Role, TextKind, Threshold


class Membership(Struct, frozen=True, array_like=True):
    """Days in a party, both ends included. No ``end`` means still so."""

    party: str
    start: dt.date
    end: dt.date | None = None


class Term(Struct, frozen=True, array_like=True):
    """Days in a chamber, both ends included."""

    chamber: str
    start: dt.date
    end: dt.date | None = None
    area: str | None = None


class Sponsorship(Struct, frozen=True, array_like=True):
    """One unbroken spell as sponsor or cosponsor. ``inferred`` marks one worked out from a name."""

    legislator: str
    role: Role
    start: dt.date | None = None
    end: dt.date | None = None
    inferred: bool = False


class Vote(Struct, frozen=True, array_like=True, gc=False, cache_hash=True):
    """One member's vote. With no ``party``, the store takes the member's party on the day."""

    legislator: str
    choice: Choice
    party: str | None = None
    raw: str | None = None
    teller: bool = False
    proxy: str | None = None


class Entity(Struct, frozen=True, omit_defaults=True, tag=True, cache_hash=True):
    """Base of all records. The class name is the node's label; the id's prefix is its legislature."""

    id: str


class Party(Entity, frozen=True):
    name: str | None = None


class Chamber(Entity, frozen=True):
    name: str | None = None


class Session(Entity, frozen=True):
    number: int | None = None
    start: dt.date | None = None
    end: dt.date | None = None


class Legislator(Entity, frozen=True):
    """``id`` is the canonical id. Aliases from all claims add up, as do those of tables split over files.

    A source with no dates gives no ``terms`` or ``memberships``.
    """

    name: str | None = None
    aliases: tuple[str, ...] = ()
    terms: tuple[Term, ...] = ()
    memberships: tuple[Membership, ...] = ()
    #: The party of votes that name none, on days that no membership covers.
    party: str | None = None


class Bill(Entity, frozen=True):
    title: str | None = None
    introduced: dt.date | None = None
    chamber: str | None = None
    sponsors: tuple[Sponsorship, ...] = ()
    subjects: tuple[str, ...] = ()


class Text(Entity, frozen=True):
    """A dated summary or version of a bill. Sources that hold the same text must give it the same id."""

    bill: str
    kind: TextKind
    text: str
    date: dt.date | None = None
    version: str | None = None


class Amendment(Entity, frozen=True):
    """There is no field for ``description``: it is written after the vote and gives the result away."""

    bill: str | None = None
    purpose: str | None = None
    introduced: dt.date | None = None
    sponsors: tuple[Sponsorship, ...] = ()


class Motion(Entity, frozen=True):
    """``text`` is the question as moved or put, never its outcome."""

    text: str | None = None
    date: dt.date | None = None
    mover: str | None = None
    kind: Kind | None = None
    debate: str | None = None
    #: A key that a roll call of a later day can name in ``resumes``.
    subject: str | None = None
    #: The chamber has dealt with it, with or without a roll call.
    closed: bool | None = None
    #: Nobody moved it aloud, and ``mover`` is the member in charge of the business.
    inferred: bool | None = None


class Debate(Entity, frozen=True):
    title: str | None = None
    date: dt.date | None = None
    chamber: str | None = None


class Speech(Entity, frozen=True):
    """``order`` counts through the chamber's day, in one sequence with its roll calls."""

    legislator: str
    debate: str
    date: dt.date
    order: int
    text: str


class RollCall(Entity, frozen=True):
    """A recorded vote. It enters the graph once some claim gives its ``date`` and ``chamber``.

    It is ON its ``motion``, else its ``amendment`` (unless it is a passage vote), else its ``bill``. An
    amendment vote with a ``mover`` and no ``amendment`` gets an inferred amendment of its own. Of the motions
    that claims name, the most trusted one that has a date counts.
    """

    #: Other ids under which files make claims on it.
    aliases: tuple[str, ...] = ()
    date: dt.date | None = None
    chamber: str | None = None
    session: str | None = None
    number: int | None = None
    order: int | None = None
    #: What was asked, in the source's words. It never holds the outcome.
    question: str | None = None
    #: The form of the question with no measure in it, such as "On Motion to Table".
    form: str | None = None
    kind: Kind | None = None
    threshold: Threshold | None = None
    #: Used, and marked inferred, only while no claim states ``threshold``.
    inferred_threshold: Threshold | None = None
    result: Result | None = None
    bill: str | None = None
    amendment: str | None = None
    motion: str | None = None
    debate: str | None = None
    #: The latest motion of an earlier day with this ``subject``, if any, takes the place of ``motion``. Its
    #: debate takes the place of one that is only hinted.
    resumes: str | None = None
    #: Who put this question, where the roll call itself names them.
    mover: str | None = None
    #: One for each member at most.
    votes: tuple[Vote, ...] = ()
    #: ``votes`` lists everyone who sat, absent members too.
    lists_absent: bool | None = None
    #: ``votes`` lists only some of those who voted.
    partial: bool | None = None
    #: How a presiding officer who is not a member broke a tie.
    tie_break: Choice | None = None


Record = (
    Party | Chamber | Session | Legislator | Bill | Text | Amendment | Motion | Debate | Speech | RollCall
)


#: The ``revision`` of a file that has none of its own, where the one loaded last should win a disagreement.
LOAD_ORDER = "load-order"


class Document(Struct, frozen=True, kw_only=True):
    """All that one file says. A later document with the same ``key`` replaces it whole."""

    #: Where it came from: a path, with ``!member`` added inside an archive.
    file: str
    format: str
    #: What the file is a copy of, such as ``uk:hansard:2025-03-26``. The path, where it has no such identity.
    key: str
    #: Sorts the copies of one ``key``: an earlier revision never replaces a later one.
    revision: str = ""
    #: Where documents disagree the higher rank wins, then the later revision.
    rank: int
    #: One for each label and id at most.
    records: tuple[Record, ...]
    #: Claims that yield to any document's ``records``, such as a voter's name as a roll call spells it.
    #: A hint makes no node: it describes one that something points to.
    hints: tuple[Record, ...] = ()
    warnings: tuple[str, ...] = ()
