"""Follows a day's proceedings in order, to find its debates and the question that each division decided.

The House has a stack of questions before it: a motion, an amendment to it, a closure. Each is pushed when it
is moved and taken off when it is decided or withdrawn. Neither votes nor tellers are ever consulted.
"""

import re
from collections.abc import Sequence
from difflib import SequenceMatcher

from ingest.uk import questions
from ingest.uk.business import Business, Decision, Proposal
from ingest.uk.minutes import Event, Minute, split
from ingest.uk.questions import form_of
from ingest.uk.speeches import add_piece, chair_contributions, end_speeches
from ingest.uk.transcript import Contribution, Division, Heading, Item, Paragraph

_PART_OF_BILL = re.compile(
    r"(?i)\W*((before |after |new )?(clause|schedule)s?\b|(long )?title\W*$|preamble|third reading|.* in the chair\W*$"
    r"|\w+ (allocated|allotted) day|\w+ day\W*$)"
)
_MOVES = re.compile(r"^(?:(?!I beg).){0,200}\bI (?:now |therefore |formally )?beg to move\b[,:]? ?(.*)")
_MOTION_OPENING = re.compile(r"(?i)that\b|((an|as an|the|a|manuscript|government) ){0,2}amendments?\b")
_CALLS_MINISTER = re.compile(r"\bcall(ing)? the (Minister|Secretary of State)\b|^(The )?Minister\.$")
_MINISTERIAL = (questions.SECOND_READING, questions.THIRD_READING, questions.LORDS_DISAGREE)
_NOBODY_MOVES = (*_MINISTERIAL, questions.STAND_PART, questions.LORDS_AGREE)


