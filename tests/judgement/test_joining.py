"""One row per attempt, however its request, spans, decision and result were recorded."""

import pytest

from support.story import DATA, Call

FAILURE = {"error": "no such city"}


def results(judged):
    return [(call.arguments, call.outcome) for call in judged.tool_calls]


@pytest.mark.parametrize(
    "ids",
    [
        ("c1", "c2"),
        (None, None),
        ("call_0", "call_0"),
        ("", ""),
    ],
    ids=["own", "missing", "same", "blank"],
)
@pytest.mark.parametrize("has_spans", [True, False])
def test_parallel_calls_keep_their_own_results(story, ids, has_spans):
    good, bad = story.ask_for(Call("weather", {"city": "Oslo"}, ids[0]), Call("weather", {"city": "Olso"}, ids[1]))
    if has_spans:
        story.run(bad, FAILURE, hands=False)
        story.wait(-0.05)
        story.run(good, hands=False)
    story.hand(good, DATA)
    story.hand(bad, FAILURE)
    story.answer()
    judged = story.judge()
    assert sorted(results(judged)) == [('{"city":"Olso"}', "error"), ('{"city":"Oslo"}', "ok")]
    assert judged.rules == []


@pytest.mark.parametrize("has_spans", [True, False])
def test_an_id_that_every_step_reuses(story, has_spans):
    for page, result in enumerate([DATA, FAILURE, DATA]):
        [call] = story.ask_for(Call("lookup", {"page": page}, "call_0"))
        (story.run if has_spans else story.hand)(call, result)
    story.answer()
    assert story.judge().outcomes == ["ok", "error", "ok"]


@pytest.mark.parametrize(
    "span_call_id",
    [None, "its-own"],
)
def test_a_span_that_does_not_carry_the_requests_id(story, span_call_id):
    call = story.ask()
    story.run(Call(call.tool, call.arguments, span_call_id), hands=False)
    story.hand(call, DATA)
    story.answer()
    assert story.judge().outcomes == ["ok"]


def test_a_span_whose_tool_name_has_a_prefix(story):
    call = story.ask("get_weather")
    story.run(Call("WeatherPlugin.get_weather", call.arguments, None), hands=False)
    story.hand(call, DATA)
    story.answer()
    assert story.judge().outcomes == ["ok"]


def test_a_wrapper_and_its_inner_span(story):
    call = story.ask()
    with story.running(call, None):
        story.run(Call(call.tool, call.arguments, None), FAILURE)
    story.answer()
    assert story.judge().outcomes == ["error"]


def test_two_instrumentations_side_by_side(story):
    call = story.ask()
    story.run(call, seconds=1)
    story.wait(-1)
    story.run(call, seconds=0.99, hands=False)
    story.answer()
    assert story.judge().outcomes == ["ok"]


def test_a_tool_that_calls_another_tool(story):
    with story.running(story.ask("plan_trip")):
        story.run(Call("weather", {}, None), hands=False)
    story.answer()
    assert [call.tool for call in story.judge().tool_calls] == ["plan_trip", "weather"]


def test_results_in_later_prompts_are_not_counted_again(story):
    for _ in range(3):
        story.user()
        story.hand(story.ask(), DATA)
        story.answer()
    assert story.judge().outcomes == ["ok"] * 3


def test_a_tool_that_the_client_runs_between_two_traces(story):
    call = story.ask()
    story.user(None)
    story.hand(call, FAILURE)
    story.answer()
    judged = story.judge()
    assert (judged.outcomes, judged.verdict) == (["error"], "silent_failure")


def test_a_tool_that_delivers_the_answer_is_no_call(story):
    story.call("final_answer", {"answer": "It is sunny."}, "It is sunny.")
    judged = story.judge()
    assert (judged.tool_calls, judged.session.final_answer, judged.verdict) == ([], "It is sunny.", "healthy")


def test_with_content_off_a_call_is_unverified(story):
    story.records_content = False
    story.call()
    story.answer()
    judged = story.judge()
    assert (judged.outcomes, judged.verdict, judged.session.stop_reason) == (["unverified"], "unverified", "answered")
    assert {"arguments", "results", "messages"} <= set(judged.session.lacks)


def test_messages_cut_short_by_an_attribute_limit_raise_no_alarm(story):
    story.hand(story.ask(), DATA)
    story.answer(attributes={"gen_ai.input.messages": '[{"role": "user", "parts": [{"type": "te'})
    judged = story.judge()
    assert (judged.rules, judged.verdict) == ([], "unverified")


def test_an_answer_cut_short_by_an_attribute_limit_is_still_an_answer(story):
    story.call()
    story.answer(attributes={"gen_ai.output.messages": '[{"role": "assistant", "parts": [{"type": "te'})
    judged = story.judge()
    assert (judged.verdict, judged.session.stop_reason) == ("healthy", "answered")
