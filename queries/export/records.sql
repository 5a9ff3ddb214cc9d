-- One row per span or log record of the traces in $trace_ids, a JSON list.
FROM records
WHERE trace_id IN (SELECT unnest(from_json($trace_ids, '["VARCHAR"]')))
ORDER BY resource, scope, trace_id, start_ns, span_id
