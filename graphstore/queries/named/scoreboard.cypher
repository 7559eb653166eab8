// Each model's record, with forecasts made ahead of the vote kept apart from backtests.
// Forecasts made ahead count whichever run made them; backtests are the current run's. Each roll call counts once,
// by its last forecast, and votes that a run trained on never count. always_yes is the accuracy of guessing yes on
// the same votes. coverage is how often the 90% interval held the count. The mode as-of holds the backtests that were
// made with --as-of, which did not know the question.
//
// $legislature: legislature?  Only this legislature.
// $model: model?              Only this model.
// $run: run?                  Only this run.
// $session: session?          Only this session, such as 113.
// $from: date?                The first day.
// $to: date?                  The last day.

MATCH (f:Forecast) WHERE f.votes > 0 AND NOT f.in_sample
  AND CASE WHEN $run IS NOT NULL THEN f.run = $run
           WHEN f.hindcast THEN EXISTS { (:Run {current: true})-[:MADE]->(f) }
           ELSE f.mode = 'ahead' OR f.current END
  AND ($legislature IS NULL OR f.legislature = $legislature) AND ($model IS NULL OR f.model = $model)
MATCH (f)-[:FOR]->(r:RollCall)
WHERE r.duplicate IS NULL AND $from <= r.date <= $to AND ($session IS NULL OR r.session = $session)
WITH f, r ORDER BY f.made_at DESC
WITH f.legislature AS legislature, f.model AS model, CASE WHEN f.hindcast THEN 'as-of' ELSE f.mode END AS mode,
     r, collect(f)[0] AS f

WITH legislature, model, mode, count(f) AS roll_calls, sum(f.votes) AS votes, sum(f.correct) AS correct,
     sum(f.yes_votes) AS yes_votes, sum(f.brier * f.votes) AS squared_error,
     avg(toInteger(f.covered)) AS coverage, avg(toInteger(f.outcome_correct)) AS outcome_accuracy,
     min(r.date) AS first, max(r.date) AS last
RETURN legislature, model, mode, roll_calls, votes, toFloat(correct) / votes AS accuracy,
       toFloat(yes_votes) / votes AS always_yes, squared_error / votes AS brier, coverage, outcome_accuracy,
       first, last
ORDER BY legislature, mode, model
