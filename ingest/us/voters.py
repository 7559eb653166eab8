"""The members on a roll call: their votes, and who is meant where its title names one of them."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache, partial
from typing import NamedTuple

import msgspec

from graphstore.records import Legislator, Party, Vote
from graphstore.vocabulary import Choice
from ingest.decoding import tidy
from ingest.errors import BadFile, quoted
from ingest.us.ids import Ids
from ingest.us.states import STATES
from ingest.words import slug, vote_choice

#: Words that say no more than the choice does. Any other, such as "Guilty", is kept as ``raw``.
_PLAIN_WORDS = {"yea", "aye", "yes", "nay", "no", "present", "not-voting", "absent"}
_STATE_NAMES = "|".join(sorted(map(slug, STATES), key=len, reverse=True))
_STATE_CODES = {slug(name): code for name, code in STATES.items()}


class Voter(msgspec.Struct, frozen=True, gc=False):
    """A member as a roll call lists them. The field names are those of ``data.json``."""

    id: str | int | None = None
    display_name: str | None = None
    first_name: str | None = None
    last_name: str | None = None
    party: str | None = None
    state: str | None = None


class Ballot(NamedTuple):
    vote: Vote
    member: Legislator
    party: Party | None
    voter: Voter


def ballots(ids: Ids, roll_call: str, by_word: Mapping[str, Sequence[Voter]], election: bool) -> list[Ballot]:
    """One ballot for each member. In an ``election`` a word that is no vote word is a candidate's name."""
    cast: list[Ballot] = []
    for word, voters in by_word.items():
        if voters and not election and vote_choice(word) is None:
            raise BadFile(f"{quoted(word)} is not a vote word, such as Yea, Nay, Present or Not Voting")
        cast.extend(map(partial(_ballot, ids, word), voters))
    members = {ballot.vote.legislator for ballot in cast}
    if len(members) == len(cast) and "" not in members:
        return cast
    return _each_once(_with_stand_in_ids(ids, roll_call, cast))


@lru_cache(maxsize=65_536)
def _ballot(ids: Ids, word: str, voter: Voter) -> Ballot:
    """Cached, since a congress repeats a few thousand ballots a million times."""
    member = ids.member(None if voter.id is None else str(voter.id)) or ""
    party = ids.party(voter.party)
    choice: Choice = vote_choice(word) or "other"
    vote = Vote(
        member, choice, party.id if party else None, None if slug(word) in _PLAIN_WORDS else tidy(word)
    )
    name = f"{voter.first_name or ''} {voter.last_name}" if voter.last_name else voter.display_name
    return Ballot(vote, Legislator(member, tidy(name)), party, voter)


def _with_stand_in_ids(ids: Ids, roll_call: str, cast: list[Ballot]) -> Iterable[Ballot]:
    """Keeps members who have no id apart: by name and state within a congress, else by place on the list."""
    names = [slug(f"{ballot.member.name or ''} {ballot.voter.state or ''}") for ballot in cast]
    counts = Counter(names)
    number = roll_call.rpartition(":")[2]
    chamber_and_congress = re.sub(r"\d+-(\d+).*", r"\1", number)
    for place, (ballot, name) in enumerate(zip(cast, names, strict=True), 1):
        if ballot.vote.legislator:
            yield ballot
            continue
        key = (
            f"{chamber_and_congress}-{name}"
            if ballot.member.name and counts[name] == 1
            else f"{number}-{place}"
        )
        member = Legislator(f"{ids.legislature}:unidentified:{key}", ballot.member.name)
        yield ballot._replace(vote=msgspec.structs.replace(ballot.vote, legislator=member.id), member=member)


def _each_once(cast: Iterable[Ballot]) -> list[Ballot]:
    once: dict[str, Ballot] = {}
    for ballot in cast:
        first = once.setdefault(ballot.vote.legislator, ballot).vote
        if (first.choice, first.raw) != (ballot.vote.choice, ballot.vote.raw):
            raise BadFile(f"{ballot.member.id} is listed twice, with different votes")
    return list(once.values())


def named_member(text: str, cast: Sequence[Ballot]) -> str | None:
    """The one member whom "Second Broun of Georgia" or "Motion to Table Udall (CO)" names, else None."""
    words = f"-{slug(text[:300])}-"
    state = re.search(rf"-of-(?:the-)?({_STATE_NAMES})-", words)
    code = re.search(r"\((?:\w-)?([A-Z]{2})\)|\bof ([A-Z]{2})\b", text)
    where = _STATE_CODES[state[1]] if state else code and (code[1] or code[2])
    if state:
        words = words[: state.start() + 1]
    found = [(ballot, *_names(ballot.voter)) for ballot in cast if _names(ballot.voter)[0] in words]
    # Of several names the first is the author's; "Jackson Lee" must beat both "Jackson" and "Lee".
    found.sort(key=lambda entry: (words.index(entry[1]), -len(entry[1])))
    # A given name may be another member's surname, and the Clerk gives delegates the state XX.
    for states in ([where], ["XX"]) if where else ([],):
        near = [entry for entry in found if not states or (entry[0].voter.state or "").upper() in states]
        if near:
            namesakes = [entry for entry in near if entry[1] == near[0][1]]
            if len(namesakes) > 1:
                namesakes = [entry for entry in namesakes if entry[2] and entry[2] in words]
            return namesakes[0][0].vote.legislator if len(namesakes) == 1 else None
    return None


@lru_cache(maxsize=8192)
def _names(voter: Voter) -> tuple[str, str | None]:
    """Surname and first given name as slugs between hyphens, from "Miller, George" or "Smith (NJ)"."""
    last, _, first = (voter.display_name or "").partition("(")[0].partition(",")
    given = slug(voter.first_name or first).partition("-")[0]
    return f"-{slug(voter.last_name or last)}-", f"-{given}-" if given else None
