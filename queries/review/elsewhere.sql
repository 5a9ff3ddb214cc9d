-- At most one row: where the spans of a trace's session are, when they are not in the store. One file holds them all.
SELECT file, judged_by <> (SELECT judged_by FROM store_info) AS is_outdated
FROM elsewhere
WHERE trace_id = $trace_id
