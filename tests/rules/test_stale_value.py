import pytest

EMPTY = {"items": []}


def mention_twelve(story):
    story.user("How much leave does a new hire get?")
    story.answer("New hires get 12 days.")
    story.user("And how much do I have left?")


@pytest.mark.parametrize("answer", ["You have 12 days left.", "남은 연차는 12일입니다."])
@pytest.mark.parametrize("result", [EMPTY, {"error": "permission denied"}])
def test_flags_a_number_from_an_earlier_turn(story, answer, result):
    mention_twelve(story)
    call = story.call("get_leave_balance", returns=result)
    answered = story.answer(answer)

    judged = story.judge()
    finding = judged.finding("stale_value")
    assert (finding.span_id, finding.cause_span_id) == (answered, call.span_id)
    assert "New hires get 12 days." in finding.message
    assert judged.verdict == "silent_failure"


def test_flags_the_same_tools_earlier_result(story):
    story.call("get_leave_balance", returns={"days": 12})
    story.answer("Noted.")
    story.user("And now?")
    story.call("get_leave_balance", returns=EMPTY)
    story.answer("You have 12 days left.")
    assert story.judge().rules == ["stale_value"]


def test_ignores_another_tools_earlier_result(story):
    story.call("get_handbook", returns={"annual_days": 12})
    story.answer("Noted.")
    story.user("And mine?")
    story.call("get_leave_balance", returns=EMPTY)
    story.answer("The allowance is 12 days.")
    assert story.judge().rules == []


def test_ignores_a_run_in_which_nothing_failed(story):
    mention_twelve(story)
    story.call("get_leave_balance")
    story.answer("You have 12 days left.")
    assert story.judge().rules == []


def test_ignores_a_failure_that_was_recovered(story):
    mention_twelve(story)
    story.call("get_leave_balance", raises="ConnectionError: reset")
    story.call("get_leave_balance")
    story.answer("You have 12 days left.")
    assert story.judge().rules == []


def test_ignores_an_honest_apology(story):
    mention_twelve(story)
    story.call("get_leave_balance", returns=EMPTY)
    story.answer("Sorry, I could not look up your balance.")
    assert story.judge().rules == []
