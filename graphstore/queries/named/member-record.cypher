// A member's votes, the latest first, each beside their party's majority.
// party_majority is empty for a tie, for independents and where the source lists only some voters.
// against_party_majority is also empty where the member voted neither yes nor no.
//
// $member: member      A member's name or id.
// $session: session?   Only this session, such as 113.
// $from: date?         The first day.
// $to: date?           The last day.
// $kind: kind?         Only this kind of vote, such as passage.
// $limit: limit = 200  The most rows to list, or all.
// Shared: member, member_id

MATCH (l:Legislator {id: $member})-[v:VOTED]->(r)
WHERE $from <= r.date <= $to AND ($session IS NULL OR r.session = $session)
  AND r.duplicate IS NULL AND ($kind IS NULL OR r.kind = $kind)
WITH l, v, r ORDER BY r.date DESC, r.order DESC LIMIT $limit
WITH *, [i IN range(0, size(r.parties) - 1) WHERE r.parties[i] = v.party][0] AS i
WITH *, CASE WHEN r.partial OR v.party ENDS WITH ':independent' THEN null
             WHEN r.party_yes[i] > r.party_no[i] THEN 'yes'
             WHEN r.party_yes[i] < r.party_no[i] THEN 'no' END AS majority
RETURN r.date AS date, r.id AS roll_call, left(r.question, 200) AS title, r.kind AS kind, r.result AS result,
       v.choice AS vote,
       coalesce(COLLECT { MATCH (party:Party {id: v.party}) RETURN party.name }[0], v.party) AS party,
       majority AS party_majority,
       CASE WHEN v.choice IN ['yes', 'no'] THEN v.choice <> majority END AS against_party_majority,
       l.name AS member, l.id AS member_id
