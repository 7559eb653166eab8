// Who cosponsors whose bills: a row for each sponsor and cosponsor, with the number of bills.
// With a member, the pairs that they are part of. Bills count by the day they were introduced, and a cosponsor who
// withdrew for good does not count.
//
// $member: member?                  A member's name or id.
// $legislature: legislature = only  us, uk or your own. Optional where only one fits.
// $session: session = latest        A session, such as 113.
// $from: date?                      The first day.
// $to: date?                        The last day.
// $min_bills: count = 1             Leave out pairs with fewer bills.
// $limit: limit = 200               The most rows to list, or all.

CALL () {
  MATCH (sponsor:Legislator {id: $member})-[:SPONSORED {role: 'sponsor'}]->(b:Bill)
  WHERE $from <= coalesce(b.introduced, $from) <= $to
  MATCH (cosponsor)-[c:SPONSORED {role: 'cosponsor'}]->(b) WHERE c.to IS NULL
  RETURN sponsor, cosponsor, b
  UNION ALL
  MATCH (cosponsor:Legislator {id: $member})-[c:SPONSORED {role: 'cosponsor'}]->(b:Bill)
  WHERE c.to IS NULL AND $from <= coalesce(b.introduced, $from) <= $to
  MATCH (sponsor)-[:SPONSORED {role: 'sponsor'}]->(b)
  RETURN sponsor, cosponsor, b
  UNION ALL
  MATCH (b:Bill) WHERE $member IS NULL AND $from <= b.introduced <= $to AND b.legislature = $legislature
  MATCH (sponsor)-[:SPONSORED {role: 'sponsor'}]->(b)
  // SKIP makes the planner find a bill's sponsor once, not once for each cosponsor.
  WITH sponsor, b SKIP 0
  MATCH (cosponsor)-[c:SPONSORED {role: 'cosponsor'}]->(b) WHERE c.to IS NULL
  RETURN sponsor, cosponsor, b
}
WITH sponsor, cosponsor, count(DISTINCT b) AS bills WHERE bills >= $min_bills AND sponsor <> cosponsor
WITH * ORDER BY bills DESC, sponsor.id, cosponsor.id LIMIT $limit
RETURN sponsor.name AS sponsor, sponsor.id AS sponsor_id, cosponsor.name AS cosponsor,
       cosponsor.id AS cosponsor_id, bills
