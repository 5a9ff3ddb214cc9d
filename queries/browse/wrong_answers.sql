-- One row per wrong answer worth a look. Stale numbers lead, and no rule takes a third place while another waits.
-- Within a rule, answers whose call shows no sign of failing come first, since nothing else would bring them to light.
WITH wrong AS (
    SELECT findings.*
    FROM findings
    SEMI JOIN selected USING (session_id)
    ANTI JOIN (FROM reviews WHERE status IN ('false_alarm', 'fixed')) USING (session_id)
    WHERE family = 'answers' AND NOT muted
    QUALIFY row_number() OVER (
        PARTITION BY session_id ORDER BY rule <> 'stale_value', start_time DESC, span_id, rule
    ) = 1
),
unlike AS (
    FROM wrong QUALIFY row_number() OVER (PARTITION BY message ORDER BY start_time DESC, session_id) = 1
),
ranked AS (
    SELECT
        unlike.*,
        row_number() OVER (
            PARTITION BY rule ORDER BY unverified.span_id IS NULL, start_time DESC, unlike.session_id
        ) AS place
    FROM unlike
    LEFT JOIN (SELECT DISTINCT session_id, span_id FROM tool_calls WHERE outcome = 'unverified') AS unverified
        ON unverified.session_id = unlike.session_id AND unverified.span_id = unlike.cause_span_id
),
chosen AS (
    SELECT *, row_number() OVER (ORDER BY place > 2, rule <> 'stale_value', place, rule) AS position
    FROM ranked
    QUALIFY position <= $most
)
SELECT session_id, rules.title AS rule_title, chosen.start_time, message, runs.verdict, answer
FROM chosen
JOIN rules ON rules.name = chosen.rule
JOIN runs USING (session_id, trace_id)
ORDER BY position
