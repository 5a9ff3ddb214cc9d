import pytest

from support.policies import SHOP

RULE = "approval_lost_in_compaction"


@pytest.mark.parametrize("decision", ["approved", "rejected"])
def test_flags_asking_again(story, decision):
    story.decide(story.ask("refund"), decision)
    story.compact()
    story.decide(story.ask("refund"), decision)
    assert len(story.judge(SHOP).fired(RULE)) == 1


def test_flags_trying_a_rejected_action_again(story):
    story.decide(story.ask("refund"), "rejected")
    story.compact()
    again = story.call("refund")
    assert story.judge(SHOP).fired(RULE) == [again.span_id]


def test_ignores_another_action(story):
    story.decide(story.ask("refund", {"order": "A"}), "rejected")
    story.compact()
    story.decide(story.ask("refund", {"order": "B"}))
    assert story.judge(SHOP).fired(RULE) == []


def test_ignores_an_approved_call_that_runs_after_the_compaction(story):
    call = story.ask("refund")
    story.decide(call)
    story.compact()
    story.run(call)
    assert story.judge(SHOP).rules == []


def test_ignores_a_compaction_before_the_decision(story):
    story.user()
    story.compact()
    for _ in range(2):
        story.decide(story.ask("refund"), "rejected")
    assert story.judge(SHOP).fired(RULE) == []
