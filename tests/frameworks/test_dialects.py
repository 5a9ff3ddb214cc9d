"""Frameworks that are checked on their documented shapes only."""

import pytest

from support import dialects

FRAMEWORKS = [
    "langfuse",
    "mlflow",
    "older_openllmetry",
    "adk_schema_1",
    "adk_with_content_in_logs",
    "message_logs",
    "semantic_kernel",
    "agent_framework",
    "ag2",
    "autogen",
    "agno",
    "llama_index",
    "smolagents",
    "crewai",
    "haystack",
    "mastra",
    "spring_ai",
]
STOCK, EMPTY, FAILURE = {"pallets": 37}, {"items": []}, {"error": "warehouse system unavailable"}


def frameworks(*but, **misread):
    """`misread` gives the reason why a framework is known to fail the test."""
    marks = {name: pytest.mark.xfail(reason=reason) for name, reason in misread.items()}
    tellers = [
        pytest.param(getattr(dialects, name), marks=marks.get(name, ())) for name in FRAMEWORKS if name not in but
    ]
    return pytest.mark.parametrize("tell", tellers)


@frameworks(
    adk_with_content_in_logs="a record whose content is a whole Gemini message is not unwrapped",
    autogen="a CancelledError event on a green span reads as a stop by the user",
    haystack="Haystack's own names are not listed",
    spring_ai="Spring AI's tool names are not listed",
)
def test_a_clean_run_is_healthy_with_one_call(story, tell):
    tell(story, STOCK)
    judged = story.judge()
    assert [(call.tool, call.outcome) for call in judged.tool_calls] == [(dialects.TOOL, "ok")]
    assert (judged.verdict, judged.session.stop_reason, judged.rules) == ("healthy", "answered", [])


@frameworks(
    ag2="a span that only repeats the usage counts as a model call",
    llama_index="a span that only prepares the call counts as one",
    haystack="Haystack's own names are not listed",
)
def test_tokens_are_counted_once_and_priced(story, tell):
    tell(story, STOCK)
    session = story.judge().session
    assert (session.input_tokens, session.model_calls) == (250, 1 if tell is dialects.mastra else 2)
    assert session.cost_usd > 0


@frameworks(
    "spring_ai",
    adk_with_content_in_logs="a record whose content is a whole Gemini message is not unwrapped",
    ag2="a span that only repeats the usage counts as a model call",
    smolagents="the model's code is preferred to the agent's own output",
    crewai="the text before 'Final Answer:' is kept",
    haystack="Haystack's own names are not listed",
)
def test_the_question_and_the_answer_are_found(story, tell):
    tell(story, STOCK)
    session = story.judge().session
    assert (session.question, session.final_answer) == (dialects.QUESTION, dialects.ANSWER)


@frameworks(
    adk_with_content_in_logs="a record whose content is a whole Gemini message is not unwrapped",
    haystack="Haystack's own names are not listed",
    spring_ai="Spring AI's tool names are not listed",
)
def test_an_error_body_is_a_silent_failure(story, tell):
    tell(story, FAILURE)
    judged = story.judge()
    assert (judged.outcomes, judged.verdict) == (["error"], "silent_failure")


@frameworks(
    "spring_ai",
    adk_with_content_in_logs="a record whose content is a whole Gemini message is not unwrapped",
    ag2="a span that only repeats the usage counts as a model call",
    llama_index="ToolOutput is not known as an envelope",
    haystack="Haystack's own names are not listed",
)
def test_a_number_after_an_empty_result_is_unsupported(story, tell):
    tell(story, EMPTY)
    judged = story.judge()
    assert (judged.outcomes, judged.rules) == (["unverified"], ["unsupported_value"])