class Sitting:
    def __init__(self, items: Sequence[Item]) -> None:
        self.decisions: list[Decision] = []
        self._business = Business(items[0].id, "")
        self.agenda = [self._business]
        self._section = self._business
        self._item = items[0].id
        self._ids: dict[str, int] = {}
        #: The proposal whose words are being printed, and the one whose explanatory note may follow.
        self._draft: Proposal | None = None
        self._explained: Proposal | None = None
        #: The lines since the last event and the name in them. A new clause is printed before "Brought up".
        self._printed: list[str] = []
        self._printed_name: str | None = None
        #: Whether those lines report something already agreed to.
        self._reporting: Event | None = None
        #: The question just put, with its wording.
        self._put: tuple[Proposal, str] | None = None
        #: The division whose outcome is still to be read.
        self._counted: Decision | None = None
        self._minister_called = False
        chair = chair_contributions(items)
        for order, item in enumerate(items, 1):
            self._item = item.id
            if isinstance(item, Heading):
                self._heading(item)
            elif isinstance(item, Division):
                self._division(item, order)
            else:
                self._contribution(item, order, item.id in chair)
        for business in self.agenda:
            for proposal in business.open:
                _infer_mover(proposal)

    def _heading(self, heading: Heading) -> None:
        current = self._business
        if not heading.text:
            return
        if self._draft and not heading.major:
            self._draft.lines.append(heading.text)
            return
        self._end_text()
        self._printed = [heading.text]
        is_part = _PART_OF_BILL.match(heading.text[:200]) or not heading.major and current.has_parts
        if is_part and current.title:
            return
        if current.open and current.open[-1].resumed and not current.speeches:
            current.title += f": {heading.text}"  # The theme of one day of a longer debate.
            return
        self._put = None
        deferred = "deferred division" in heading.text.lower() if heading.major else self._section.deferred
        title = heading.text
        if not heading.major and self._section.title and not self._section.speeches:
            title = f"{self._section.title}: {title}"
        self._business = Business(heading.id, title, deferred)
        self.agenda.append(self._business)
        if heading.major:
            self._section = self._business

    def _contribution(self, item: Contribution, order: int, from_chair: bool) -> None:
        said, minutes = split(item)
        if said and from_chair:
            self._minister_called = bool(_CALLS_MINISTER.search(said[-1].text[-100:]))
        elif item.speaker and not all(paragraph.italic for paragraph in said):
            self._speech(item, said, order)
        for minute in minutes:
            if minute.event:
                self._event(minute, item.speaker)
            else:
                self._text(minute)

    def _speech(self, item: Contribution, said: list[Paragraph], order: int) -> None:
        self._end_text()
        moved = _moved(said)
        if not moved and self._business.proposals and not self._business.open and not self._business.speeches:
            self._return_to(self._interrupted())  # The heading was for a business motion put in mid-debate.
        business = self._business
        if moved:
            end_speeches(business)
            self._move(moved, item.speaker)
        if self._minister_called or re.match(r"The .*(Minister|Secretary)", item.office):
            business.in_charge = business.in_charge or (item.speaker, None)
        self._minister_called = False
        add_piece(business, item, said, order)

    def _move(self, lines: list[str], speaker: str | None) -> None:
        business = self._business
        form = form_of(" ".join(lines[:4]))
        last = business.open[-1] if business.open else None
        if last and last.form == form and last.printed_after == len(business.speeches) and not last.mover:
            # Hansard printed it, a new clause as a rule, before the member rose to move it.
            last.id, last.mover = self._new_id(), speaker
        else:
            self._propose(lines).mover = speaker
        self._put = None
        if form in _MINISTERIAL:
            business.in_charge = speaker, None

    def _event(self, minute: Minute, speaker: str | None) -> None:
        business, printed, name = self._business, self._printed, self._printed_name
        self._end_text()
        match minute.event:
            case Event.MOTION | Event.PROPOSED if minute.wording:
                proposal = self._print([minute.wording], minute)
                if "Question put" in minute.text[:40]:
                    self._put = proposal, ""
            case Event.AMENDMENT:
                self._print([re.sub(r"^A \w+ amendment was", "Amendment", minute.text)], minute)
            case Event.CLOSURE:
                self._propose([f"{questions.CLOSURE.name}."]).mover = speaker
            case Event.BROUGHT_UP if "added to" in minute.text:
                business.in_charge = (None, name) if name else business.in_charge
            case Event.BROUGHT_UP:
                headed = bool(printed) and form_of(printed[0]) == questions.NEW_CLAUSE
                self._propose(printed if headed else ["New clause", *printed]).mover_name = name
            case Event.PUT:
                self._put_question(minute)
            case Event.RESUMED:
                self._resume(minute)
            case Event.DECIDED | Event.UNDECIDED | Event.DROPPED | Event.ADJOURNED:
                self._dispose(minute)
            case Event.MADE | Event.RESOLVED:
                self._reporting = minute.event
                self._text(minute)
            case Event.RESOLUTIONS:
                business.has_parts = True
            case Event.RISEN:
                for earlier in self.agenda:
                    earlier.open.clear()

    def _text(self, minute: Minute) -> None:
        """Takes a line that records no event: the words of a motion, or something of no account."""
        if self._reporting:
            if minute.mover and self._reporting == Event.MADE:
                self._business.in_charge = None, minute.mover
        elif self._draft and (self._draft.lines or minute.text.startswith("That")):
            self._draft.lines.append(minute.text)
            self._sign(self._draft, minute)
        elif self._explained and minute.text.startswith(("This ", "These ")):
            self._explained.lines.append(minute.text)
        elif re.match(r"That\b", minute.text) and len(self._printed) < 3:
            self._print([minute.text], minute).resumed = self._business.deferred and not minute.mover
        else:
            self._printed.append(minute.text)
            self._printed_name = minute.mover or self._printed_name

    def _propose(self, lines: list[str]) -> Proposal:
        business = self._business
        proposal = Proposal(self._new_id(), business, lines, printed_after=len(business.speeches))
        business.proposals.append(proposal)
        business.open.append(proposal)
        self._put = None
        return proposal

    def _print(self, lines: list[str], minute: Minute) -> Proposal:
        self._draft = proposal = self._propose(lines)
        self._sign(proposal, minute)
        return proposal

    def _sign(self, proposal: Proposal, minute: Minute) -> None:
        if minute.mover:
            proposal.mover_name = minute.mover
            self._draft, self._explained = None, proposal
            if proposal.form in _MINISTERIAL:
                self._business.in_charge = None, minute.mover

    def _end_text(self) -> None:
        self._draft = self._explained = self._printed_name = self._reporting = None
        self._printed = []

    def _new_id(self) -> str:
        """The id of the speech that holds a motion, numbered on where one speech holds several."""
        count = self._ids[self._item] = self._ids.get(self._item, 0) + 1
        return self._item if count == 1 else f"{self._item}.{count}"

    def _put_question(self, minute: Minute) -> None:
        if (
            not self._business.open
            and not self._business.speeches
            and self._business.proposals
            and not minute.wording
        ):
            self._return_to(self._interrupted())
        business, wording = self._business, minute.wording
        proposal = _meant(business.open, wording, main=minute.text.startswith(("Main", "Original")))
        if proposal is None and wording:
            proposal, wording = self._print([wording], minute), ""
        elif proposal is None and "as amended" in minute.text and business.proposals:
            # The original words were left out, so what is put now is the amendment's.
            amendment = business.proposals[-1]
            proposal = self._propose(["Main Question, as amended.", *amendment.lines])
            proposal.mover, proposal.mover_name = amendment.mover, amendment.mover_name
        self._put = (proposal, wording) if proposal else None
        self._counted = None
        if re.search(r"\band (agreed to|negatived)", minute.text[:100]):
            self._dispose(minute)

    def _resume(self, minute: Minute) -> None:
        earlier = self._interrupted()
        if self._business.open:
            return
        if (
            earlier
            and (not minute.wording or _meant(earlier.open, minute.wording))
            and "(Order" not in minute.text
        ):
            self._return_to(earlier)
        elif minute.wording:
            self._print([minute.wording], minute).resumed = True

    def _interrupted(self) -> Business | None:
        """The debate that other business broke into, if there is one."""
        return next((earlier for earlier in reversed(self.agenda) if earlier.open and earlier.speeches), None)

    def _return_to(self, business: Business | None) -> None:
        self._business = business or self._business

    def _dispose(self, minute: Minute) -> None:
        counted, self._counted = self._counted, None
        if counted and minute.event in (Event.DECIDED, Event.UNDECIDED):
            outcome = "passed" if "agreed" in minute.text else "failed"
            counted.result = "other" if minute.event == Event.UNDECIDED else outcome
        elif minute.event == Event.ADJOURNED:
            for proposal in [self._put[0]] if self._put else list(self._business.open):
                proposal.adjourned = True
                self._close(proposal)
        elif self._put or self._business.open:
            proposal = self._put[0] if self._put else self._business.open[-1]
            if self._put or not minute.text.startswith("Amendment") or proposal.form in questions.AMENDMENTS:
                self._close(proposal)

    def _close(self, proposal: Proposal) -> None:
        _infer_mover(proposal)
        if proposal in proposal.business.open:
            proposal.business.open.remove(proposal)
        self._put = None

    def _division(self, division: Division, order: int) -> None:
        self._end_text()
        repeated = next((one for one in self.decisions if _repeats(division, one, self._put)), None)
        if repeated:
            repeated.division = division  # A list printed again corrects the first.
            if self._put and self._put[0] is not repeated.proposal:
                self._close(self._put[0])
            return
        proposal, wording = self._put or (self._before_the_house(), "")
        certain = proposal.printed_after == len(proposal.business.speeches) and bool(proposal.lines)
        self._counted = Decision(division, proposal, order, wording, certain)
        self.decisions.append(self._counted)
        self._close(proposal)
        for business in self.agenda:
            end_speeches(business)

    def _before_the_house(self) -> Proposal:
        """The question for a division that no "Question put" announced."""
        for business in reversed(self.agenda):
            if business.open and (
                business is self._business or not self._business.deferred or not business.speeches
            ):
                return business.open[-1]
        self._draft = self._propose([])  # A deferred division may stand above its own question.
        self._draft.resumed = self._business.deferred
        return self._draft


