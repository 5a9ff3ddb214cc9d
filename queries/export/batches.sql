-- One row per batch of whole traces to export, each of about $batch_bytes, in the order in which they are stored.
-- file: the Parquet file that holds them, when Spark left them out of the store.
-- $ids: sessions or traces to keep to; NULL for no such limit. $everything: traces that are no session count too.
WITH chosen AS (
    SELECT trace_id
    FROM traces
    WHERE ($everything OR session_id IN (SELECT session_id FROM selected))
        AND ($ids::VARCHAR[] IS NULL OR list_contains($ids, session_id) OR list_contains($ids, trace_id))
),
sizes AS (
    SELECT trace_id, min(rowid) AS place, sum(500 + strlen(attributes) + strlen(events) + strlen(resource)) AS bytes
    FROM records
    SEMI JOIN chosen USING (trace_id)
    GROUP BY trace_id
),
batched AS (
    SELECT trace_id, sum(bytes) OVER (ORDER BY place) // $batch_bytes AS batch FROM sizes
)
SELECT to_json(list(trace_id)) AS trace_ids, file
FROM (FROM batched UNION ALL BY NAME SELECT trace_id, file FROM elsewhere SEMI JOIN chosen USING (trace_id))
GROUP BY batch, file
ORDER BY batch, file
