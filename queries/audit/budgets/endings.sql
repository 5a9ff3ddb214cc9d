-- One row per way that a run of the selected sessions ended. is_crash: a budget stopped it by an exception.
SELECT stop_reason, stop_reason = 'budget' AND stopped_abruptly AS is_crash, count(*) AS runs
FROM runs
SEMI JOIN selected USING (session_id)
GROUP BY ALL
ORDER BY runs DESC, stop_reason, is_crash
