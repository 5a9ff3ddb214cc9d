import pytest

from support.policies import SHOP

INTERRUPT = "langgraph.errors.GraphInterrupt: (Interrupt(value='Refund?'),)"


def trail(judged):
    return [(row.tool, row.decision, row.approver) for row in judged.approvals]


def test_a_request_has_one_row_with_its_last_decision_and_its_wait(story):
    call = story.ask("refund")
    story.decide(call, "pending", seconds=10)
    story.decide(call, "approved", seconds=20)
    story.run(call)
    story.answer()
    [row] = story.judge(SHOP).approvals
    assert (row.decision, row.approver, row.risk_class, row.outcome) == ("approved", "lead-1", "financial", "ok")
    assert row.wait_seconds == pytest.approx(30, abs=0.01)


def test_a_pending_approval_is_healthy(story):
    story.decide(story.ask("refund"), "pending", approver=None)
    judged = story.judge(SHOP)
    assert (judged.verdict, judged.session.stop_reason, judged.outcomes) == (
        "healthy",
        "awaiting_approval",
        ["not_run"],
    )
    assert trail(judged) == [("refund", "pending", None)]


def test_a_run_that_ends_on_a_rejection_is_healthy(story):
    call = story.ask("refund")
    story.decide(call, "rejected")
    story.hand(call, "Rejected.")
    assert story.judge(SHOP).verdict == "healthy"


def test_a_paused_call_that_later_runs_was_approved_by_someone_unknown(story):
    call = story.call("refund", raises=INTERRUPT, hands=False)
    story.end(raises=INTERRUPT)
    story.user(None)
    story.run(call)
    story.answer()
    judged = story.judge(SHOP)
    assert (judged.verdict, judged.outcomes, judged.rules) == ("healthy", ["ok"], [])
    assert trail(judged) == [("refund", "approved", None)]


def test_a_paused_call_whose_refusal_is_handed_over_was_rejected(story):
    call = story.call("refund", returns=None)
    story.user(None)
    story.hand(call, "The tool call was denied by the user.")
    story.answer("I did not refund it.")
    judged = story.judge(SHOP)
    assert (judged.verdict, judged.outcomes, trail(judged)) == ("healthy", ["not_run"], [("refund", "rejected", None)])


def test_arguments_without_a_result_at_the_end_of_the_dump_are_a_pause(story):
    story.call("refund", returns=None)
    judged = story.judge(SHOP)
    assert (judged.session.stop_reason, judged.outcomes, judged.rules) == ("awaiting_approval", ["not_run"], [])


def test_a_pause_that_names_no_call_is_on_the_trail(story):
    story.answer("Shall I?")
    story.span("review", raises=INTERRUPT)
    story.user(None)
    story.answer()
    judged = story.judge()
    assert (judged.verdict, len(judged.approvals)) == ("healthy", 1)


@pytest.mark.parametrize("call_id", ["same", None])
def test_a_decision_as_an_event_of_the_agent(story, call_id):
    call = story.ask("refund")
    story.event(
        "approval",
        {
            "agent.approval.decision": "approved",
            "gen_ai.tool.name": "refund",
            "gen_ai.tool.call.id": call_id and call.id,
        },
    )
    story.run(call)
    judged = story.judge(SHOP)
    assert (trail(judged), judged.rules) == ([("refund", "approved", None)], [])


def test_a_decision_on_the_tool_span(story):
    story.call("refund", attributes={"agent.approval.decision": "approved", "agent.approval.approver": "lead-1"})
    judged = story.judge(SHOP)
    assert (trail(judged), judged.rules) == ([("refund", "approved", "lead-1")], [])


def test_a_decision_under_the_tool_span_that_does_not_name_it(story):
    with story.running(story.ask("refund")):
        story.span("approval", {"agent.approval.decision": "approved"}, seconds=30)
    assert story.judge(SHOP).rules == []


def test_a_decision_in_a_trace_of_its_own(story):
    call = story.ask("refund")
    story.end()
    with story.within("POST /approvals", {"session.id": story.name}, kind="server"):
        story.decide(call)
    story.user(None)
    story.run(call)
    story.answer()
    judged = story.judge(SHOP)
    assert (trail(judged), judged.rules, judged.verdict) == ([("refund", "approved", "lead-1")], [], "healthy")


def test_the_proposed_decision_event(story):
    call = story.ask("refund")
    story.event(
        "gen_ai.tool.call.decision", {"gen_ai.tool.call.decision.outcome": "deny", "gen_ai.tool.call.id": call.id}
    )
    story.answer("I may not do that.")
    judged = story.judge(SHOP)
    assert (trail(judged), judged.verdict) == ([("refund", "rejected", None)], "healthy")


def test_an_applications_own_decision_attribute_is_no_approval(story):
    story.call("score_loan", attributes={"decision": "declined"})
    story.answer()
    judged = story.judge()
    assert (judged.approvals, judged.rules) == ([], [])
