"""Groups a day into debates. Hansard's headings mark debates, but also the clauses within one."""

import re

from ingest.sources.uk.business import Business
from ingest.sources.uk.transcript import Heading

_PART_OF_BILL = re.compile(
    r"(?i)\W*((before |after |new )?(clause|schedule)s?\b|(long )?title\W*$|preamble\W*$|third reading\W*$)"
)
_ASIDE = re.compile(r"(?i)\[?(.* in the chair\W*$|\d\w+ day\W*$|\w+ (allocated|allotted) day\b)")
_NEW_BUSINESS = re.compile(r"(?i).*\b(bill( \[ ?lords\])?|business.*|petitions?|adjournment|deferred .*)$")
_BILL = re.compile(r"(?i)(?!bills? presented).*\bbill( \[ ?lords\])?")
_RESOLUTION = re.compile(r"\d{1,3}\. ")


class Agenda:
    def __init__(self, first_id: str) -> None:
        self.current = Business(first_id, "")
        self.items = [self.current]
        #: The Budget debate, once the chair has begun to put its numbered resolutions.
        self.budget: Business | None = None
        self._section = self.current
        self._in_bill = False

    def take(self, heading: Heading) -> None:
        """Starts a debate at this heading, unless the heading belongs to one in progress."""
        current, text = self.current, heading.text[:300]
        if self.budget and _RESOLUTION.match(text):
            self.current = self.budget
        elif current.title and _PART_OF_BILL.match(text):
            self._in_bill = True
        elif current.open and current.open[-1].resumed and not current.speeches and not current.deferred:
            current.title += f": {heading.text}"  # The theme of one day in a longer debate.
        elif not (current.title and self._is_within_debate(text, heading.major)):
            self._start(heading)

    def _is_within_debate(self, text: str, major: bool) -> bool:
        current = self.current
        if _NEW_BUSINESS.match(text):
            return False
        if _ASIDE.match(text) or (current.open and len(current.speeches) == 1):
            return True  # A long motion has headings of its own, which fall in the mover's speech.
        if major:
            return self._in_bill and text.startswith(("“", "‘"))
        return self._in_bill or bool(current.open and current.speeches)

    def _start(self, heading: Heading) -> None:
        section, title = self._section, heading.text
        deferred = "deferred division" in title.lower() or (section.deferred and not heading.major)
        if not heading.major and section.title and not section.speeches and "Bill" not in section.title:
            title = f"{section.title}: {title}"
        self.current = Business(heading.id, title, deferred)
        self.items.append(self.current)
        self._in_bill = heading.major and bool(_BILL.fullmatch(heading.text[:300]))
        if heading.major:
            self._section = self.current

    def interrupted(self) -> Business | None:
        """The debate that other business broke into, if there is one."""
        return next((earlier for earlier in reversed(self.items) if earlier.open and earlier.speeches), None)

    def end_interruption(self) -> None:
        """Goes back to the debate after a business motion that was put in the middle of it."""
        if self.current.proposals and not self.current.open and not self.current.speeches:
            self.current = self.interrupted() or self.current
