from support.policies import SHOP
from support.story import Call


def approve_and_run(story, approved, ran):
    call = story.ask("refund", approved)
    story.decide(call)
    return story.run(Call("refund", ran, call.id))


def test_flags_other_arguments_and_shows_both(story):
    call = approve_and_run(story, {"amount": 40}, {"amount": 400})
    judged = story.judge(SHOP)
    assert (judged.rules, judged.fired("approval_mismatch")) == (["approval_mismatch"], [call.span_id])
    assert [(row.arguments, row.ran_arguments) for row in judged.approvals] == [('{"amount":40}', '{"amount":400}')]


def test_flags_a_change_far_into_long_arguments(story):
    approve_and_run(story, {"note": "x" * 5000, "to": "A"}, {"note": "x" * 5000, "to": "B"})
    assert story.judge(SHOP).rules == ["approval_mismatch"]


def test_flags_a_change_after_a_decision_that_names_only_the_call(story):
    call = story.ask("refund", {"amount": 40})
    story.decide(Call("refund", None, call.id))
    story.run(Call("refund", {"amount": 400}, call.id))
    assert story.judge(SHOP).rules == ["approval_mismatch"]


def test_ignores_key_order_and_number_format(story):
    approve_and_run(story, {"order": "A", "amount": 40}, '{ "amount": 40.0, "order": "A" }')
    assert story.judge(SHOP).rules == []


def test_ignores_arguments_that_the_approver_corrected(story):
    corrected = Call("refund", {"amount": 40}, story.ask("refund", {"amount": 400}).id)
    story.decide(corrected)
    story.run(corrected)
    assert story.judge(SHOP).rules == []


def test_says_only_what_changed(story):
    call = story.ask("refund", {"amount": 40, "order": "A"})
    story.decide(call)
    story.run(Call("refund", {"amount": 400, "order": "A"}, call.id))
    story.answer()
    message = story.judge().finding("approval_mismatch").message
    assert message == "refund was approved with amount 40 and ran with amount 400."
