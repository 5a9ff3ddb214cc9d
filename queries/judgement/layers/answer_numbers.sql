-- One row per number in a run's answer, with its source.
-- source: 'nowhere' only when everything that the model saw was recorded; otherwise 'unknown'.
CREATE TABLE _answer_numbers AS
WITH sourced AS MATERIALIZED (
    SELECT run, text_id, n, is_prompt, source, unnest(numbers) AS value
    FROM _candidates
    JOIN (SELECT rowid AS text_id, numbers FROM _texts) USING (text_id)
),
quoted AS (
    SELECT run, number.position, source, text_id, n, is_prompt, NULL AS working
    FROM _open_numbers
    JOIN sourced USING (run)
    WHERE _explains(value, number)
),
operands AS MATERIALIZED (
    -- Arithmetic over everything in sight explains anything, so only a few short texts take part.
    SELECT run, text_id, n, value, row_number() OVER (PARTITION BY run ORDER BY n DESC, is_prompt, value) AS place
    FROM (
        FROM sourced
        WHERE source IN ('tool_result', 'question', 'earlier_result')
        QUALIFY count(*) OVER (PARTITION BY run, text_id) <= 12
    )
    QUALIFY place <= 24
),
results AS (
    SELECT
        a.run, a.text_id, a.n, a.text_id = b.text_id AS from_one_text, a.value AS a, b.value AS b,
        unnest([
            {sign: '+', value: a.value + b.value}, {sign: '−', value: a.value - b.value},
            {sign: '×', value: a.value * b.value}, {sign: '÷', value: b.value / a.value},
            {sign: '% of', value: a.value * b.value / 100}
        ], max_depth := 2)
    FROM operands AS a
    JOIN operands AS b ON b.run = a.run AND (b.value < a.value OR (b.value = a.value AND b.n < a.n))
),
in_answer AS (
    SELECT run, list(number.value) AS stated FROM _stated SEMI JOIN _open_numbers USING (run) GROUP BY run
),
calculated AS (
    SELECT
        run, number.position, 'computed' AS source, text_id, n, false AS is_prompt,
        if(sign IN ('÷', '% of'), format('{:g} {} {:g}', b, sign, a), format('{:g} {} {:g}', a, sign, b)) AS working
    FROM _open_numbers
    JOIN results USING (run)
    JOIN in_answer USING (run)
    WHERE _explains(results.value, number) AND CASE
        WHEN list_has_all(stated, [a, b]) THEN true
        WHEN sign = '÷' THEN number.is_percent
        -- Small whole numbers meet by chance.
        WHEN number.value < 32 AND number.tolerance >= 0.5 THEN from_one_text AND sign IN ('+', '−')
        ELSE sign <> '% of' OR abs(results.value - number.value) < 0.01
    END
),
best AS (
    SELECT * FROM (FROM quoted UNION ALL FROM calculated)
    QUALIFY row_number() OVER (
        PARTITION BY run, position
        ORDER BY
            list_position(
                ['tool_result', 'question', 'system_prompt', 'earlier_result', 'computed', 'arguments', 'earlier_turn'], source
            ),
            is_prompt, working NULLS FIRST, n, (SELECT text FROM _texts WHERE rowid = text_id)
    ) = 1
),
unseen AS (
    SELECT run FROM _tool_calls WHERE did_run AND result IS NULL AND outcome <> 'error' AND NOT is_handoff
    UNION
    SELECT run FROM _runs ANTI JOIN (FROM _model_calls WHERE has_input) USING (run)
)
SELECT
    stated.run, answer_n, number.text, number.position, number.value, number.is_assertion,
    CASE
        WHEN call.n IS NOT NULL THEN 'tool_result'
        WHEN coalesce(best.source, 'earlier_turn') = 'earlier_turn' AND stated.run IN (FROM unseen) THEN 'unknown'
        ELSE coalesce(best.source, 'nowhere')
    END AS source,
    coalesce(call.n, best.n) AS source_n,
    coalesce(call.tool, _texts.tool) AS source_tool,
    coalesce(working, _texts.text) AS source_text
FROM _stated AS stated
LEFT JOIN _from_results ON _from_results.run = stated.run AND _from_results.position = number.position
LEFT JOIN _tool_calls AS call ON call.m = _from_results.m
LEFT JOIN best ON best.run = stated.run AND best.position = number.position
LEFT JOIN _texts ON _texts.rowid = best.text_id;

-- One row per run and source for the numbers stated as fact after a call failed or came back empty.
CREATE VIEW _doubtful_numbers AS
WITH gaps AS (
    SELECT
        run, arg_max(n, (outcome = 'error', m)) AS cause_n, arg_max(tool, (outcome = 'error', m)) AS tool,
        if(bool_or(outcome = 'error'), 'failed', 'came back empty') AS what_happened
    FROM _tool_calls
    WHERE left_a_gap
    GROUP BY run
)
SELECT
    answer_n AS n, source, cause_n, tool, what_happened,
    _excerpt(string_agg(text, ', ' ORDER BY position), most := 60) AS numbers,
    arg_min(source_text, position) AS source_text
FROM _answer_numbers
JOIN gaps USING (run)
WHERE is_assertion AND source IN ('earlier_turn', 'nowhere')
GROUP BY answer_n, source, cause_n, tool, what_happened;
