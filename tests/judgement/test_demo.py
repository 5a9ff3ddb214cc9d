"""What must hold of any store, checked on the samples."""

import pytest

from tracemelon.queries.catalog import load_rules
from tracemelon.queries.verdicts import VERDICTS

KEYS = {
    "traces": "trace_id",
    "sessions": "session_id",
    "runs": "trace_id",
    "model_calls": "trace_id, span_id",
    "tool_calls": "session_id, position",
    "findings": "trace_id, span_id, rule",
    "budgets": "session_id, budget",
}
TOTALS = {
    "runs": "count(*) FROM runs WHERE",
    "model_calls": "count(*) FROM model_calls WHERE",
    "input_tokens": "sum(input_tokens) FROM model_calls WHERE",
    "output_tokens": "sum(output_tokens) FROM model_calls WHERE",
    "tool_calls": "count(*) FROM tool_calls WHERE outcome <> 'not_run' AND",
    "failed_calls": "count(*) FROM tool_calls WHERE outcome IN ('error', 'degraded') AND",
    "hidden_calls": "count(*) FROM tool_calls WHERE hidden AND",
    "unverified_calls": "count(*) FROM tool_calls WHERE outcome = 'unverified' AND",
    "red_spans": "count(*) FROM spans WHERE is_red AND",
}


def rows(store, sql):
    return [tuple(row.values()) for row in store.query(sql).to_pylist()]


def test_every_family_of_rules_fires_and_every_verdict_occurs(demo_store):
    assert set(rows(demo_store, "SELECT family FROM findings")) == {(rule.family,) for rule in load_rules()}
    assert set(rows(demo_store, "SELECT verdict FROM sessions")) == {(verdict,) for verdict in VERDICTS}


def test_the_experiment_gives_the_published_table(demo_store):
    assert rows(
        demo_store,
        """
        WITH experiment AS (FROM tool_calls WHERE session_id LIKE 'experiment-%')
        SELECT strategy, detected, failures, false_alarms, all_green_sessions, failed_sessions
        FROM detection_gaps_in(experiment)
    """,
    )[:4] == [
        ("exceptions", 23, 156, 0, 108, 131),
        ("http_status", 44, 156, 0, 89, 131),
        ("contract", 156, 156, 0, 0, 131),
        ("empty_result", 132, 156, 32, 11, 131),
    ]


def test_without_the_contract_only_the_blocked_look_ups_are_missed(demo_store):
    assert rows(
        demo_store,
        """
        SELECT by_tracemelon, count(*) FROM tool_calls
        WHERE session_id LIKE 'experiment-%' AND outcome IN ('error', 'degraded') GROUP BY ALL ORDER BY ALL
    """,
    ) == [(False, 43), (True, 113)]


@pytest.mark.parametrize(("table", "key"), KEYS.items())
def test_keys_are_unique(demo_store, table, key):
    assert rows(demo_store, f"SELECT {key} FROM {table} GROUP BY ALL HAVING count(*) > 1") == []


@pytest.mark.parametrize(("column", "total"), TOTALS.items(), ids=TOTALS)
def test_a_sessions_totals_agree_with_its_rows(demo_store, column, total):
    differs = f"s.{column} IS DISTINCT FROM (SELECT {total} session_id = s.session_id)"
    assert rows(demo_store, f"SELECT session_id FROM sessions AS s WHERE {differs}") == []


@pytest.mark.parametrize("table", ["model_calls", "tool_calls", "findings", "problems", "approvals", "compactions"])
def test_every_cited_span_is_in_its_session(demo_store, table):
    assert rows(demo_store, f"SELECT span_id FROM {table} ANTI JOIN spans USING (session_id, trace_id, span_id)") == []


@pytest.mark.parametrize(
    "broken",
    [
        "sessions WHERE reason IS NULL OR (cause_span_id IS NULL) <> (verdict = 'healthy')",
        "sessions WHERE verdict = 'erroring' AND red_spans = 0",
        "findings WHERE message IS NULL",
        "problems WHERE sentence IS NULL",
        "tool_calls WHERE (failure_kind IS NOT NULL AND evidence IS NOT NULL) <> (outcome IN ('error', 'degraded'))",
        "budgets GROUP BY session_id HAVING count(*) <> 4",
    ],
)
def test_no_row_contradicts_itself_or_lacks_its_explanation(demo_store, broken):
    assert rows(demo_store, f"SELECT session_id FROM {broken}") == []
