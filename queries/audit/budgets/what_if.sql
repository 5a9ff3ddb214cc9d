-- One row: what a harness would have done that checks $new_limit before each model call, as budget_overrun expects.
-- The call that meets the limit is saved, and so is every later one in its run or, for cost, its session.
WITH uses AS MATERIALIZED (
    SELECT session_id, verdict, used, state FROM budget_uses WHERE budget = $of_budget
),
-- Only these are replayed: the window below would otherwise sort every model call in the store.
candidates AS (
    SELECT session_id, verdict
    FROM uses
    WHERE used IS NOT NULL AND if($of_budget = 'cost_usd', used >= $new_limit, session_id IN (
        SELECT session_id FROM model_calls WHERE $new_limit <= CASE $of_budget
            WHEN 'steps' THEN step - 1
            WHEN 'seconds' THEN seconds_before
            WHEN 'tokens_per_turn' THEN input_tokens + coalesce(output_tokens, 0)
        END
    ))
),
replayed AS (
    SELECT
        session_id, verdict, span_id, start_time, cost_usd, failed,
        if($of_budget = 'cost_usd', session_id, trace_id) AS stretch,
        $new_limit <= CASE $of_budget
            WHEN 'steps' THEN step - 1
            WHEN 'seconds' THEN seconds_before
            WHEN 'tokens_per_turn' THEN if(
                NOT follows_compaction AND lag(agent) OVER calls IS NOT DISTINCT FROM agent,
                lag(input_tokens + coalesce(output_tokens, 0)) OVER calls, NULL
            )
            ELSE round(sum(cost_usd) OVER calls - coalesce(cost_usd, 0), 9)
        END AS meets_the_limit
    FROM model_calls
    JOIN candidates USING (session_id)
    WINDOW calls AS (PARTITION BY stretch ORDER BY start_time, span_id)
),
saved AS (
    FROM replayed
    JOIN (SELECT stretch, min(start_time) AS cut_time FROM replayed WHERE meets_the_limit GROUP BY stretch)
        USING (stretch)
    WHERE start_time >= cut_time
),
cut_off AS (
    SELECT
        session_id, verdict, arg_min(span_id, start_time) AS span_id, min(start_time) AS start_time,
        count(*) AS saved_calls, sum(cost_usd) AS saved_usd,
        count(*) FILTER (cost_usd IS NULL AND NOT failed) AS unpriced
    FROM saved
    GROUP BY session_id, verdict
)
SELECT
    count(*) FILTER (verdict = 'healthy') AS healthy_cut_off,
    count(*) FILTER (verdict <> 'healthy') AS others_cut_off,
    coalesce(sum(cut_off.saved_calls), 0)::BIGINT AS saved_calls,
    if(count(*) = 0, 0, sum(cut_off.saved_usd)) AS saved_usd,
    coalesce(sum(unpriced), 0)::BIGINT AS unpriced_calls,
    (SELECT count(*) FROM uses WHERE verdict = 'healthy' AND used IS NOT NULL) AS healthy,
    (SELECT count(*) FROM uses WHERE used IS NULL) AS unknown,
    (SELECT count(*) FROM uses WHERE state = 'exhausted' AND used < $new_limit) AS stopped_sooner,
    coalesce(
        max_by(
            {session_id: session_id, span_id: span_id, start_time: start_time, saved_calls: cut_off.saved_calls},
            (cut_off.saved_calls, session_id), 5
        ) FILTER (verdict = 'healthy'),
        []
    ) AS examples
FROM cut_off
