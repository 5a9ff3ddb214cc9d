-- One row per red span that counts. Red from a pause or a recovered call never does, wherever it lies.
CREATE TABLE _reds AS
WITH excused_calls AS (
    SELECT n FROM _tool_calls WHERE has_span AND (recovered OR NOT is_failure)
    UNION ALL SELECT n FROM _executions WHERE is_pause OR is_refusal
    UNION ALL SELECT n FROM _model_calls WHERE recovered OR NOT failed
),
reds AS (
    SELECT
        n, run, role, parent_n, tool_n, start_ns, end_ns, exception_type, error_text, error_template, is_log, stop,
        NOT is_alarming OR n IN (SELECT n FROM _inner_spans WHERE NOT is_part AND NOT failed_for_good) OR coalesce(
            if(outermost_model IS NULL, tool_n, if(role = 'model', n, model_above)) IN (FROM excused_calls), false
        ) AS is_excused
    FROM _spans
    WHERE is_red
),
echoes AS (
    -- A wrapper that turned red around an excused span, in a run that went on to answer.
    SELECT wrapper.n
    FROM reds AS wrapper
    SEMI JOIN reds AS cause
        ON cause.run = wrapper.run AND cause.is_excused AND cause.role <> 'request'
        AND cause.start_ns >= wrapper.start_ns AND cause.end_ns <= wrapper.end_ns
        AND (wrapper.exception_type IS NULL OR wrapper.exception_type = cause.exception_type)
    WHERE wrapper.role <> 'tool' AND wrapper.stop IS NULL
        AND wrapper.n NOT IN (SELECT n FROM _model_calls)
        AND wrapper.run IN (SELECT run FROM _endings WHERE answer_n IS NOT NULL)
)
SELECT * EXCLUDE (is_excused) FROM reds ANTI JOIN echoes USING (n) WHERE NOT is_excused;
