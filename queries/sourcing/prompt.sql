-- One row per record that may hold the prompt of the span $span_id: itself, its log records and its parent.
-- Newest first.
WITH trace AS (
    SELECT span_id, parent_span_id FROM records WHERE trace_id = $trace_id
)
SELECT
    span_id <> $span_id AND NOT is_log AS is_parent,
    '{"name":' || to_json(name) || ',"attributes":' || attributes || ',"events":' || events || '}' AS content
FROM records
WHERE trace_id = $trace_id AND (
    span_id IN ($span_id, (SELECT any_value(parent_span_id) FROM trace WHERE span_id = $span_id))
    OR (is_log AND parent_span_id = $span_id)
)
ORDER BY start_ns DESC
