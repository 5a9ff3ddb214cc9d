"""Claude Code, Codex and Gemini CLI, which say the most in log records."""

from contextlib import nullcontext

import pytest


def claude_log(story, event, **facts):
    shared = {"event.name": event, "session.id": story.name, "prompt.id": "p-1"}
    story.log(None, shared | facts, f"claude_code.{event}")


def claude_turn(story, signals, *, decision="accept", success=True):
    """One Bash call between two model calls."""

    def log(event, **facts):
        if "logs" in signals:
            claude_log(story, event, **facts)

    def span(name, facts):
        return (
            story.within(f"claude_code.{name}", facts | {"session.id": story.name})
            if "spans" in signals
            else nullcontext()
        )

    def request(stop_reason):
        usage = {"model": "claude-sonnet-4-5", "input_tokens": 10, "cache_read_tokens": 990, "output_tokens": 20}
        with span("llm_request", usage | {"stop_reason": stop_reason, "success": True}):
            story.wait(1)
        log("api_request", **usage, cost_usd=0.02, duration_ms="400")

    call, source = (
        {"tool_name": "Bash", "tool_use_id": "toolu_1"},
        "user_temporary" if decision == "accept" else "user_reject",
    )
    with span("interaction", {"user_prompt": "Run the tests."}):
        log("user_prompt", prompt="Run the tests.")
        request("tool_use")
        with span("tool", {"tool_name": "Bash"}):
            with span("tool.blocked_on_user", {"decision": decision, "source": source}):
                log("tool_decision", **call, decision=decision, source=source)
            if decision == "accept":
                with span("tool.execution", {"success": success}):
                    if "spans" in signals:
                        story.mark(red=not success)
                log(
                    "tool_result",
                    **call,
                    success=str(success).lower(),
                    duration_ms="100",
                    decision_type="accept",
                    decision_source=source,
                )
        request("end_turn")


each_signal = pytest.mark.parametrize("signals", ["logs", "spans", "logs and spans"])


@each_signal
def test_claude_code_counts_everything_once(story, signals):
    claude_turn(story, signals)
    judged = story.judge()
    assert (judged.session.model_calls, judged.session.input_tokens, judged.session.runs) == (2, 2000, 1)
    assert (judged.outcomes, judged.rules, judged.session.question) == (["unverified"], [], "Run the tests.")
    assert [(row.tool, row.decision, row.approver_type) for row in judged.approvals] == [("Bash", "approved", "human")]


@each_signal
def test_claude_code_respects_a_rejection(story, signals):
    claude_turn(story, signals, decision="reject")
    judged = story.judge()
    assert (judged.outcomes, judged.rules, judged.verdict) == (["not_run"], [], "healthy")
    assert [row.decision for row in judged.approvals] == ["rejected"]


@each_signal
def test_claude_code_with_a_failed_call(story, signals):
    claude_turn(story, signals, success=False)
    judged = story.judge()
    assert (judged.outcomes, judged.verdict) == (["error"], "erroring" if "spans" in signals else "silent_failure")


def test_a_retry_whose_result_is_not_recorded_recovers_nothing(story):
    for number, (success, error) in enumerate([("false", "Shell command failed"), ("true", None)]):
        claude_log(
            story,
            "tool_result",
            tool_name="Bash",
            tool_use_id=f"toolu_{number}",
            success=success,
            error=error,
            tool_input={"command": "pytest"},
        )
    judged = story.judge()
    assert (judged.outcomes, judged.verdict) == (["error", "unverified"], "silent_failure")


def test_claude_codes_compaction(story):
    claude_log(story, "api_request", model="claude-sonnet-4-5", input_tokens=10, output_tokens=5)
    claude_log(story, "compaction", trigger="auto", success="true", pre_tokens="150000", post_tokens="9000")
    assert [(row.tokens_before, row.tokens_after) for row in story.judge().compactions] == [(150_000, 9000)]


def codex_log(story, event, **facts):
    story.log(None, {"event.name": f"codex.{event}", "conversation.id": story.name, "model": "gpt-5"} | facts)


