-- When a late span has moved a reviewed session's traces into another session, the review goes with them.
UPDATE reviews SET session_id = moved.new_id
FROM (
    SELECT touched.session_id AS old_id, min(traces.session_id) AS new_id
    FROM touched
    JOIN traces USING (trace_id)
    WHERE touched.session_id IN (SELECT session_id FROM reviews)
        AND touched.session_id NOT IN (SELECT session_id FROM sessions)
        AND traces.session_id NOT IN (SELECT session_id FROM reviews)
    GROUP BY touched.session_id
    QUALIFY old_id = min(old_id) OVER (PARTITION BY new_id)
) AS moved
WHERE reviews.session_id = moved.old_id
