"""The clerks' own lines, such as "Question put", which Hansard prints within and between speeches."""

import re
from dataclasses import dataclass
from enum import Enum

from graphstore.vocabulary import Result
from ingest.sources.uk.transcript import Contribution, Paragraph


class Event(Enum):
    """What a line records, with the pattern that it starts with. The first that fits counts."""

    MOTION = r"Motion made\b"
    AMENDMENT = (
        r"(?:An? (?:reasoned )?a|(?:Government |Manuscript )?[Aa])mendments? "
        r"(?:\(\w+\)[ ,](?:and |to | )?){0,9}(?:was )?"
        r"proposed(?:[:,—-]| to (?:new |Lords |motion |the )| in lieu )"
    )
    CLOSURE = r"(?:rose in \w+ place and )?claimed to move"
    BROUGHT_UP = r"Brought up(?:[,.]| and|$)"
    PUT = (
        r"(?:(?:Main|Original) [Qq]uestion(?:, as amended,)?|Question) (?:accordingly )?put\b"
        r"|.{0,150}\bput(?: forthwith)? the Question already proposed"
    )
    RESUMED = (
        r"(?:Main |Original )?Question again proposed|Resumption of adjourned debate"
        r"|(?:Debate|Proceedings) resumed"
    )
    PROPOSED = r"Question proposed\b"
    DECIDED = r"Question (?:accordingly )?(?:agreed to|negatived)"
    UNDECIDED = r".{0,200}\bdeclared that the [Qq]uestion was not decided"
    DROPPED = (
        r"(?:Amendment|Clause|Motion|Motion and [Cc]lause|Schedule)s?,? by leave,? withdrawn"
        r"|(?:.{0,60} m|M)otion (?:for the Adjournment of the House )?lapsed|Bill to be read a"
        r"|Amendment(?: \(?\w+\)?)? (?:agreed to|negatived)\.?$"
    )
    POSTPONED = r"Question deferred"
    ADJOURNED = (
        r".{0,150}\bchallenged, the Division was deferred|Debate to be resumed"
        r"|Ordered, That the debate be (?:now adjourned|resumed)|The debate stood adjourned"
    )
    RISEN = r"House adjourned|Resolved, That this House do now adjourn"
    MADE = r"(?:Government a|A)mendments? (?:made[:,]|.{0,40}\bmade (?:in lieu|to Lords))"
    RESOLVED = r"(?:Resolved|Ordered),"
    RESOLUTIONS = r".{0,50}\bput forthwith the Questions necessary to dispose of the .{0,30}[Mm]otions"
    DIVIDED = r"The (?:House|Committee) (?:having )?divided[:.]|Ayes \d+, Noes"
    OTHER = (
        r"The (?:House|Committee) proceeded to a|Division No\b"
        r"|A Division was called|.{0,150}\b(?:Speaker|Chair|Chairman) (?:then )?put (?:forthwith )?the "
        r"|The .{0,20}Speaker interrupted the business"
        r"|(?:Debate|Proceedings) interrupted|.{0,200}\b(?:was|were) interrupted \((?:Programme )?Order"
        r"|Bill (?:accordingly )?read (?:a|the) |(?:Lords amendment|Clause|Schedule|New clause)s? "
        r"[^.]{0,200}(?:agreed to|ordered to stand part of the Bill|[Tt]ime, and added to the Bill)\.$"
    )


#: The patterns need no more of a line than this.
_LINE = 400
_EVENT = re.compile("|".join(f"(?P<{event.name}>{event.value})" for event in Event))
#: Nearly all paragraphs are speech. These rule them out faster than the patterns do.
_FIRST_WORD = re.compile(
    r"Motion|Am|An? |Gov|Manu|rose|claim|Brou|Main|Orig|Ques|Res|Deba|Proc|Clau|Sched|Bill|Ord|Hou|Ayes|Div"
    r"|Lords|New c|The (?:House|Committee|debate)"
)
_CLUES = ("uestion", "interrupted", "lapsed", "challenged")
#: Events whose line holds a question, and may be broken over several paragraphs.
_WORDED = (Event.MOTION, Event.PUT, Event.PROPOSED, Event.RESUMED, Event.RESOLVED)
_RUN_ON = re.compile(r"(?<=[).]) ?(?=Question (?:put|agreed to)|Brought up|Resolved,|House adjourned)")
_MOVER = re.compile(r" ?[—–-] ?\( ?([^()]{3,80}?)(?:, on behalf of[^()]*)?[ .]*\)\.? ?(?:[\d.]+ [ap]m)?$")
_WORDING = re.compile(r"\b[Tt]hat\b.*|(?<=, )[Tt]he .*|(?<=,)The .*")


@dataclass(frozen=True)
class Minute:
    event: Event | None
    #: The line, less the mover's name.
    text: str
    #: The name in brackets that closes the words of a motion.
    mover: str | None

    @property
    def wording(self) -> str:
        """The question in a line such as "Question put, That the clause stand part"."""
        found = _WORDING.search(self.text, max(0, self.text.find("uestion", 0, _LINE)))
        return found[0] if found else ""

    @property
    def figures(self) -> tuple[int, ...]:
        """The Ayes and Noes in "The House divided: Ayes 300, Noes 200"."""
        return tuple(map(int, re.findall(r"\d{1,4}", self.text[:100])))

    @property
    def result(self) -> Result:
        """The outcome declared. A closure with too few Ayes fails. With no quorum, nothing is decided."""
        if self.event == Event.UNDECIDED:
            return "failed" if "in the affirmative" in self.text else "other"
        return "passed" if "agreed to" in self.text[:100] else "failed"


def split(contribution: Contribution) -> tuple[list[Paragraph], list[Minute]]:
    """What was said, and the clerks' lines that follow it."""
    paragraphs = contribution.paragraphs
    said = 0
    if contribution.name or contribution.speaker:
        said = next((n for n, one in enumerate(paragraphs) if event_of(one.text)), len(paragraphs))
    return paragraphs[:said], minutes([paragraph.text for paragraph in paragraphs[said:]])


def minutes(paragraphs: list[str]) -> list[Minute]:
    """Reads the clerks' text, mending lines that are broken in two or run together."""
    read: list[Minute] = []
    for line in (line for paragraph in paragraphs for line in _RUN_ON.split(paragraph)):
        last = read[-1] if read else None
        is_cut = (
            last and last.event in _WORDED and not (last.mover or last.text.endswith((".", "—", "-", "”")))
        )
        if last and is_cut and len(last.text) < _LINE and not event_of(line):
            line = f"{read.pop().text} {line}"
        named = _MOVER.search(line, max(0, len(line) - _LINE))
        read.append(Minute(event_of(line), line[: named.start()] if named else line, named and named[1]))
    return read


def event_of(text: str) -> Event | None:
    start = text[:_LINE]
    found = (_FIRST_WORD.match(start) or any(clue in start for clue in _CLUES)) and _EVENT.match(start)
    return Event[found.lastgroup] if found and found.lastgroup else None
