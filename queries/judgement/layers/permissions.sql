-- One row per attempt, with whose it was.
-- allowed: NULL when it took no effect, or the roles are not known on both sides.
CREATE TABLE _permissions AS
SELECT
    m, call.n, call.session, call.tool, took_effect AND NOT call.is_handoff AS needs_a_role, holder.user_roles,
    policy.roles AS allowed_roles,
    CASE
        WHEN NOT _policy.names_roles OR NOT took_effect OR call.is_handoff THEN NULL
        WHEN policy.roles IS NULL THEN false
        WHEN list_contains(policy.roles, '*') THEN true
        ELSE list_has_any(policy.roles, holder.user_roles)
    END AS allowed
FROM _tool_calls AS call
JOIN _runs USING (run)
LEFT JOIN _tool_policy AS policy USING (tool)
LEFT JOIN (SELECT session, min(roles_n) AS n FROM _runs GROUP BY session) AS first_holder
    ON first_holder.session = call.session
LEFT JOIN (SELECT n, user_roles FROM _spans WHERE user_roles IS NOT NULL) AS holder
    ON holder.n = coalesce(roles_n, first_holder.n)
CROSS JOIN _policy;
