"""How a merged record looks in the graph: its properties and the relationships that it owns."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from graphstore import records
from graphstore.load.claims import Key, digest, inferred_amendment, legislature_of
from graphstore.records import Record, Vote
from graphstore.vocabulary import PASSAGE_KINDS

Properties = dict[str, Any]
Resolve = Callable[[str], str]

#: The relationships that are rewritten with each label's node. Votes and inferred spans are handled apart.
OWNED = {
    "Legislator": ("-[r:MEMBER_OF|SERVED_IN WHERE r.inferred IS NULL]->",),
    "Bill": ("<-[r:SPONSORED]-", "-[r:ABOUT]->"),
    "Text": ("<-[r:HAS_TEXT]-",),
    "Amendment": ("<-[r:SPONSORED]-", "-[r:AMENDS]->"),
    "Motion": ("<-[r:MOVED]-", "<-[r:ON WHERE startNode(r):Debate]-"),
    "Speech": ("<-[r:GAVE]-", "-[r:IN]->"),
    "RollCall": ("-[r:ON|IN|DURING]->", "<-[r:OFFERED]-"),
}


#: The parts of a node's digest that cover its relationships and its votes.
EDGES, VOTES = slice(16, 32), slice(32, 48)


class Edge(NamedTuple):
    """``arrow`` is drawn from the node that owns it, such as ``<-[r:GAVE]-``."""

    arrow: str
    other: Key
    properties: Properties


@dataclass
class Node:
    key: Key
    properties: Properties
    edges: list[Edge] = field(default_factory=list)
    votes: tuple[Vote, ...] = ()


def references(nodes: list[Node]) -> set[Key]:
    """What must be in the graph for these nodes to be written."""
    votes = set[Vote]().union(*(node.votes for node in nodes))
    return {
        *(edge.other for node in nodes for edge in node.edges),
        *(Key("Legislator", vote.legislator) for vote in votes),
        *(Key("Party", vote.party) for vote in votes if vote.party),
    }


def node_of(record: Record, resolve: Resolve, *, placeholder: bool, sources: list[str]) -> Node:
    key = Key.of(record)
    properties = _stated(_properties(record) | {"id": record.id, "placeholder": placeholder})
    if key.label != "Text":
        properties["legislature"] = legislature_of(record.id)
    edges = {}
    for arrow, label, other, values in _edges(record):
        if other is not None:
            end = Key(label, resolve(other) if label == "Legislator" else other)
            edges[arrow, end, *map(str, values.values())] = Edge(arrow, end, _stated(values))
    node = Node(key, properties, [edges[name] for name in sorted(edges)], getattr(record, "votes", ()))
    properties["digest"] = "".join([digest(part)[:16] for part in (properties, node.edges, node.votes)])
    properties["sources"] = sources
    return node


def subject_node(subject: str) -> Node:
    legislature, _, name = subject.partition(":subject:")
    return Node(Key("Subject", subject), {"id": subject, "legislature": legislature, "name": name})


def tallies(votes: Iterable[tuple[str | None, str]]) -> Properties:
    """A roll call's counts, from each vote's party and choice."""
    counts = Counter(votes)
    parties = sorted({party for party, choice in counts if party and choice in ("yes", "no")})
    return {
        "yes_count": sum(count for (_, choice), count in counts.items() if choice == "yes"),
        "no_count": sum(count for (_, choice), count in counts.items() if choice == "no"),
        "parties": parties,
        "party_yes": [counts[party, "yes"] for party in parties],
        "party_no": [counts[party, "no"] for party in parties],
    }


def vote_remarks(vote: Vote) -> Properties:
    """The properties that few votes have."""
    return _stated(_fields(vote, "raw", "teller", "proxy"))


def _stated(values: Properties) -> Properties:
    return {name: value for name, value in values.items() if value is not None and value is not False}


def _fields(record: object, *names: str) -> Properties:
    return {name: getattr(record, name) for name in names}


def _span(span: Any) -> Properties:
    return {"from": span.start, "to": span.end}


def _properties(record: Record) -> Properties:
    match record:
        case records.Party() | records.Chamber():
            return {"name": record.name or record.id.partition(":")[2].replace("-", " ").title()}
        case records.Session():
            return _fields(record, "number") | _span(record)
        case records.Legislator():
            name = record.name or record.id
            return {"name": name, "aliases": list(record.aliases) or None, "undated_party": record.party}
        case records.Bill():
            return _fields(record, "title", "introduced", "chamber")
        case records.Text():
            return _fields(record, "kind", "date", "text", "version")
        case records.Amendment():
            inferred = record.id.endswith(inferred_amendment(""))
            return _fields(record, "purpose", "introduced") | {"inferred": inferred}
        case records.Motion():
            return _fields(record, "text", "date", "kind", "closed")
        case records.Debate():
            return _fields(record, "title", "date", "chamber")
        case records.Speech():
            return _fields(record, "text", "date", "order")
        case records.RollCall():
            return _roll_call_properties(record)


def _roll_call_properties(record: records.RollCall) -> Properties:
    return {
        **_fields(record, "date", "order", "number", "chamber", "session", "bill", "question", "form"),
        **_fields(record, "result", "tie_break", "lists_absent", "partial"),
        **tallies([(vote.party, vote.choice) for vote in record.votes]),
        "kind": record.kind or "unknown",
        "threshold": record.threshold or record.inferred_threshold,
        "inferred": not record.threshold and bool(record.inferred_threshold),
        "roster": digest([(vote.legislator, vote.party) for vote in record.votes]),
    }


def _edges(record: Record) -> Iterator[tuple[str, str, str | None, Properties]]:
    """Arrow, the other end's label and id, properties."""
    match record:
        case records.Legislator():
            for membership in record.memberships:
                yield "-[r:MEMBER_OF]->", "Party", membership.party, _span(membership)
            for term in record.terms:
                yield "-[r:SERVED_IN]->", "Chamber", term.chamber, _span(term) | {"area": term.area}
        case records.Bill():
            for subject in record.subjects:
                yield "-[r:ABOUT]->", "Subject", f"{legislature_of(record.id)}:subject:{subject}", {}
        case records.Text():
            yield "<-[r:HAS_TEXT]-", "Bill", record.bill, {}
        case records.Amendment():
            yield "-[r:AMENDS]->", "Bill", record.bill, {}
        case records.Motion():
            yield "<-[r:MOVED]-", "Legislator", record.mover, _fields(record, "inferred")
            yield "<-[r:ON]-", "Debate", record.debate, {}
        case records.Speech():
            yield "<-[r:GAVE]-", "Legislator", record.legislator, {}
            yield "-[r:IN]->", "Debate", record.debate, {}
        case records.RollCall():
            yield "-[r:ON]->", *_measure(record), {}
            yield "-[r:IN]->", "Session", record.session, {}
            yield "-[r:IN]->", "Chamber", record.chamber, {}
            yield "-[r:DURING]->", "Debate", record.debate, {}
            yield "<-[r:OFFERED]-", "Legislator", record.mover, {}
    for sponsor in getattr(record, "sponsors", ()):
        values = _fields(sponsor, "role", "inferred") | _span(sponsor)
        yield "<-[r:SPONSORED]-", "Legislator", sponsor.legislator, values


def _measure(record: records.RollCall) -> tuple[str, str | None]:
    if record.motion:
        return "Motion", record.motion
    if record.amendment and not (record.kind in PASSAGE_KINDS and record.bill):
        return "Amendment", record.amendment
    if record.kind == "amendment" and record.mover:
        return "Amendment", inferred_amendment(record.id)
    return "Bill", record.bill
