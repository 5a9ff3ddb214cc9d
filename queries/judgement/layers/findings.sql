-- One row per rule and span that it fired on.
CREATE TABLE _findings AS
WITH once AS (
    SELECT
        rule, n, min(tool) AS tool, min(budget) AS budget, min(cause_n) AS cause_n,
        string_agg(DISTINCT message, ' ' ORDER BY message) AS message
    FROM _fired
    GROUP BY rule, n
)
SELECT
    once.*, run, session, role, red_above, start_ns, family, severity, title, fails_the_run,
    EXISTS (
        FROM _mutes
        WHERE _mutes.rule = once.rule
            AND (_mutes.tool IS NULL OR once.tool GLOB _mutes.tool)
            AND (_mutes.agent IS NULL OR _spans.agent GLOB _mutes.agent)
    ) AS muted
FROM once
JOIN _rules USING (rule)
JOIN _spans USING (n)
SEMI JOIN _runs USING (run);
