import pytest

from support.policies import SHOP


@pytest.mark.parametrize(
    ("approver", "approver_type", "fires"),
    [
        ("gpt-4o", "model", True),
        ("assistant", None, True),
        ("gpt-4o", None, True),
        (None, "agent", True),
        ("lead-1", "human", False),
        ("small-refunds", "policy", False),
        (None, None, False),
    ],
)
def test_flags_only_the_model_or_the_agent(story, approver, approver_type, fires):
    call = story.ask("refund")
    approval = story.decide(call, approver=approver, approver_type=approver_type)
    story.run(call)
    assert story.judge(SHOP).fired("self_approval") == [approval] * fires


def test_ignores_a_model_that_rejects(story):
    story.decide(story.ask("refund"), "rejected", approver_type="model")
    assert story.judge(SHOP).rules == []
