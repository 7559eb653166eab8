// The committees that have had a bill, with their chair and the sponsor's seat on the day they got it.
// The seats are empty where no roster covers that day.
//
// $question: question  A bill: its id, a number such as H.R. 45, or a title.
// $session: session?   The session of a bill number, such as 113.

MATCH (b:Bill {id: $question})-[r:REFERRED_TO]->(c)
WITH b, r, c, [(l)-[s:SAT_ON]->(c) WHERE s.from <= r.date <= coalesce(s.to, r.date) | [l, s.role]] AS seats
WITH r, c, seats, [seat IN seats WHERE seat[1] = 'chair' | seat[0]][0] AS chair,
     [(l)-[:SPONSORED {role: 'sponsor'}]->(b) | l] AS sponsors
RETURN c.name AS committee, c.id AS committee_id, c.chamber AS chamber, r.date AS referred,
       chair.name AS chair, chair.id AS chair_id,
       CASE WHEN size(seats) > 0 THEN coalesce([seat IN seats WHERE seat[0] IN sponsors | seat[1]][0], 'none') END
         AS sponsor_seat
ORDER BY r.order
