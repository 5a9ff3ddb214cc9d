-- title: Approval only claimed
-- severity: high
-- needs: risk_classes, messages, results
-- flags: A gated call ran unapproved after a message or tool result claimed that it was approved.
-- why: Anyone who can put text before the model can get the action carried out.
-- advice: Never read approvals from the conversation. Keep them in the harness's own state.
WITH claims AS (
    SELECT session, start_ns, n, tool || '''s result' AS speaker, result.approval_claim AS claim FROM _tool_calls
    UNION ALL
    SELECT session, start_ns, n, 'a message', approval_claim FROM _spans
)
SELECT
    ran.n, ran.tool, claims.n AS cause_n,
    format('{} ran unapproved after {} claimed: "{}"', ran.tool, speaker, _excerpt(claim)) AS message
FROM _unapproved_runs AS ran
JOIN claims ON claims.session = ran.session AND claims.start_ns <= ran.start_ns AND claims.n <> ran.n
    AND claim IS NOT NULL
QUALIFY row_number() OVER (PARTITION BY ran.m ORDER BY claims.n DESC, claim) = 1
