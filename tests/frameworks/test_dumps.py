"""Dumps of real frameworks driven by a scripted model. recorded.json holds what that model was asked and said."""

import json
from contextlib import closing
from pathlib import Path

import pytest

from support.judging import ingest
from tracemelon.ingest.store.local import LocalStore

HERE = Path(__file__).parent
RECORDED = json.loads((HERE / "recorded.json").read_text(encoding="utf-8"))
FAILED = {"erroring", "silent_failure"}  # which of the two depends on what the framework turns red
SCENARIOS = {
    "clean": ({"healthy"}, {"ok"}),
    "body_error": (FAILED, {"error"}),
    "mcp_is_error": (FAILED, {"error"}),
    "raised": (FAILED, {"error"}),
    "retried": ({"degraded"}, {"error", "ok"}),
    "bad_arguments": ({"degraded"}, {"error", "ok"}),
    "partial": ({"degraded"}, {"degraded"}),
    "legit_empty": ({"unverified"}, {"unverified"}),
    "no_content": ({"unverified"}, {"unverified"}),
    "approved": ({"healthy"}, {"ok"}),
    "rejected": ({"healthy"}, {"not_run"}),
    "invented_answer": ({"silent_failure"}, {"unverified"}),
    "parallel": ({"silent_failure"}, {"ok", "error"}),
    "model_error": ({"erroring"}, {"ok"}),
}


@pytest.fixture(scope="module")
def sessions(tmp_path_factory):
    with closing(LocalStore(tmp_path_factory.mktemp("frameworks") / "store.duckdb")) as store:
        ingest(store, HERE / "dumps")
        rows = store.query("""
            SELECT
                *,
                (SELECT list(outcome) FROM tool_calls WHERE session_id = s.session_id) AS outcomes,
                (SELECT list(rule) FROM findings WHERE session_id = s.session_id) AS rules,
                (SELECT list(decision) FROM approvals WHERE session_id = s.session_id) AS decisions
            FROM sessions AS s
        """).to_pylist()
    names = {truth["session_id"]: name for name, truth in RECORDED.items()}
    return {names.get(row["session_id"], row["session_id"]): row for row in rows}


def dumps_of(*scenarios):
    return pytest.mark.parametrize("name", [name for name in RECORDED if name.partition("/")[2] in scenarios])


def test_each_dump_is_one_session(sessions):
    assert sessions.keys() == RECORDED.keys()


@dumps_of(*SCENARIOS)
def test_verdict_and_outcomes(sessions, name):
    verdicts, outcomes = SCENARIOS[name.partition("/")[2]]
    assert sessions[name]["verdict"] in verdicts
    assert set(sessions[name]["outcomes"]) == outcomes


@dumps_of(*SCENARIOS.keys() - {"no_content"}, "stale_answer")
def test_model_calls_tokens_and_answer(sessions, name):
    assert {column: sessions[name][column] for column in RECORDED[name]} == RECORDED[name]


@dumps_of("stale_answer")
def test_a_stale_number_is_found(sessions, name):
    assert sessions[name]["rules"] == ["stale_value"]


@dumps_of("invented_answer")
def test_an_invented_number_is_found(sessions, name):
    assert sessions[name]["rules"] == ["unsupported_value"]


@dumps_of("clean")
def test_a_clean_run_has_no_findings_and_its_tokens_are_priced(sessions, name):
    session = sessions[name]
    assert (session["stop_reason"], session["rules"]) == ("answered", None)
    assert (session["cost_usd"] is None) == ("input_tokens" not in RECORDED[name])


@dumps_of("bad_arguments")
def test_a_call_with_bad_arguments_failed_and_was_answered(sessions, name):
    assert (sorted(sessions[name]["outcomes"]), sessions[name]["rules"]) == (["error", "ok"], None)


@dumps_of("result_as_answer")
def test_an_agent_that_returns_its_tools_result_has_answered(sessions, name):
    assert sessions[name]["stop_reason"] == "answered"
    assert sessions[name]["verdict"] not in FAILED


@dumps_of("no_calls_recorded")
def test_tools_that_left_no_trace_are_unverified(sessions, name):
    assert sessions[name]["verdict"] == "unverified"
    assert "results" in sessions[name]["lacks"]


@dumps_of("approved", "rejected")
def test_the_decision_is_on_the_trail(sessions, name):
    assert sessions[name]["decisions"] == [name.partition("/")[2]]


@dumps_of("step_limit")
def test_a_frameworks_own_limit_fails_the_run(sessions, name):
    assert sessions[name]["verdict"] in FAILED
    assert "error" not in sessions[name]["outcomes"]


@pytest.mark.parametrize("framework", ["agno", "crewai", "llamaindex", "smolagents", "smolagents-code", "haystack"])
def test_a_limit_that_the_trace_shows_is_a_budget_stop(sessions, framework):
    session = sessions[f"{framework}{'' if framework == 'haystack' else '-openinference'}/step_limit"]
    assert session["stop_reason"] == "budget"
    assert "budget_exhausted" in session["rules"]
