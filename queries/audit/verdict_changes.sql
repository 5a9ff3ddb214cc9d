-- One row per pair of a session's old verdict and its different new one, with some of those sessions.
SELECT before.verdict AS before, after.verdict AS after, count(*) AS sessions, min(session_id, 3) AS examples
FROM before
JOIN after USING (session_id)
WHERE before.verdict <> after.verdict
GROUP BY ALL
ORDER BY sessions DESC, 1, 2
