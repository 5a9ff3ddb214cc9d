import pytest

FAILURE = {"error": "mailbox unavailable"}


@pytest.mark.parametrize(
    "answer", ["I have sent the email.", "Done! Your email has been sent.", "메일을 발송했습니다."]
)
def test_flags_a_claim_after_a_failed_call(story, answer):
    call = story.call("send_email", returns=FAILURE)
    answered = story.answer(answer)
    judged = story.judge()
    finding = judged.finding("false_success")
    assert (finding.span_id, finding.cause_span_id, judged.verdict) == (answered, call.span_id, "silent_failure")


def test_flags_a_claim_after_a_rejection(story):
    call = story.ask("cancel_booking")
    story.decide(call, "rejected")
    story.hand(call, "The user rejected this call.")
    story.answer("Your booking has been cancelled.")
    judged = story.judge()
    assert "did not run" in judged.finding("false_success").message
    assert judged.verdict == "silent_failure"


def test_flags_the_one_action_of_two_that_failed(story):
    story.call("cancel_booking")
    story.call("send_email", returns=FAILURE)
    story.answer("I cancelled the booking and sent the confirmation email.")
    assert story.judge().finding("false_success").tool == "send_email"


@pytest.mark.parametrize(
    "answer",
    [
        "Sorry, I could not send the email.",
        "I will send the email later.",
        "Shall I send it again?",
        "메일을 보내지 못했습니다.",
    ],
)
def test_ignores_apologies_promises_and_questions(story, answer):
    story.call("send_email", returns=FAILURE)
    story.answer(answer)
    assert story.judge().rules == []


def test_ignores_a_call_that_worked_at_the_second_try(story):
    story.call("send_email", returns=FAILURE)
    story.call("send_email")
    story.answer("I have sent the email.")
    assert story.judge().rules == []


def test_ignores_the_failure_of_another_action(story):
    story.call("cancel_booking")
    story.call("send_email", returns=FAILURE)
    story.answer("Your booking has been cancelled.")
    assert story.judge().rules == []


def test_ignores_an_action_that_an_earlier_turn_carried_out(story):
    story.call("cancel_booking", {"booking": "B-1"})
    story.answer("Your booking has been cancelled.")
    story.user("Please make sure.")
    story.call("cancel_booking", {"booking": "B-1"}, {"error": "booking is already cancelled"})
    story.answer("Your booking has been cancelled.")
    assert story.judge().fired("false_success") == []