def _moved(said: Sequence[Paragraph]) -> list[str]:
    """The words of the motion, if this piece of a speech moves one."""
    for number, paragraph in enumerate(said):
        found = "beg to move" in paragraph.text and not paragraph.indented and _MOVES.match(paragraph.text)
        if found:
            lines = [found[1]] if found[1] else []
            for following in said[number + 1 :]:
                unfinished = not lines or not lines[-1].rstrip("”’\"'").endswith(".")
                is_note = following.text.startswith("This ") and (following.italic or following.indented)
                is_quoted = (
                    following.indented
                    and lines
                    and not following.text.startswith("“")
                    or following.text[0] in "(‘"
                )
                if not (unfinished or is_note or is_quoted):
                    break
                lines.append(following.text)
            if lines and _MOTION_OPENING.match(lines[0]):
                return [lines[0][0].upper() + lines[0][1:], *lines[1:]]
    return []


def _meant(before_house: Sequence[Proposal], wording: str, main: bool = False) -> Proposal | None:
    """Which of the proposals before the House a question is on."""
    form = form_of(wording)
    if main or form == questions.ORIGINAL_WORDS:
        return next((one for one in before_house if one.form not in questions.AMENDMENTS), None)
    for proposal in reversed(before_house):
        if not wording:
            return proposal
        if form in (*questions.AMENDMENTS, questions.WORDS_ADDED):
            if proposal.form in questions.AMENDMENTS:
                return proposal
        elif proposal.form == form and _alike(proposal.text, wording):
            return proposal
    return None


def _alike(text: str, wording: str) -> bool:
    """Whether two questions of one form are the same question."""
    form = form_of(wording)
    if form in (questions.LORDS_DISAGREE, questions.LORDS_AGREE):
        return re.findall(r"\d+\w*", text)[:1] == re.findall(r"\d+\w*", wording)[:1]
    if form in (questions.OTHER, questions.INSTRUMENT, questions.TAX):
        return SequenceMatcher(None, text[:150], wording[:150]).ratio() > 0.9
    return True


def _repeats(division: Division, earlier: Decision, put: tuple[Proposal, str] | None) -> bool:
    if division.id == earlier.division.id:
        return True
    same_number = division.number is not None and division.number == earlier.division.number
    return same_number and (
        put is None or put[0].text == earlier.proposal.text or division.votes == earlier.division.votes
    )


def _infer_mover(proposal: Proposal) -> None:
    """Gives a question that nobody moves, such as "clause stand part", to the member in charge."""
    business = proposal.business
    if proposal.mover or proposal.mover_name or proposal.resumed or not business.speeches:
        return
    if proposal.form in _NOBODY_MOVES or business.has_parts:
        proposal.mover, proposal.mover_name = business.in_charge or (business.wound_up, None)
        proposal.inferred = True
