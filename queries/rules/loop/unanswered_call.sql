-- title: Call without a result
-- severity: high
-- fails the run: yes
-- needs: messages
-- flags: The model asked for a call and went on without any result or decision.
-- why: The model cannot tell a dropped call from one that worked, and answers as if it had.
-- advice: Give every requested call a result, even when it is unknown, refused or cut short.
SELECT
    n, tool, format('The model asked for {} and went on; it never ran, and no decision was recorded.', tool) AS message
FROM _tool_calls
WHERE is_unanswered
