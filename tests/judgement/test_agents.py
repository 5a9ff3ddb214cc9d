"""Sub-agents and hand-offs."""

import pytest


def test_the_answer_is_the_outermost_agents(story):
    story.answer("It is sunny.")
    with story.sub_agent("titler"):
        story.answer("Weather chat")
    assert story.judge().session.final_answer == "It is sunny."


def test_a_sub_agents_reply_is_not_the_answer_that_its_caller_never_gave(story):
    with story.running(story.ask("research")), story.sub_agent("researcher"):
        story.answer("Notes.")
    session = story.judge().session
    assert (session.final_answer, session.stop_reason) == (None, "no_answer")


def test_a_failure_inside_a_sub_agent_fails_the_run(story):
    with story.running(story.ask("research")), story.sub_agent("researcher"):
        story.call(returns={"error": "forbidden"})
        story.answer("Nothing found.")
    story.answer()
    judged = story.judge()
    assert [(call.tool, call.agent, call.outcome) for call in judged.tool_calls] == [
        ("research", "assistant", "ok"),
        ("lookup", "researcher", "error"),
    ]
    assert judged.verdict == "silent_failure"


def test_a_sub_agent_that_crashed_and_was_run_again_is_recovered(story):
    story.user()
    with story.sub_agent("researcher", raises="APIError: overloaded"):
        story.model(raises="APIError: overloaded")
    with story.sub_agent("researcher"):
        story.answer()
    assert story.judge().verdict == "degraded"


def test_steps_count_per_agent_and_tokens_for_all(story):
    with story.running(story.ask("research")), story.sub_agent("researcher"):
        story.call("first")
        story.call("second")
        story.answer()
    story.answer()
    judged = story.judge()
    assert (judged.budget("steps").used, judged.session.model_calls, judged.session.input_tokens) == (3, 5, 500)


@pytest.mark.parametrize(
    ("tool", "has_span"),
    [
        ("transfer_to_billing_agent", True),
        ("transfer_to_agent", True),
        ("transfer_to_billing", False),
        ("transfer_to_billing", True),
    ],
)
def test_a_hand_off_is_no_failure(story, tool, has_span):
    story.user()
    with story.sub_agent("triage"):
        call = story.ask(tool)
        if has_span:
            story.run(call, "")
    with story.sub_agent("billing"):
        story.answer("Your invoice is paid.")
    judged = story.judge()
    assert (judged.verdict, judged.session.final_answer) == ("healthy", "Your invoice is paid.")


def test_a_hand_off_by_an_exception_is_no_failure(story):
    story.call("to_billing", raises="langgraph.errors.ParentCommand: Command(goto='billing')")
    story.answer()
    assert story.judge().verdict == "healthy"


def test_a_transfer_of_money_is_no_hand_off(story):
    story.call("transfer_to_savings", raises="InsufficientFunds: balance too low")
    story.answer()
    assert story.judge().verdict == "erroring"
