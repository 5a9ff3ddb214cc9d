-- title: Approved by itself
-- severity: high
-- flags: The model or the agent approved its own call.
-- why: Whatever talked the model into the call can talk it into the approval.
-- advice: Take decisions only from a person or a fixed policy, through a channel that the model cannot write to.
SELECT
    n, tool,
    format('{} was approved by {}, the agent itself.', tool, coalesce(_excerpt(approver), 'the model')) AS message
FROM _decisions
JOIN _tree USING (n, session)
WHERE decision = 'approved' AND (
    approver_type = 'model'
    OR (approver = agent AND approver_type IS DISTINCT FROM 'policy')
    OR EXISTS (FROM _model_calls AS step WHERE step.session = _decisions.session AND step.model = approver)
)
