import pytest

from support.policies import SHOP


def retry(story, tool, error="timeout", **options):
    call = story.run(story.ask(tool), None, error=error, **options)
    story.wait(1)
    return story.run(call, **options)


def test_flags_a_tool_that_the_policy_calls_not_idempotent(story):
    again = retry(story, "refund")
    assert story.judge(SHOP).fired("unsafe_retry") == [again.span_id]


def test_flags_a_tool_whose_span_says_so(story):
    retry(story, "charge", attributes={"agent.tool.idempotent": False})
    assert story.judge().rules == ["unsafe_retry"]


def test_flags_a_retry_that_the_model_chose(story):
    story.call("refund", raises="ReadTimeout: timed out")
    story.call("refund")
    assert "unsafe_retry" in story.judge(SHOP).rules


@pytest.mark.parametrize(
    ("tool", "error"), [("set_address", "timeout"), ("lookup", "timeout"), ("refund", "rate_limit")]
)
def test_ignores_safe_retries(story, tool, error):
    retry(story, tool, error)
    assert story.judge(SHOP).fired("unsafe_retry") == []


def test_says_when_idempotency_is_unknown(story):
    retry(story, "charge")
    judged = story.judge()
    assert judged.rules == []
    assert "unsafe_retry" in [row.rule for row in judged.unchecked]
