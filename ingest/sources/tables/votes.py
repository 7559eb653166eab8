"""The votes table: a row for each member's vote. Any row of a roll call may describe it."""

from collections import defaultdict
from collections.abc import Iterator
from operator import itemgetter
from typing import Any

from graphstore.records import Amendment, Debate, Motion, Record, RollCall, Sponsorship, Vote
from graphstore.vocabulary import KINDS, Choice, Kind
from ingest.errors import BadFile, quoted
from ingest.sources.tables.members import People
from ingest.sources.tables.sheet import Row, Sheet, numbered_session, words
from ingest.words import slug, vote_choice

#: A roll call with no ``order`` comes after all of its day's speeches.
AFTER_SPEECHES = 1_000_000

_DESCRIBING = (
    *("roll_call_id", "date", "chamber", "session", "order", "question", "kind", "threshold", "result"),
    *("bill_id", "debate_id", "mover"),
)
_TRUTH: dict[str, Choice] = {"1": "yes", "1.0": "yes", "true": "yes", "0": "no", "0.0": "no", "false": "no"}
_KINDS: dict[str, Kind] = {kind: kind for kind in KINDS} | words(
    {
        "passage": "third-reading final-reading final-passage final-vote final",
        "procedural": "procedure",
        "leadership": "election speaker-election election-of-speaker election-of-the-speaker",
        "quorum": "quorum-call call-of-the-house",
    }
)
#: The kinds that have no yes and no. With no kind given, a question in just those words shows them.
_UNSIDED = ("leadership", "quorum")
_RESULTS = words(
    {
        "passed": "passed pass agreed agreed-to carried adopted approved accepted",
        "failed": "failed fail rejected defeated negatived lost not-agreed",
        "other": "other void vacated withdrawn tie tied",
    }
)
THRESHOLDS = words(
    {
        "1/2": "1-2 0-5 50 majority simple simple-majority",
        "3/5": "3-5 0-6 60 three-fifths",
        "2/3": "2-3 two-thirds",
    }
)


def records(sheet: Sheet, people: People, chamber: str | None) -> Iterator[Record]:
    """``chamber`` is that of roll calls whose rows name none."""
    described, lines, votes = _gather(sheet, people)
    places: dict[object, int] = defaultdict(int)
    for roll_call, fields in described.items():
        fields.setdefault("chamber", chamber)
        for column in ("date", "chamber"):
            if not fields.get(column):
                raise BadFile(f"roll call {quoted(roll_call)} has no {column}", lines[roll_call])
        places[fields["date"]] += 1
        fields.setdefault("order", AFTER_SPEECHES + places[fields["date"]])
        fields.setdefault("session", f"{sheet.legislature}:{fields['date'].year}")
        if (kind := _KINDS.get(slug(fields.get("question", "")))) in _UNSIDED:
            fields.setdefault("kind", kind)
        sheet.hint(numbered_session(fields["session"]))
        yield from _measures(sheet, roll_call, fields)
        cast = tuple(votes[roll_call].values())
        # One member marked as excused does not show that the others who stayed away are listed.
        lists_absent = any(vote.choice == "absent" for vote in cast) and (
            people.sitting(fields["chamber"], fields["date"]) <= votes[roll_call].keys()
        )
        yield RollCall(roll_call, votes=cast, lists_absent=lists_absent, **fields)


def _gather(
    sheet: Sheet, people: People
) -> tuple[dict[str, dict[str, Any]], dict[str, int], dict[str, dict[str, Vote]]]:
    """Each roll call's fields, its first line, and its votes by member."""
    described: dict[str, dict[str, Any]] = {}
    lines: dict[str, int] = {}
    votes: dict[str, dict[str, Vote]] = defaultdict(dict)
    describing = itemgetter(*(column for column in _DESCRIBING if column in sheet.table.columns))
    voting = itemgetter(*(c for c in ("vote", "member_id", "name", "party") if c in sheet.table.columns))
    roll_calls: dict[object, str] = {}
    cast: dict[object, Vote] = {}
    for row in sheet.rows():
        if not (roll_call := roll_calls.get(describing(row))):
            roll_call = roll_calls[describing(row)] = sheet.needed(
                sheet.id(row, "roll_call_id"), "roll_call_id"
            )
            _describe(
                sheet,
                people,
                row,
                described.setdefault(roll_call, {}),
                lines.setdefault(roll_call, sheet.line),
            )
        if not (vote := cast.get(voting(row))):
            vote = cast[voting(row)] = Vote(
                people.of_row(sheet, row), _choice(sheet, row["vote"]), sheet.party(row)
            )
        if votes[roll_call].setdefault(vote.legislator, vote) != vote:
            raise sheet.fault(
                f"{quoted(row.get('name') or row['member_id'])} is listed twice in {quoted(roll_call)}, with "
                "different votes or parties; two members need two member_ids, and two roll calls two ids"
            )
    return described, lines, votes


def _describe(sheet: Sheet, people: People, row: Row, fields: dict[str, Any], first_line: int) -> None:
    kind = sheet.text(row, "kind")
    if kind and slug(kind) not in _KINDS:
        sheet.warn(f"the kind {quoted(kind)} is not a known one, so it is kept as the form")
    stated = {
        "date": sheet.date(row, "date"),
        "chamber": sheet.chamber(row),
        "session": sheet.id(row, "session"),
        "order": sheet.number(row, "order"),
        "question": sheet.text(row, "question"),
        "kind": kind and _KINDS.get(slug(kind)),
        "form": kind.lower() if kind and slug(kind) not in _KINDS else None,
        "threshold": sheet.word(row, "threshold", THRESHOLDS),
        "result": sheet.word(row, "result", _RESULTS),
        "bill": sheet.id(row, "bill_id"),
        "debate": sheet.id(row, "debate_id"),
        "mover": people.in_column(sheet, row, "mover"),
    }
    for name, value in stated.items():
        if value is not None and fields.setdefault(name, value) != value:
            raise sheet.fault(
                f"roll call {quoted(row['roll_call_id'])}, first on line {first_line}, has two values "
                f"for {name}: {quoted(fields[name])} and {quoted(value)}; two roll calls need two ids"
            )


def _choice(sheet: Sheet, word: str) -> Choice:
    choice = vote_choice(word) or _TRUTH.get(word.lower()) if word else "absent"
    if choice is None:
        raise sheet.fault(f"the vote {quoted(word)} is not a known word; use yes, no, abstain or absent")
    return choice


def _measures(sheet: Sheet, roll_call: str, fields: dict[str, Any]) -> Iterator[Record]:
    """A question on no bill is a motion, and an amendment has its own wording and sponsor."""
    question, debate = fields.get("question"), fields.get("debate")
    if debate:
        sheet.hint(Debate(debate, date=fields["date"], chamber=fields["chamber"]))
    if "bill" not in fields and (question or "mover" in fields):
        fields["motion"] = f"{roll_call}:motion"
        yield Motion(
            fields["motion"], question, fields["date"], fields.get("mover"), fields.get("kind"), debate
        )
    elif fields.get("kind") == "amendment":
        fields["amendment"] = f"{roll_call}:amendment"
        sponsors = (Sponsorship(fields["mover"], "sponsor"),) if "mover" in fields else ()
        yield Amendment(fields["amendment"], fields["bill"], question, fields["date"], sponsors)
