// The sponsor and cosponsors of a bill or amendment, with their party when they joined.
// to is the day a cosponsor withdrew.
//
// $question: question  A bill or amendment.
// $session: session?   The session of a bill number, such as 113.

MATCH (l:Legislator)-[s:SPONSORED]->(b:Bill|Amendment {id: $question})
RETURN l.name AS member, l.id AS member_id,
       COLLECT {
         MATCH (l)-[m:MEMBER_OF]->(party) WHERE m.from <= coalesce(s.from, b.introduced, m.from)
         RETURN coalesce(party.name, party.id) ORDER BY m.from DESC
       }[0] AS party,
       s.role AS role, s.from AS from, s.to AS to
ORDER BY role DESC, from, member
