-- One row per compaction of the context. `runs_compacted` is a state, so only its start is one.
CREATE TABLE _compactions AS
WITH recorded AS (
    SELECT n, session, agent, unnest(compactions, max_depth := 2) FROM _spans WHERE compactions IS NOT NULL
)
FROM recorded
UNION ALL BY NAME
SELECT n, session, agent, start_ns - 1 AS at_ns
FROM _model_calls
WHERE session IN (SELECT session FROM _model_calls WHERE runs_compacted)
    AND session NOT IN (SELECT session FROM recorded)
QUALIFY runs_compacted AND lag(runs_compacted) OVER (PARTITION BY session, agent ORDER BY n) IS NOT true;
