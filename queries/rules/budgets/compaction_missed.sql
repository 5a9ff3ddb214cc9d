-- title: Compaction missed
-- severity: low
-- needs: token_limit, tokens
-- flags: Two model calls in a row use over 80% of the token limit, with no compaction between.
-- why: One more tool result will hit the limit and end the run.
-- advice: Summarise or drop old turns once the context passes 80% of the limit, and record a compaction event.
SELECT
    min(n) AS n,
    format(
        'Model calls in a row used {:,} and {:,} of {}, with no compaction between.',
        arg_min(previous_tokens, n), arg_min(tokens, n), _amount('tokens_per_turn', arg_min(allowed_tokens, n))
    ) AS message
FROM _steps
WHERE least(tokens, coalesce(previous_tokens, 0)) > 0.8 * allowed_tokens AND tokens IS NOT NULL
    AND NOT follows_compaction
GROUP BY scope_n
