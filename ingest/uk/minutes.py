"""The clerks' own lines, such as "Question put", which Hansard prints within and between speeches."""

import re
from dataclasses import dataclass
from enum import Enum

from ingest.uk.transcript import Contribution, Paragraph


class Event(Enum):
    """What a line records, with the pattern that it starts with. The first that fits counts."""

    MOTION = r"Motion made\b"
    AMENDMENT = (
        r"(?:An? (?:reasoned )?a|(?:Government |Manuscript )?[Aa])mendments? (?:\(\w+\)[ ,](?:and |to | )?){0,9}"
        r"(?:was )?proposed(?:[:,—-]| to (?:new |Lords |motion |the )| in lieu )"
    )
    CLOSURE = r"(?:rose in \w+ place and )?claimed to move"
    BROUGHT_UP = r"Brought up(?:[,.]| and|$)"
    PUT = (
        r"(?:(?:Main|Original) Question(?:, as amended,)?|Question) (?:accordingly )?put\b"
        r"|.{0,150}\bput(?: forthwith)? the Question already proposed"
    )
    RESUMED = r"(?:Main |Original )?Question again proposed|Resumption of adjourned debate|(?:Debate|Proceedings) resumed"
    PROPOSED = r"Question proposed\b"
    DECIDED = r"Question (?:accordingly )?(?:agreed to|negatived)"
    UNDECIDED = r".{0,200}\b[Qq]uestion was not decided|.{0,200}\bDivision (?:was )?(?:called )?off\b.{0,80}$"
    DROPPED = (
        r"(?:Amendment|Clause|Motion|Motion and [Cc]lause|Schedule)s?,? by leave,? withdrawn|Motion lapsed"
        r"|.{0,60}motion .{0,40}lapsed.{0,40}$|Amendment(?: \(?\w+\)?)? (?:agreed to|negatived)\.?$|Bill to be read a"
    )
    ADJOURNED = (
        r".{0,150}\bDivision was deferred\b.{0,80}$|Question deferred|Debate to be resumed"
        r"|(?:Ordered, That the debate be (?:now adjourned|resumed))|The debate stood adjourned"
    )
    MADE = r"(?:Government a|A)mendments? (?:made[:,]|.{0,40}\bmade (?:in lieu|to Lords))"
    RESOLVED = r"(?:Resolved|Ordered),"
    RESOLUTIONS = (
        r"(?:The|M\w+\.?) .{0,40}\bput forthwith the Questions necessary to dispose of the .{0,30}[Mm]otions"
    )
    RISEN = r"House adjourned"
    OTHER = (
        r"The (?:House|Committee) (?:having )?(?:divided|proceeded to a)|Ayes \d+, Noes|Division No\b|A Division was"
        r"|(?:The|M\w+\.?) .{0,40}\bput forthwith the Question|(?:Debate|Proceedings) interrupted"
        r"|.{0,200}\b(?:was|were) interrupted \((?:Programme )?Order|Bill (?:accordingly )?read (?:a|the) "
        r"|(?:Lords amendment|Clause|Schedule|New clause)s? [^.]{0,200}(?:agreed to|ordered to stand part of the Bill|added to the Bill)\.$"
    )


#: No line that the patterns must read to its end is longer than this.
_LINE = 400
_EVENT = re.compile("|".join(f"(?P<{event.name}>{event.value})" for event in Event))
#: Nearly all paragraphs are speech. This rules them out faster than the patterns do.
_CLUE = re.compile(
    r"^(?:Motion|Am|An? |Gov|Manu|rose|claim|Brou|Main|Orig|Ques|Res|Deba|Proc|Clau|Sched|Bill|Ord|Hou|Ayes|Div|Lords|New c)"
    r"|put |ivision|divided|interrupted|lapsed|decided|adjourned"
)
_RUN_ON = re.compile(r"(?:(?<=\))|(?<=agreed to\.)|(?<=negatived\.)) ?(?=Question put|Brought up|Resolved,)")
_MOVER = re.compile(r" ?[—–-] ?\( ?([^()]{3,80}?)(?:, on behalf of[^()]*)?[ .]*\)\.? ?(?:\d\d?\.\d+ [ap]m)?$")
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
        found = _WORDING.search(self.text)
        return found[0] if found else ""


def split(contribution: Contribution) -> tuple[list[Paragraph], list[Minute]]:
    """What was said, and the clerks' lines that follow it."""
    paragraphs = contribution.paragraphs
    said = 0
    if contribution.name or contribution.speaker:
        said = next((n for n, paragraph in enumerate(paragraphs) if _event(paragraph.text)), len(paragraphs))
    lines: list[str] = []
    for paragraph in paragraphs[said:]:
        if (
            lines
            and lines[-1].endswith((",", ":"))
            and paragraph.text.startswith("That")
            and _event(lines[-1])
        ):
            lines[-1] += f" {paragraph.text}"
        else:
            lines += _RUN_ON.split(paragraph.text)
    return paragraphs[:said], [_minute(line) for line in lines]


def _minute(line: str) -> Minute:
    named = _MOVER.search(line, max(0, len(line) - _LINE))
    return Minute(_event(line), line[: named.start()] if named else line, named[1] if named else None)


def _event(text: str) -> Event | None:
    found = _CLUE.search(text, 0, 200) and _EVENT.match(text[:_LINE] + "\n\n" if len(text) > _LINE else text)
    return Event[found.lastgroup] if found and found.lastgroup else None