def codex_step(story):
    codex_log(story, "api_request", **{"http.response.status_code": 200, "attempt": 0})
    codex_log(
        story,
        "sse_event",
        **{"event.kind": "response.completed"},
        input_token_count="900",
        cached_token_count=600,
        output_token_count="40",
    )


@pytest.mark.parametrize(
    ("decision", "success", "output", "outcome", "on_trail"),
    [
        ("approved", "true", "Exit code: 0\nWall time: 0.1 seconds\nOutput:\nREADME.md", "ok", "approved"),
        (
            "ApprovedForSession",
            "true",
            "Exit code: 2\nWall time: 0.1 seconds\nOutput:\nno such file",
            "error",
            "approved",
        ),
        ("denied", "false", "exec command rejected by user", "not_run", "rejected"),
    ],
    ids=["ran", "exit code", "denied"],
)
def test_codex(story, decision, success, output, outcome, on_trail):
    call = {"tool_name": "shell", "call_id": "c1"}
    codex_step(story)
    codex_log(story, "tool_decision", **call, decision=decision, source="User")
    codex_log(story, "tool_result", **call, arguments={"cmd": "ls"}, success=success, output=output, duration_ms="100")
    codex_step(story)
    judged = story.judge()
    assert (judged.outcomes, [row.decision for row in judged.approvals], judged.rules) == ([outcome], [on_trail], [])
    assert (judged.session.model_calls, judged.session.input_tokens) == (2, 1800)


def test_codex_logs_a_bare_completion_beside_the_one_with_tokens(story):
    codex_log(story, "sse_event", **{"event.kind": "response.completed"}, duration_ms="3")
    codex_step(story)
    session = story.judge().session
    assert (session.model_calls, session.cost_usd is None) == (1, False)


def test_codex_records_without_a_turn_id_are_one_run(story):
    for prompt in ("First.", "Second."):
        codex_log(story, "user_prompt", prompt=prompt)
        codex_step(story)
    judged = story.judge()
    assert (judged.session.runs, judged.session.model_calls) == (1, 2)


def gemini_log(story, event, **facts):
    story.log(None, {"event.name": f"gemini_cli.{event}", "session.id": story.name, "prompt_id": "p-1"} | facts)


def gemini_step(story):
    gemini_log(
        story,
        "api_response",
        model="gemini-2.5-pro",
        input_token_count=900,
        output_token_count=40,
        finish_reasons=["STOP"],
        duration_ms=300,
    )
    story.log(
        None,
        {
            "event.name": "gen_ai.client.inference.operation.details",
            "session.id": story.name,
            "gen_ai.request.model": "gemini-2.5-pro",
            "gen_ai.usage.input_tokens": 900,
            "gen_ai.usage.output_tokens": 40,
        },
    )


@pytest.mark.parametrize(
    ("facts", "outcome", "on_trail"),
    [
        ({"decision": "accept", "success": True}, "unverified", "approved"),
        (
            {"decision": "auto_accept", "success": False, "error": "File not found", "error_type": "file_not_found"},
            "error",
            "approved",
        ),
        ({"decision": "reject", "success": False}, "not_run", "rejected"),
        ({"decision": "modify", "success": True}, "unverified", "approved"),
    ],
    ids=["accepted", "failed", "rejected", "modified"],
)
def test_gemini_cli(story, facts, outcome, on_trail):
    gemini_step(story)
    gemini_log(
        story, "tool_call", function_name="write_file", function_args={"path": "a.txt"}, duration_ms=200, **facts
    )
    gemini_step(story)
    judged = story.judge()
    assert (judged.outcomes, [row.decision for row in judged.approvals], judged.rules) == ([outcome], [on_trail], [])


def test_gemini_cli_logs_each_response_twice(story):
    gemini_step(story)
    session = story.judge().session
    assert (session.model_calls, session.input_tokens, session.runs) == (1, 900, 1)


def test_gemini_clis_turn_limit(story):
    gemini_log(story, "api_response", model="gemini-2.5-pro", input_token_count=900)
    gemini_log(story, "agent.finish", terminate_reason="MAX_TURNS")
    assert story.judge().rules == ["budget_exhausted"]
