"""The query that the demo prints, kept short for a first look at the graph. `whip-count` is the full one."""

WHIP_COUNT = """\
MATCH (:Legislator)-[p:PREDICTED]->(:Forecast {model: 'whip', current: true})
      -[:FOR]->(:Bill {id: $bill})
MATCH (party:Party {id: p.party})
RETURN party.name AS party, count(*) AS members,
       count(CASE WHEN p.p_yes > 0.65 THEN 1 END) AS likely_yes,
       count(CASE WHEN 0.35 <= p.p_yes <= 0.65 THEN 1 END) AS toss_up,
       count(CASE WHEN p.p_yes < 0.35 THEN 1 END) AS likely_no
ORDER BY members DESC, party"""
