def fail(story, call, times):
    attempts = []
    for _ in range(times):
        story.wait(1)
        attempts.append(story.run(call, None, error="service_unavailable").span_id)
    return attempts


def test_flags_the_third_retry_once(story):
    attempts = fail(story, story.ask(), 5)
    judged = story.judge()
    assert judged.fired("too_many_retries") == [attempts[3]]
    assert [call.retry_number for call in judged.tool_calls] == [0, 1, 2, 3, 4]


def test_flags_a_third_retry_that_works(story):
    call = story.ask()
    fail(story, call, 3)
    story.wait(1)
    story.run(call)
    assert story.judge().rules == ["too_many_retries"]


def test_flags_retries_that_the_model_asks_for(story):
    for _ in range(4):
        fail(story, story.ask(), 1)
    assert "too_many_retries" in story.judge().rules


def test_ignores_two_retries_of_each_of_two_calls(story):
    fail(story, story.ask("lookup", {"key": "a"}), 3)
    fail(story, story.ask("lookup", {"key": "b"}), 3)
    assert story.judge().rules == []
