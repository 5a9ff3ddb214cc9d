-- One row per tool that ran in the selected sessions, with its latest call. words: its name in snake case.
-- A hand-off needs no class and no status, and its session does not lack them for its sake.
WITH ran AS (
    SELECT
        tool, count(*) AS calls,
        count(*) FILTER (
            is_gated IS NULL
            AND session_id IN (SELECT session_id FROM sessions WHERE list_contains(lacks, 'risk_classes'))
        ) AS unclassified_calls,
        count(*) FILTER (
            contract_status IS NULL
            AND session_id IN (SELECT session_id FROM sessions WHERE list_contains(lacks, 'contract'))
        ) AS calls_without_status,
        arg_max(session_id, start_time) AS session_id, arg_max(span_id, start_time) AS span_id,
        max(start_time) AS start_time
    FROM selected_calls
    WHERE took_effect
    GROUP BY tool
)
SELECT
    *, lower(regexp_replace(regexp_replace(tool, '([a-z])([A-Z])', '\1_\2', 'g'), '[^A-Za-z0-9]+', '_', 'g')) AS words
FROM ran
