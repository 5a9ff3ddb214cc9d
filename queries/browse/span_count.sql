-- One row: the number of spans in the selected sessions, or with $everything in the whole store.
SELECT coalesce(sum(spans), 0)::BIGINT AS spans
FROM traces
WHERE $everything OR session_id IN (SELECT session_id FROM selected)
