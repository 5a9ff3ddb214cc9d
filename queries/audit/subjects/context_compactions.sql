-- One row per compaction in a selected session.
SELECT
    session_id, lacks,
    EXISTS (FROM approvals WHERE approvals.session_id = compactions.session_id AND decided_time <= compactions.time)
        AS follows_a_decision
FROM compactions
JOIN selected USING (session_id)
