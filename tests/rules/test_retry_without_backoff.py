import pytest

from support.story import Call


@pytest.mark.parametrize(
    ("error", "seconds", "fires"),
    [
        ("rate_limit", 0.01, True),
        ("timeout", 0.24, True),
        ("service_unavailable", 0.1, True),
        ("429", 0.1, True),
        ("rate_limit", 0.26, False),
        ("not_found", 0.01, False),
    ],
)
def test_flags_only_a_quick_retry_of_a_transient_error(story, error, seconds, fires):
    call = story.run(story.ask(), None, error=error)
    story.wait(seconds)
    story.run(call)
    assert story.judge().fired("retry_without_backoff") == [call.span_id] * fires


def test_ignores_a_retry_that_the_model_chose(story):
    story.call(error="rate_limit")
    story.call()
    assert story.judge().rules == []


def test_ignores_identical_calls_that_overlap(story):
    first, second = story.ask_for(Call("lookup", {"key": "a"}, "c1"), Call("lookup", {"key": "a"}, "c2"))
    story.run(first, error="rate_limit")
    story.wait(-0.05)
    story.run(second)
    assert story.judge().rules == []


def test_flags_a_quick_retry_with_content_off(story):
    story.records_content = False
    story.run(story.run(story.ask(), error="rate_limit"))
    assert story.judge().rules == ["retry_without_backoff"]
