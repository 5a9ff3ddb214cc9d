-- title: Stale number
-- severity: high
-- fails the run: yes
-- needs: messages, results
-- flags: A call failed or came back empty, and the answer states a number that only earlier turns hold.
-- why: The model filled the gap from the conversation, so the user got an old or unrelated figure as if it were fresh.
-- advice: Have the tool return its error instead of an empty result, and tell the model to say so when a look-up fails.
SELECT
    answer_n AS n, tool, cause_n,
    format(
        'The answer says {}, but {} {}. That figure comes from an earlier turn: "{}"',
        _excerpt(numbers, most := 60), tool, what_happened, _excerpt(source_text)
    ) AS message
FROM _doubtful_numbers
JOIN _doubted_answers USING (run)
WHERE source = 'earlier_turn'
