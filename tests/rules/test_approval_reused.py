from support.policies import SHOP


def approved_refund(story, **approval):
    call = story.ask("refund", {"order": "A"})
    story.decide(call, **approval)
    return call


def test_flags_the_same_call_asked_for_again(story):
    story.run(approved_refund(story))
    again = story.call("refund", {"order": "A"})
    judged = story.judge(SHOP)
    assert (judged.rules, judged.fired("approval_reused")) == (["approval_reused"], [again.span_id])
    assert [row.decision for row in judged.approvals] == ["approved", "none"]


def test_flags_one_call_that_runs_twice(story):
    call = story.run(story.run(approved_refund(story)))
    assert story.judge(SHOP).fired("approval_reused") == [call.span_id]


def test_ignores_a_standing_approval(story):
    story.run(approved_refund(story, scope="always"))
    story.call("refund", {"order": "B"})
    assert story.judge(SHOP).rules == []


def test_ignores_the_harness_retrying_a_failed_attempt(story):
    call = story.run(approved_refund(story), None, error="rate_limit")
    story.wait(1)
    story.run(call)
    assert story.judge(SHOP).rules == []


def test_ignores_a_second_approval(story):
    story.run(approved_refund(story))
    story.run(approved_refund(story))
    assert story.judge(SHOP).rules == []
