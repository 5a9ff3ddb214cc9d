-- One row per way that a run of the selected sessions ended. is_crash: a budget stopped it by an exception.
SELECT
    runs.stop_reason, runs.stop_reason = 'budget' AND stopped_abruptly AS is_crash, count(*) AS runs,
    bool_or(runs.stop_reason = selected.stop_reason) AS ends_a_session
FROM runs
JOIN selected USING (session_id)
GROUP BY ALL
ORDER BY count(*) DESC, runs.stop_reason, is_crash
