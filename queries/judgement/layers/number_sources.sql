-- A source explains a number when it rounds to it, also as a fraction written as a percentage.
CREATE MACRO _explains(source, number) AS
    abs(source - number.value) <= number.tolerance
    OR (number.is_percent AND abs(source * 100 - number.value) <= number.tolerance);

-- One row per number in a run's answer.
CREATE TABLE _stated AS
SELECT _runs.run, _runs.session, answer_n, said_n, unnest(numbers) AS number
FROM _runs
JOIN _spans ON n = said_n
WHERE numbers IS NOT NULL;

-- One row per number that this run's own results state. Most answers need no other source.
CREATE TABLE _from_results AS
WITH results AS (
    SELECT run, m, n, unnest(result.stated_numbers) AS value FROM _tool_calls WHERE did_run
)
SELECT run, number.position, max(m) AS m
FROM _stated
JOIN results USING (run)
WHERE _explains(value, number)
GROUP BY ALL;

CREATE TABLE _open_numbers AS
SELECT * FROM _stated WHERE NOT EXISTS (FROM _from_results WHERE run = _stated.run AND position = number.position);

-- One row per text with numbers in it, for the sessions that have a number left to explain.
-- A text from the prompt serves only the run that was shown it; the others serve their run and later ones.
CREATE TABLE _texts AS
WITH sessions AS (
    SELECT DISTINCT session FROM _open_numbers
),
calls AS (
    FROM _tool_calls SEMI JOIN sessions USING (session) WHERE did_run
)
SELECT session, run, n, 'tool' AS origin, tool, result.stated_numbers AS numbers, result.text, false AS is_prompt,
    outcome IN ('ok', 'degraded') AS succeeded
FROM calls
UNION ALL
SELECT calls.session, calls.run, calls.n, 'tool', calls.tool, handed.result.stated_numbers, handed.result.text, false,
    outcome IN ('ok', 'degraded')
FROM calls JOIN _mentions AS handed ON handed.m = handed_m AND handed.result.digest <> calls.result.digest
UNION ALL
SELECT session, run, n, 'computed', tool, result.computed_numbers, result.text, false, outcome IN ('ok', 'degraded')
FROM calls
UNION ALL
SELECT session, run, n, 'arguments', tool, argument_numbers, arguments, false, NULL FROM calls
UNION ALL
SELECT session, run, n, 'question', NULL, question_numbers, question, false, NULL
FROM _spans SEMI JOIN sessions USING (session) WHERE question_numbers IS NOT NULL AND depth < 1000
UNION ALL
SELECT _runs.session, _runs.run, answer_n, 'assistant', NULL, list_transform(numbers, lambda it: it.value), reply, false, NULL
FROM _runs SEMI JOIN sessions USING (session) JOIN _spans ON n = said_n
UNION ALL
SELECT session, run, n, passage.origin, passage.tool, passage.numbers, passage.text, true, true
FROM (SELECT session, run, n, unnest(passages) AS passage FROM _spans WHERE n IN (SELECT said_n FROM _open_numbers));

-- One row per open number and text that could explain it, ranked from the most trustworthy source to the least.
-- An earlier result is stale when it comes from the very tool that failed or came back empty now.
CREATE TABLE _candidates AS
WITH gaps AS (
    SELECT DISTINCT run, tool FROM _tool_calls WHERE left_a_gap
),
pairs AS (
    SELECT
        asking.run, _texts.rowid AS text_id, _texts.n, origin, _texts.tool, is_prompt, succeeded,
        _texts.run = asking.run AND (NOT is_prompt OR origin IN ('question', 'system')) AS is_current
    FROM (SELECT DISTINCT session, run FROM _open_numbers) AS asking
    JOIN _texts ON _texts.session = asking.session AND if(is_prompt, _texts.run = asking.run, _texts.run <= asking.run)
    WHERE numbers IS NOT NULL
)
SELECT
    pairs.run, text_id, n, is_prompt,
    CASE
        WHEN is_current THEN CASE origin
            WHEN 'tool' THEN 'tool_result'
            WHEN 'system' THEN 'system_prompt'
            WHEN 'assistant' THEN NULL
            ELSE origin
        END
        WHEN origin IN ('tool', 'computed') AND succeeded AND gaps.run IS NULL THEN 'earlier_result'
        WHEN origin <> 'arguments' THEN 'earlier_turn'
    END AS source
FROM pairs
LEFT JOIN gaps USING (run, tool)
WHERE source IS NOT NULL;
