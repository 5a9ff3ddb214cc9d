-- One row per way of instrumenting, replayed on the selected calls.
FROM detection_gaps_in(selected_calls)
