-- One row per hit on a page of search results, in its order: what to show of it. Apart from the search itself, so that
-- the texts of only these few are read. A healthy turn of a suspect session gets the session's reason.
WITH hits AS (
    SELECT
        unnest($sessions)::VARCHAR AS session_id, unnest($traces)::VARCHAR AS trace_id,
        unnest(range(len($traces))) AS place
)
SELECT
    session.verdict, coalesce(session.service, trace.service) AS service, user_id,
    coalesce(run.start_time, session.start_time, trace.start_time) AS start_time,
    if(run.verdict <> 'healthy', run.reason, session.reason) AS reason,
    if(run.trace_id IS NULL, coalesce(session.question, trace.name), run.question) AS question,
    if(run.trace_id IS NULL, session.final_answer, run.answer) AS answer
FROM hits
LEFT JOIN (FROM sessions WHERE session_id IN (SELECT unnest($sessions))) AS session
    ON session.session_id = hits.session_id
LEFT JOIN (FROM runs WHERE trace_id IN (SELECT unnest($traces))) AS run ON run.trace_id = hits.trace_id
LEFT JOIN (FROM traces WHERE trace_id IN (SELECT unnest($traces))) AS trace
    ON trace.trace_id = hits.trace_id AND hits.session_id = ''
ORDER BY place
