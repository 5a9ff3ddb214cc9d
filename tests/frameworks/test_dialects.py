"""Frameworks that are checked on their documented shapes only."""

import pytest

from support import dialects

FRAMEWORKS = ["older_openllmetry", "adk_schema_1", "adk_with_content_in_logs", "ag2", "mastra", "spring_ai"]
STOCK, EMPTY, FAILURE = {"pallets": 37}, {"items": []}, {"error": "warehouse system unavailable"}


def frameworks(but=None):
    return pytest.mark.parametrize("tell", [getattr(dialects, name) for name in FRAMEWORKS if name != but])


@frameworks()
def test_a_clean_run_is_healthy_with_one_call(story, tell):
    tell(story, STOCK)
    judged = story.judge()
    assert [(call.tool, call.outcome) for call in judged.tool_calls] == [(dialects.TOOL, "ok")]
    assert (judged.verdict, judged.session.stop_reason, judged.rules) == ("healthy", "answered", [])


@frameworks()
def test_tokens_are_counted_once_and_priced(story, tell):
    tell(story, STOCK)
    session = story.judge().session
    assert (session.input_tokens, session.model_calls) == (250, 1 if tell is dialects.mastra else 2)
    assert session.cost_usd > 0


@frameworks(but="spring_ai")
def test_the_question_and_the_answer_are_found(story, tell):
    tell(story, STOCK)
    session = story.judge().session
    assert (session.question, session.final_answer) == (dialects.QUESTION, dialects.ANSWER)


@frameworks()
def test_an_error_body_is_a_silent_failure(story, tell):
    tell(story, FAILURE)
    judged = story.judge()
    assert (judged.outcomes, judged.verdict) == (["error"], "silent_failure")


@frameworks(but="spring_ai")
def test_a_number_after_an_empty_result_is_unsupported(story, tell):
    tell(story, EMPTY)
    judged = story.judge()
    assert (judged.outcomes, judged.rules) == (["unverified"], ["unsupported_value"])


def test_haystack_flags_a_failed_tool_even_with_content_off(story):
    story.span("haystack.agent.step.tool", {"haystack.tool.name": "get_stock", "haystack.tool.error": True})
    assert story.judge().outcomes == ["error"]
