import pytest

FAILURE = {"error": "quota exceeded"}


def ending(judged):
    return judged.verdict, judged.session.stop_reason


@pytest.mark.parametrize(
    ("options", "verdict"),
    [
        ({"raises": "KeyError: 'name'"}, "erroring"),
        ({"returns": FAILURE}, "silent_failure"),
        ({"status": "degraded"}, "degraded"),
        ({"returns": []}, "unverified"),
        ({}, "healthy"),
    ],
)
def test_one_call_decides(story, options, verdict):
    call = story.call(**options)
    story.answer()
    judged = story.judge()
    assert ending(judged) == (verdict, "answered")
    assert judged.session.cause_span_id == (None if verdict == "healthy" else call.span_id)


def test_red_above_a_failure_shows_it(story):
    story.user()
    with story.within("step", red=True):
        story.call(returns=FAILURE)
    story.answer()
    assert story.judge().verdict == "erroring"


def test_red_beside_a_failure_does_not(story):
    story.call(returns=FAILURE)
    story.request(500, "https://metrics.example")
    story.answer()
    assert story.judge().verdict == "silent_failure"


def test_red_from_a_recovered_call_never_counts(story):
    story.call("first", raises="ConnectionError: reset")
    story.call("first")
    story.call("second", returns=FAILURE)
    story.answer()
    story.end(red=True)
    assert story.judge().verdict == "silent_failure"


def test_red_from_a_request_that_was_retried_does_not_show_another_failure(story):
    with story.running(story.ask(), FAILURE):
        story.request(503)
        story.request(200)
    story.answer()
    assert story.judge().verdict == "silent_failure"


@pytest.mark.parametrize(
    ("end", "expected"),
    [
        ({"raises": "ValueError: bad state"}, ("erroring", "error")),
        ({"attributes": {"agent.status": "error"}}, ("silent_failure", "error")),
        ({"attributes": {"error.type": "ValueError"}}, ("silent_failure", "error")),
        ({}, ("silent_failure", "no_answer")),
        ({"attributes": {"agent.status": "interrupted"}}, ("healthy", "interrupted")),
        ({"raises": "KeyboardInterrupt: "}, ("healthy", "interrupted")),
        ({"raises": "asyncio.exceptions.CancelledError: "}, ("healthy", "interrupted")),
    ],
    ids=str,
)
def test_ways_to_end_after_a_result(story, end, expected):
    story.call()
    story.end(**end)
    assert ending(story.judge()) == expected


def test_a_crash_after_the_answer(story):
    story.answer()
    story.end(raises="OutputParserException: not JSON")
    assert story.judge().verdict == "erroring"


def test_a_crash_whose_message_mentions_a_pause_is_still_a_crash(story):
    story.call()
    story.end(raises="KeyError: 'pending_approval'")
    assert ending(story.judge()) == ("erroring", "error")


def test_a_tool_error_that_mentions_a_pause_is_still_an_error(story):
    story.call(raises='UndefinedColumn: column "approval_required" does not exist')
    story.answer()
    judged = story.judge()
    assert (judged.outcomes, judged.approvals) == (["error"], [])


def test_a_call_that_the_users_stop_cut_short(story):
    story.call(raises="CancelledError: ")
    story.end(raises="CancelledError: ")
    assert ending(story.judge()) == ("healthy", "interrupted")


def test_a_stop_by_the_user_excuses_no_earlier_failure(story):
    story.call(returns=FAILURE)
    story.end({"agent.status": "interrupted"})
    assert ending(story.judge()) == ("silent_failure", "interrupted")


def test_a_failed_last_model_call(story):
    story.model(raises="APIError: overloaded")
    assert ending(story.judge()) == ("erroring", "error")


@pytest.mark.parametrize("text", ["", " \n"])
def test_a_blank_reply_is_no_answer(story, text):
    story.call()
    story.answer(text)
    assert ending(story.judge()) == ("silent_failure", "no_answer")


def test_a_reply_that_a_content_filter_stopped_is_not_healthy(story):
    story.call()
    story.answer("The steps are", finish="content_filter")
    assert story.judge().verdict == "degraded"


def test_a_request_for_a_tool_that_the_client_runs(story):
    story.ask()
    judged = story.judge()
    assert (ending(judged), judged.outcomes) == (("healthy", "incomplete"), ["not_run"])


@pytest.mark.parametrize(
    "options",
    [{"finish": "length"}, {"finish": "MAX_TOKENS"}, {"attributes": {"gen_ai.request.max_tokens": 20}}],
    ids=str,
)
def test_an_answer_cut_off(story, options):
    story.answer("The steps are", **options)
    assert ending(story.judge()) == ("degraded", "answered")


def test_a_cut_off_draft_that_is_not_the_answer(story):
    story.answer("The steps are", finish="length")
    story.answer()
    assert story.judge().verdict == "healthy"
