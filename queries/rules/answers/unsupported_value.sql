-- title: Number from nowhere
-- severity: high
-- fails the run: yes
-- needs: messages, results
-- flags: A call failed or came back empty, and the answer states a number with no source at all.
-- why: No result, question or prompt holds the number or adds up to it, so the model most likely made it up.
-- advice: Hand the model an explicit error, and tell it never to give a figure that a tool did not return.
SELECT
    answer_n AS n, tool, cause_n,
    format(
        'The answer says {}, but {} {}. That figure is in nothing that the model saw.',
        _excerpt(numbers, most := 60), tool, what_happened
    ) AS message
FROM _doubtful_numbers
JOIN _doubted_answers USING (run)
WHERE source = 'nowhere'
