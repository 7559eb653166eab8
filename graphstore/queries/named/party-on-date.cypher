// A member's party on a day; or, with no member, the party of everyone who sat that day.
// inferred marks a spell that comes from the member's votes, because no source dates it.
//
// $date: date = today         The day.
// $member: member?            A member's name or id.
// $legislature: legislature?  Only this legislature.
// $chamber: chamber?          Only this chamber.
// $party: party?              Only this party.
// Shared: date

CALL () {
  MATCH (l:Legislator {id: $member}) RETURN l
  UNION
  MATCH (c:Chamber) WHERE $member IS NULL AND ($legislature IS NULL OR c.legislature = $legislature)
    AND ($chamber IS NULL OR c.id = $chamber)
  MATCH (l)-[t:SERVED_IN]->(c) WHERE t.from <= $date <= coalesce(t.to, $date)
  RETURN l
}
MATCH (l)-[m:MEMBER_OF]->(party) WHERE m.from <= $date <= coalesce(m.to, $date)
// On a day that two spells share, the new party counts.
WITH l, m, party ORDER BY m.from DESC
WITH l, collect(m)[0] AS m, collect(party)[0] AS party WHERE $party IS NULL OR party.id = $party
RETURN l.name AS member, l.id AS member_id, coalesce(party.name, party.id) AS party, party.id AS party_id,
       m.from AS from, m.to AS to, m.inferred IS NOT NULL AS inferred, $date AS date
ORDER BY party, member
