// Every forecast of one roll call, bill or motion, by any model and any run, the latest first.
//
// $question: question  A roll call, bill or motion: its id, a number such as H.R. 45, or a title.
// $session: session?   The session of a bill number, such as 113.
// $limit: limit = 100  The most rows to list, or all.

MATCH (f:Forecast)-[:FOR]->(:RollCall|Bill|Motion {id: $question})
RETURN f.made_at AS made_at, f.model AS model, f.mode AS mode, f.current AS current, f.in_sample AS in_sample,
       f.chamber AS chamber, f.kind AS kind, round(f.expected_yes, 1) AS expected_yes, f.low AS low, f.high AS high,
       f.p_pass AS p_pass, f.actual_yes AS actual_yes,
       CASE WHEN f.votes > 0 THEN toFloat(f.correct) / f.votes END AS accuracy, f.run AS run, f.id AS forecast
ORDER BY made_at DESC, model LIMIT $limit
