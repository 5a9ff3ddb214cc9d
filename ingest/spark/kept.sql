-- One row per session whose spans go into the store: it is worth reviewing, or the store has some of them already.
CREATE TABLE kept_sessions AS
SELECT session_id FROM sessions WHERE verdict <> 'healthy'
UNION SELECT session_id FROM findings
UNION SELECT session_id FROM shuffled WHERE was_in_store;

-- As in the store, and with the session of each span; NULL when its trace is no session.
CREATE VIEW records AS
SELECT shuffled.* EXCLUDE (session_id, was_in_store), traces.session_id
FROM shuffled
JOIN traces USING (trace_id)
ORDER BY traces.session_id, trace_id;

CREATE VIEW kept AS
SELECT * EXCLUDE (session_id, was_in_store) FROM shuffled SEMI JOIN kept_sessions USING (session_id);

-- As in the store.
CREATE VIEW elsewhere AS
SELECT trace_id, traces.session_id, file, count(*) AS records, judged_by
FROM shuffled
ANTI JOIN kept_sessions USING (session_id)
JOIN traces USING (trace_id)
CROSS JOIN this_bucket
GROUP BY ALL;
