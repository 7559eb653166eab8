// Bills, amendments, motions, debates and speeches that hold all the given words, the best match first.
// A bill is found by its title, its summaries and its full text.
//
// $text: words                The words. Put a phrase in "double quotes".
// $type: text?                Only bill, amendment, motion, debate or speech.
// $legislature: legislature?  Only this legislature.
// $limit: limit = 20          The most rows to list, or all.

CALL db.index.fulltext.queryNodes('words', $text) YIELD node, score
WHERE ($legislature IS NULL OR split(node.id, ':')[0] = $legislature)
  AND ($type IS NULL OR toLower($type) = CASE WHEN node:Text THEN 'bill' ELSE toLower(labels(node)[0]) END)
// Several texts of one bill may match: take enough hits to fill the limit with different bills.
WITH node, score LIMIT 10 * $limit
WITH coalesce([(b)-[:HAS_TEXT]->(node) | b][0], node) AS found, collect(node)[0] AS node, max(score) AS score
WITH * ORDER BY score DESC, found.id LIMIT $limit
WITH *, coalesce(node.text, node.purpose, '') AS text, [(found:Speech)-[:IN]->(d) | d][0] AS debate
WITH *, size(split(toLower(text), toLower(split($text, '"')[1]))[0]) AS at
WITH *, CASE WHEN 80 < at < size(text) THEN at - 80 ELSE 0 END AS start
RETURN toLower(labels(found)[0]) AS type, found.id AS id, coalesce(found.date, found.introduced) AS date,
       left(coalesce(found.title, debate.title, found.purpose, found.text), 200) AS title,
       [(l)-[:GAVE|MOVED]->(found) | l.name][0] AS member,
       CASE WHEN start > 0 THEN '…' ELSE '' END + substring(text, start, 240)
         + CASE WHEN size(text) > start + 240 THEN '…' ELSE '' END AS excerpt, score
