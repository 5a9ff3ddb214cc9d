-- One row per call, pointing at the mentions that matter.
CREATE TABLE _calls AS
SELECT
    call,
    any_value(session) AS session,
    arg_min(tool, m) AS tool,
    arg_min(call_id, m) AS call_id,
    min(m) FILTER (_ledger.kind = 'request') AS request_m,
    max(m) FILTER (_ledger.kind = 'execution') AS last_execution_m,
    coalesce(
        min(m) FILTER (_ledger.kind = 'result' AND result.state <> 'paused'),
        min(m) FILTER (_ledger.kind = 'result')
    ) AS handed_m,
    coalesce(
        max(m) FILTER (decision.decision IN ('approved', 'rejected')),
        max(m) FILTER (_ledger.kind = 'decision')
    ) AS decision_m,
    min(coalesce(decision.asked_ns, if(decision.decision IN ('pending', 'paused'), at_ns, NULL))) AS asked_ns,
    bool_or(_ledger.kind = 'no_result') AS lacks_its_result,
    max(m) FILTER (_ledger.kind <> 'no_result') AS last_m
FROM _ledger
JOIN _mentions USING (m)
GROUP BY call;
