// A bill's actions, the earliest first, each with the stage at which it left the bill.
// yes and no are those of a counted vote, in committee or on the floor.
//
// $question: question  A bill: its id, a number such as H.R. 45, or a title.
// $session: session?   The session of a bill number, such as 113.

MATCH (:Bill {id: $question})-[:HAD]->(a)
RETURN a.date AS date, a.chamber AS chamber, a.event AS event, a.stage AS stage, a.text AS action,
       COLLECT { MATCH (c:Committee {id: a.committee}) RETURN c.name }[0] AS committee,
       a.yes_count AS yes, a.no_count AS no
ORDER BY a.order
