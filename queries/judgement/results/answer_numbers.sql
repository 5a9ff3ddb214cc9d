SELECT
    answer.session_id, answer.trace_id, position, text, value, is_assertion, source,
    origin.trace_id AS source_trace_id, origin.span_id AS source_span_id, source_tool, source_text
FROM _answer_numbers
JOIN _ids AS answer ON answer.n = answer_n
LEFT JOIN _ids AS origin ON origin.n = source_n
