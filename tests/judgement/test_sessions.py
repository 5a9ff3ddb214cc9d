import pytest

NO_ID = {"gen_ai.conversation.id": None}


def two_turns(story, attributes):
    for answer in ("First.", "Second."):
        story.user(attributes=NO_ID | attributes)
        story.answer(answer)


@pytest.mark.parametrize(
    "key",
    [
        "gen_ai.conversation.id",
        "session.id",
        "langfuse.session.id",
        "traceloop.association.properties.thread_id",
        "ai.telemetry.metadata.sessionId",
        "spring.ai.chat.client.conversation.id",
        "mastra.metadata.threadId",
        "acme.chatSessionId",
    ],
)
def test_traces_that_share_a_conversation_key_are_one_session(story, key):
    two_turns(story, {key: story.name})
    session = story.judge().session
    assert (session.session_id, session.runs, session.final_answer) == (story.name, 2, "Second.")


@pytest.mark.parametrize(
    "attributes",
    [
        {},
        {"mcp.session.id": "m-1"},
        {"thread.id": 140},
        {"session.id": ""},
        {"session.id": "None"},
    ],
    ids=str,
)
def test_otherwise_each_trace_is_a_session(story, attributes):
    two_turns(story, attributes)
    judged = story.judge()
    assert [session.session_id for session in judged.sessions] == [run.trace_id for run in judged.runs]
    assert len(judged.sessions) == 2


def test_the_key_may_be_on_any_span_and_a_standard_one_wins(story):
    story.user(attributes=NO_ID | {"acme.thread_id": "other"})
    story.answer(attributes={"session.id": story.name})
    assert story.judge().session.session_id == story.name


@pytest.mark.parametrize(
    "attributes",
    [{"http.response.status_code": 200}, {"mcp.method.name": "tools/call", "gen_ai.tool.name": "search"}],
    ids=["request", "mcp client"],
)
def test_a_trace_with_no_call_and_no_key_is_no_session(story, attributes):
    story.span("work", attributes, kind="client")
    judged = story.judge()
    assert (judged.sessions, [trace.session_id for trace in judged.traces]) == ([], [None])


def test_a_conversation_id_alone_makes_an_unverified_session(story):
    story.user()
    assert story.judge().verdict == "unverified"


def test_the_verdict_is_the_worst_runs_and_the_ending_is_the_last_runs(story):
    story.call(returns={"error": "forbidden"})
    story.user()
    story.answer("Goodbye.")
    judged = story.judge()
    assert [run.verdict for run in judged.runs] == ["silent_failure", "healthy"]
    assert (judged.verdict, judged.session.stop_reason, judged.session.final_answer) == (
        "silent_failure",
        "answered",
        "Goodbye.",
    )


def test_a_trace_that_only_carries_the_key_does_not_end_the_session(story):
    story.answer("Goodbye.")
    story.end()
    story.span("POST /feedback", {"session.id": story.name}, kind="server")
    assert story.judge().session.final_answer == "Goodbye."


def test_a_run_without_its_root_is_incomplete_and_has_not_failed(story):
    story.lose(story.user())
    story.call()
    judged = story.judge()
    assert (judged.verdict, judged.session.stop_reason, judged.outcomes) == ("healthy", "incomplete", ["ok"])


def test_a_run_under_another_services_span_is_complete(story):
    with story.within("gateway") as gateway:
        story.lose(gateway)
        story.user()
        story.answer()
        story.end()
    assert story.judge().session.stop_reason == "answered"
