// The earlier debates and fellow speakers to which TEC gave the most attention when it predicted a member.
// Attention shows what the model looked at. It is not evidence of what persuaded the member.
//
// $question: question?        One roll call, motion or debate.
// $member: member?            A member's name or id.
// $legislature: legislature?  Only this legislature.
// $model: model = tec         A model that records attention.
// $run: run = current         A run's id.
// $limit: limit = 500         The most rows to list, or all.
// Shared: model, run

MATCH (f:Forecast {run: $run}) WHERE f.id = $forecast OR $forecast IS NULL AND f.latest
MATCH (l)-[p:PREDICTED]->(f)
WHERE ($member IS NULL OR l.id = $member) AND (size(p.influence_debates) > 0 OR size(p.influence_speakers) > 0)
WITH f, l, p, coalesce(f.date, f.as_of) AS date ORDER BY date DESC, f.subject, l.name LIMIT $limit
CALL (p) {
  UNWIND range(0, size(coalesce(p.influence_debates, [])) - 1) AS i
  OPTIONAL MATCH (d:Debate {id: p.influence_debates[i]})
  RETURN 'debate' AS type, d.title AS influence, p.influence_debates[i] AS influence_id,
         p.influence_debates_weights[i] AS weight
  UNION ALL
  UNWIND range(0, size(coalesce(p.influence_speakers, [])) - 1) AS i
  OPTIONAL MATCH (s:Legislator {id: p.influence_speakers[i]})
  RETURN 'speaker' AS type, s.name AS influence, p.influence_speakers[i] AS influence_id,
         p.influence_speakers_weights[i] AS weight
}
RETURN date, coalesce(f.roll_call, f.subject) AS question, l.name AS member, l.id AS member_id, p.p_yes AS p_yes,
       p.actual AS actual, type, influence, influence_id, weight, f.model AS model, f.run AS run
ORDER BY date DESC, question, member, type, weight DESC LIMIT $limit
