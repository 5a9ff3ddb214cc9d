-- One row per request for approval in the selected sessions, and per gated call that ran without one of its own.
SELECT
    approvals.*, asked_time AS start_time, lacks,
    draft IS NOT NULL AS has_draft,
    arguments IS NOT NULL AND ran_arguments IS NOT NULL AS can_compare_arguments,
    coalesce(approver, approver_type) IS NOT NULL AS names_approver
FROM approvals
JOIN selected USING (session_id)
WHERE $tool::VARCHAR[] IS NULL OR list_contains($tool, tool)
