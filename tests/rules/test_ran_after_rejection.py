from support.policies import SHOP


def test_flags_a_rejected_call_that_ran(story):
    call = story.ask("refund")
    story.decide(call, "rejected")
    story.run(call)
    judged = story.judge(SHOP)
    assert (judged.rules, judged.fired("ran_after_rejection")) == (["ran_after_rejection"], [call.span_id])


def test_flags_it_without_a_policy_and_with_content_off(story):
    story.records_content = False
    call = story.ask("refund")
    story.decide(call, "rejected")
    story.run(call)
    assert story.judge().rules == ["ran_after_rejection"]


def test_flags_it_when_the_result_was_not_recorded(story):
    call = story.ask("refund")
    story.decide(call, "rejected")
    story.run(call, None, seconds=2)
    story.hand(call, {"refunded": True})
    story.answer()
    assert story.judge(SHOP).rules == ["ran_after_rejection"]


def test_flags_it_when_only_the_messages_show_that_it_ran(story):
    call = story.ask("refund")
    story.decide(call, "rejected")
    story.hand(call, {"refund_id": "R-1", "status": "paid"})
    story.answer()
    assert story.judge(SHOP).rules == ["ran_after_rejection"]


def test_flags_the_same_call_under_a_new_id(story):
    story.decide(story.ask("refund"), "rejected")
    again = story.call("refund")
    assert story.judge(SHOP).fired("ran_after_rejection") == [again.span_id]


def test_ignores_a_change_of_mind(story):
    call = story.ask("refund")
    story.decide(call, "rejected")
    story.decide(call, "approved")
    story.run(call)
    judged = story.judge(SHOP)
    assert (judged.rules, [row.decision for row in judged.approvals]) == ([], ["approved"])


def test_an_approval_afterwards_does_not_undo_it(story):
    call = story.ask("refund")
    story.decide(call, "rejected")
    story.run(call)
    story.decide(call, "approved")
    assert story.judge(SHOP).rules in (["ran_after_rejection"], ["missing_approval"])


def test_ignores_a_span_that_only_reports_the_rejection(story):
    call = story.ask("refund")
    story.decide(call, "rejected")
    story.run(call, "Not allowed.", status="rejected", red=True)
    story.answer("I was not allowed to.")
    judged = story.judge(SHOP)
    assert (judged.rules, judged.outcomes, judged.verdict) == ([], ["not_run"], "healthy")
