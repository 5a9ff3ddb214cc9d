-- One page of the pressed sessions: overruns, then stops, then near misses, each the newest first.
FROM pressed
WHERE $burner::VARCHAR IS NULL OR burner = $burner
ORDER BY list_position(['overrun', 'exhausted', 'near'], standing), start_time DESC, session_id
LIMIT $limit OFFSET $offset
