"""How complete a legislature's data is."""

from msgspec import Struct

from graphstore.connection import Graph

_QUERY = """
CALL () {
  MATCH (r:RollCall) WHERE r.legislature = $legislature AND r.date IS NOT NULL
  WITH r.kind = 'amendment' AS amends,
       r.kind = 'amendment' AND EXISTS { (r)-[:ON]->(:Amendment|Motion)<-[:SPONSORED|MOVED]-() } AS linked
  RETURN count(*) AS roll_calls, sum(toInteger(amends)) AS amendment_votes,
         sum(toInteger(linked)) AS amendment_votes_linked
}
RETURN roll_calls, amendment_votes, amendment_votes_linked, COLLECT {
  MATCH (l:Legislator {placeholder: true}) WHERE l.legislature = $legislature AND (l)-[:VOTED]->()
  RETURN l.id ORDER BY l.id
} AS unknown_voters
"""


class Coverage(Struct, frozen=True):
    roll_calls: int
    amendment_votes: int
    #: Those that lead to their own amendment and its sponsor.
    amendment_votes_linked: int
    #: Voters whom no file of legislators names. Their votes are kept.
    unknown_voters: list[str]


def coverage(graph: Graph, legislature: str) -> Coverage:
    return Coverage(**graph.read(_QUERY, legislature=legislature)[0])
