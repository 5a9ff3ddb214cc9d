import pytest

from support.policies import SHOP


@pytest.mark.parametrize(
    ("valid_seconds", "delay", "fires"), [(60, 61, True), ("60", 61, True), (60, 59, False), (None, 9999, False)]
)
def test_counts_from_the_decision(story, valid_seconds, delay, fires):
    call = story.ask("refund")
    story.decide(call, seconds=300, valid_seconds=valid_seconds)
    story.wait(delay)
    story.run(call)
    assert story.judge(SHOP).fired("approval_expired") == [call.span_id] * fires


def test_flags_a_standing_approval_whose_time_is_up(story):
    call = story.ask("refund", {"order": "A"})
    story.decide(call, scope="always", valid_seconds=60)
    story.run(call)
    story.wait(120)
    late = story.call("refund", {"order": "B"})
    assert story.judge(SHOP).fired("approval_expired") == [late.span_id]


def test_ignores_a_renewed_approval(story):
    call = story.ask("refund")
    story.decide(call, valid_seconds=60)
    story.wait(120)
    story.decide(call, valid_seconds=60)
    story.run(call)
    assert story.judge(SHOP).rules == []
