// Current forecasts of votes that have not happened, the latest first.
// Motions that the chamber has dealt with are left out.
//
// $legislature: legislature?  Only this legislature.
// $model: model?              Only this model.
// $run: run?                  A run's id. Without it, the current runs.
// $limit: limit = 100         The most rows to list, or all.

MATCH (f:Forecast) WHERE f.mode = 'ahead' AND f.roll_call IS NULL
  AND CASE WHEN $run IS NULL THEN f.current ELSE f.run = $run AND f.latest END
  AND ($legislature IS NULL OR f.legislature = $legislature) AND ($model IS NULL OR f.model = $model)
  AND NOT EXISTS { (f)-[:FOR]->(:Motion {closed: true}) }
RETURN f.subject AS question, left(f.title, 200) AS title, f.chamber AS chamber, f.kind AS kind,
       f.threshold AS threshold, round(f.expected_yes, 1) AS expected_yes, f.low AS low, f.high AS high,
       f.p_pass AS p_pass, f.model AS model, f.made_at AS made_at, f.id AS forecast
ORDER BY made_at DESC, question LIMIT $limit
