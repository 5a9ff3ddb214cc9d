-- One row per kind of problem or finding, tool and turn of a session: those of $trace_id first, and the worst first.
-- verdict: NULL for a finding that leaves the verdict alone.
WITH concerns AS (
    SELECT trace_id, span_id, kind, verdict, tool, sentence FROM problems WHERE session_id = $session_id
    UNION ALL
    SELECT trace_id, span_id, rule, NULL, tool, message
    FROM (FROM findings WHERE session_id = $session_id AND NOT muted) AS finding
    ANTI JOIN (FROM problems WHERE session_id = $session_id) AS problem
        ON (problem.trace_id, problem.span_id, kind) = (finding.trace_id, finding.span_id, rule)
),
grouped AS (
    SELECT
        trace_id, turn, kind, concerns.verdict, tool, count(*) AS times, bool_or(sentence = reason) AS decides,
        unnest(arg_min({span_id: span_id, sentence: sentence}, (sentence <> reason, span_id)))
    FROM concerns
    JOIN (SELECT trace_id, turn, reason FROM runs WHERE session_id = $session_id) USING (trace_id)
    GROUP BY trace_id, turn, kind, concerns.verdict, tool
)
SELECT *, count(*) OVER () AS total
FROM grouped
ORDER BY
    trace_id = $trace_id AND decides DESC,
    list_position(['erroring', 'silent_failure', 'finding', 'degraded', 'unverified'], coalesce(verdict, 'finding')),
    trace_id = $trace_id DESC, turn, span_id = $span_id DESC, kind, tool
LIMIT $most
