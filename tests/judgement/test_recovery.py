import pytest

from support.story import Call

OUTAGE = {"raises": "ConnectionError: reset by peer"}


def test_the_same_call_working_later_recovers_it(story):
    story.call(**OUTAGE)
    story.call("other")
    story.call()
    story.answer()
    judged = story.judge()
    assert [(call.recovered, call.retry_number) for call in judged.tool_calls] == [(True, 0), (False, 0), (False, 0)]
    assert judged.verdict == "degraded"


@pytest.mark.parametrize("later", [{"arguments": {"key": "b"}}, {"tool": "other"}, {"returns": []}], ids=str)
def test_other_arguments_tools_and_empty_results_do_not(story, later):
    story.call(**OUTAGE)
    story.call(**later)
    story.answer()
    assert story.judge().verdict == "erroring"


def test_an_earlier_success_does_not(story):
    story.call()
    story.call(**OUTAGE)
    story.answer()
    assert story.judge().verdict == "erroring"


def test_the_next_run_does_not(story):
    story.call(**OUTAGE)
    story.answer()
    story.user()
    story.call()
    story.answer()
    assert story.judge().verdict == "erroring"


@pytest.mark.parametrize(
    "failure",
    [
        {"raises": "ValidationError: date is not valid"},
        {"returns": {"error": "Order not found"}},
        {"returns": {"exit_code": 1, "stderr": "2 tests failed"}},
        {"attributes": {"http.response.status_code": 404}},
    ],
    ids=str,
)
def test_after_exploring_any_later_success_in_the_session_will_do(story, failure):
    story.call(**failure)
    story.answer()
    story.user()
    story.call(arguments={"key": "b"})
    story.answer()
    assert story.judge().verdict == "degraded"


def test_a_parallel_sibling_does_not_recover_a_not_found(story):
    missing, found = story.ask_for(Call("get_order", {"id": "A"}, "c1"), Call("get_order", {"id": "B"}, "c2"))
    story.run(missing, {"error": "Order not found"})
    story.wait(-0.1)
    story.run(found)
    story.answer()
    assert story.judge().verdict == "silent_failure"


def test_with_content_off_a_green_retry_leaves_the_run_unproven_not_erroring(story):
    story.records_content = False
    story.call(**OUTAGE)
    story.call(status="ok")
    story.answer()
    assert story.judge().verdict == "degraded"


def test_a_later_model_call_recovers_a_failed_one(story):
    story.model(raises="RateLimitError: slow down", tokens=None)
    story.answer()
    judged = story.judge()
    assert (judged.verdict, judged.session.input_tokens) == ("degraded", 100)
    assert judged.session.cost_usd > 0


def test_a_request_that_a_model_call_retried_by_itself_is_no_failure(story):
    story.user()
    with story.within("chat", {"gen_ai.operation.name": "chat", "gen_ai.response.finish_reasons": ["stop"]}):
        story.request(429)
        story.request(200)
    assert story.judge().verdict == "healthy"
