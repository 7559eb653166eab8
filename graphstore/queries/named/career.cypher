// A member's spells in parties and chambers, the earliest first.
// inferred marks a spell that comes from the member's votes, because no source dates it.
//
// $member: member  A member's name or id.

MATCH (:Legislator {id: $member})-[spell:MEMBER_OF|SERVED_IN]->(body)
RETURN CASE WHEN body:Party THEN 'party' ELSE 'chamber' END AS type, coalesce(body.name, body.id) AS name,
       spell.area AS area, spell.from AS from, spell.to AS to, spell.inferred IS NOT NULL AS inferred
ORDER BY type DESC, from
