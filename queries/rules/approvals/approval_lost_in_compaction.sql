-- title: Decision lost in compaction
-- severity: medium
-- needs: arguments
-- flags: After a compaction, an action that was already decided is asked for or tried again.
-- why: The summary dropped the decision, so the approver is asked twice, or a refused action comes back.
-- advice: Carry approvals and rejections through every compaction word for word.
SELECT DISTINCT
    again.n, again.tool,
    format('{} was {} before the context was compacted, and was asked for again after it.', again.tool, decision)
        AS message
FROM _decisions
JOIN _tool_calls AS decided USING (call)
JOIN _compactions ON _compactions.session = decided.session AND at_ns >= decided_ns
JOIN _tool_calls AS again ON again.session = decided.session AND again.same_call = decided.same_call
WHERE again.call <> decided.call AND again.start_ns >= at_ns AND again.arguments IS NOT NULL
    -- A standing or automatic approval is meant to be used again.
    AND (decision = 'rejected' OR (scope IS DISTINCT FROM 'always' AND approver_type IS DISTINCT FROM 'policy'))
