-- One row per session, judged as if its muted findings had not fired. $verdicts: worst first.
WITH worst AS (
    SELECT
        session_id,
        arg_min({verdict: verdict, sentence: sentence}, (list_position($verdicts, verdict), sentence)) AS worst
    FROM problems
    ANTI JOIN (SELECT trace_id, span_id, rule AS kind FROM findings WHERE muted) USING (trace_id, span_id, kind)
    GROUP BY session_id
),
found AS (
    SELECT
        session_id,
        list({rule: rule, family: family, message: message} ORDER BY start_time, span_id, rule) FILTER (NOT muted)
            AS findings,
        count(*) FILTER (muted) AS muted
    FROM findings
    GROUP BY session_id
)
SELECT
    session_id, service, active_seconds,
    coalesce(worst.verdict, 'healthy') AS verdict,
    if(muted > 0, coalesce(worst.sentence, reason), reason) AS reason,
    coalesce(findings, []) AS findings,
    coalesce(muted, 0) AS muted
FROM sessions
LEFT JOIN worst USING (session_id)
LEFT JOIN found USING (session_id)
ORDER BY start_time, session_id
