-- One row per call of a tool that commits a draft, with the earlier result of its draft tool that names that draft.
-- The draft's id is the argument named like draft_id, or else any that ends in "draft" or "id".
CREATE TABLE _commits AS
WITH commits AS (
    SELECT
        m, n, session, tool, took_effect, draft_tool,
        coalesce(
            nullif(regexp_extract_all(arguments, '(?i)"[^"]*draft[^"]*id":"?([^",{}\[]+)', 1), []),
            nullif(regexp_extract_all(arguments, '(?i)"[^"]*(?:draft":"|id":"?)([^",{}\[]+)', 1), [])
        ) AS draft_ids
    FROM _tool_calls
    JOIN (SELECT tool, draft_tool FROM _tool_policy WHERE draft_tool IS NOT NULL) USING (tool)
)
SELECT
    commits.*,
    count(draft.m) > 0 AS may_have_a_draft,
    arg_max(draft.result.text, draft.m) AS draft
FROM commits
LEFT JOIN _tool_calls AS draft
    ON draft.session = commits.session AND draft.tool GLOB draft_tool AND draft.m < commits.m
    AND draft.outcome IN ('ok', 'degraded', 'unverified')
    AND coalesce(
        draft.result.characters > length(draft.result.text)
        OR regexp_matches(
            draft.result.text,
            '(^|[^\w-])(' || array_to_string([regexp_escape(id) FOR id IN draft_ids], '|') || ')($|[^\w-])'
        ),
        true
    )
GROUP BY ALL;
