"""The fictional Commons, as mySociety would publish it: Popolo `people.json` and a Hansard file a day."""

import datetime as dt
from collections import defaultdict
from pathlib import Path
from random import Random
from typing import Any
from xml.etree.ElementTree import Element, ElementTree, SubElement, indent

from whipgraph.demo import words
from whipgraph.demo.world import (
    LEGISLATURE,
    PARTIES,
    Chamber,
    Member,
    Proposal,
    Size,
    Tally,
    elect,
    write_json,
)

_PREFIX = "uk.org.publicwhip"
#: How often an opinion in a speech matches the speaker's vote.
_CANDOUR = 0.85


def write_commons(folder: Path, size: Size, rng: Random) -> Tally:
    tally = Tally()
    if not size.debates:
        return tally
    members, chambers = elect(size, rng, first_number=900_001)
    write_json(folder / "people.json", _popolo(members, size))
    for chamber in chambers:
        divisions_by_day = defaultdict(list)
        for number in range(1, size.debates + 1):
            divisions_by_day[chamber.session.day(number / size.debates)].append(number)
        for day, numbers in divisions_by_day.items():
            sitting = _Sitting(day, chamber, size.speakers)
            for number in numbers:
                tally.add(*sitting.debate_and_divide(number))
            sitting.write(folder)
    sitting = _Sitting(day + dt.timedelta(days=7), chamber, size.speakers)
    tally.pending.append(sitting.debate_and_adjourn())
    sitting.write(folder)
    return tally


def _person(member: Member) -> str:
    return f"{_PREFIX}/person/{member.number}"


def _popolo(members: list[Member], size: Size) -> dict[str, Any]:
    parties = [{"id": party.lower(), "name": party, "classification": "party"} for party in PARTIES]
    spells = [(member, session, party) for member in members for session, party in member.parties.items()]
    return {
        "persons": [
            {
                "id": _person(member),
                "other_names": [
                    {"given_name": member.given_name, "family_name": member.family_name, "note": "Main"}
                ],
            }
            for member in members
        ],
        "organizations": [{"id": "house-of-commons", "name": "House of Commons"}, *parties],
        "posts": [
            {
                "id": f"{_PREFIX}/cons/{seat}",
                "organization_id": "house-of-commons",
                "role": "Member of Parliament",
                "area": {"name": f"Island {seat}"},
            }
            for seat in range(1, size.members + 1)
        ],
        "memberships": [
            {
                "id": f"{_PREFIX}/member/{number}",
                "person_id": _person(member),
                "post_id": f"{_PREFIX}/cons/{member.seat}",
                "on_behalf_of_id": party.lower(),
                "start_date": session.start,
                "end_date": session.end,
            }
            for number, (member, session, party) in enumerate(spells, start=900_001)
        ],
    }


class _Sitting:
    """One day's Hansard."""

    def __init__(self, day: dt.date, chamber: Chamber, speakers: int) -> None:
        self.day = day
        self.chamber = chamber
        self.speakers = speakers
        self.root = Element("publicwhip", scraperversion="a", latest="yes")

    def debate_and_divide(self, number: int) -> tuple[int, int]:
        """Returns the numbers of ayes and noes."""
        motion = self.chamber.propose(appeal=0.1)
        sides = self.chamber.vote(motion)
        self._move(motion)
        self._discuss(motion, sides)
        self._narrate("Question put.")
        ayes, noes = len(sides[True]), len(sides[False])
        division = self._add("division", nospeaker="true", divdate=str(self.day), divnumber=str(number))
        SubElement(division, "divisioncount", ayes=str(ayes), noes=str(noes))
        for word, side in (("aye", True), ("no", False)):
            lobby = SubElement(division, "mplist", vote=word)
            for member in sides[side]:
                SubElement(lobby, "mpname", person_id=_person(member), vote=word).text = member.name
        outcome = "agreed to" if ayes > noes else "negatived"
        self._narrate(f"The House divided: Ayes {ayes}, Noes {noes}.", f"Question accordingly {outcome}.")
        return ayes, noes

    def debate_and_adjourn(self) -> str:
        """Returns the id of the motion, which is left undecided."""
        motion = self.chamber.propose(appeal=0.1)
        self._move(motion)
        motion_id = f"{LEGISLATURE}:{self.day}.{len(self.root)}.0"
        self._discuss(motion, self.chamber.vote(motion))
        return motion_id

    def write(self, folder: Path) -> None:
        indent(self.root)
        ElementTree(self.root).write(folder / f"debates{self.day}a.xml", encoding="utf-8")

    def _move(self, motion: Proposal) -> None:
        self._add("major-heading", nospeaker="true").text = motion.topic.title()
        speech = self._speech(motion.author)
        SubElement(speech, "p").text = "I beg to move,"
        text = f"That this House resolves to {motion.aim}."
        SubElement(speech, "p", {"class": "indent"}, pwmotiontext="yes").text = text
        SubElement(speech, "p").text = self.chamber.rng.choice(words.ASIDES).format(topic=motion.topic)

    def _discuss(self, motion: Proposal, sides: dict[bool | None, list[Member]]) -> None:
        rng = self.chamber.rng
        voters = [
            (member, aye) for aye in (True, False) for member in sides[aye] if member is not motion.author
        ]
        for member, aye in rng.sample(voters, min(self.speakers, len(voters))):
            opinions = [rng.choice(words.OPINIONS[aye == (rng.random() < _CANDOUR)]) for _ in range(2)]
            sentences = [*rng.sample(words.ASIDES, 2), *dict.fromkeys(opinions)]
            SubElement(self._speech(member), "p").text = " ".join(sentences).format(topic=motion.topic)

    def _speech(self, member: Member) -> Element:
        return self._add("speech", speakername=member.name, person_id=_person(member), type="Start Speech")

    def _narrate(self, *paragraphs: str) -> None:
        speech = self._add("speech", nospeaker="true")
        for paragraph in paragraphs:
            SubElement(speech, "p").text = paragraph

    def _add(self, tag: str, **attributes: str) -> Element:
        column = str(len(self.root) + 1)
        return SubElement(
            self.root, tag, attributes, id=f"{_PREFIX}/debate/{self.day}a.{column}.0", colnum=column
        )
