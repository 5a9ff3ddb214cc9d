-- One row per tool that ran, in the order in which to give them a result contract: lookups and calculations first,
-- since answers rest on them, then by the harm seen. Tools whose calls all have one come last.
WITH calls AS (
    SELECT
        tool, count(*) AS calls,
        count(*) FILTER (outcome IN ('error', 'degraded')) AS failures,
        count(*) FILTER (hidden) AS hidden,
        count(*) FILTER (outcome = 'unverified') AS unverified,
        count(contract_status) AS with_contract,
        bool_or(is_lookup) IS true AS is_lookup
    FROM selected_calls
    WHERE outcome <> 'not_run'
    GROUP BY tool
),
answers AS (
    SELECT tool, count(DISTINCT session_id) AS wrong_answers
    FROM findings
    SEMI JOIN selected USING (session_id)
    WHERE family = 'answers' AND NOT muted
    GROUP BY tool
)
SELECT calls.*, coalesce(wrong_answers, 0) AS wrong_answers, with_contract < calls.calls AS needs_contract
FROM calls
LEFT JOIN answers USING (tool)
ORDER BY needs_contract DESC, is_lookup DESC, wrong_answers DESC, hidden + unverified DESC, calls.calls DESC, tool
