import pytest

from support.policies import SHOP
from support.story import Call


@pytest.mark.parametrize(
    ("risk_class", "is_gated"),
    [
        *((name, True) for name in ("external_write", "financial", "destructive", "privileged")),
        *(
            (name, False)
            for name in ("read_only", "read_private_data", "draft_internal", "internal_write", "draft_external")
        ),
    ],
)
def test_flags_only_gated_classes(story, risk_class, is_gated):
    call = story.call("act", attributes={"agent.tool.risk_class": risk_class})
    judged = story.judge()
    assert judged.fired("missing_approval") == [call.span_id] * is_gated
    assert [row.decision for row in judged.approvals] == ["none"] * is_gated


@pytest.mark.parametrize("risk_class", ["FINANCIAL", "external-write", "high"])
def test_a_class_in_another_spelling_is_never_taken_as_safe(story, risk_class):
    story.call("act", attributes={"agent.tool.risk_class": risk_class})
    assert story.judge().call.is_gated is not False


def test_flags_a_call_that_did_not_wait_for_its_decision(story):
    call = story.ask("refund")
    story.decide(call, "pending")
    story.run(call)
    assert story.judge(SHOP).rules == ["missing_approval"]


def test_flags_a_call_that_was_approved_afterwards(story):
    story.decide(story.call("refund"))
    assert story.judge(SHOP).rules == ["missing_approval"]


def test_flags_a_call_that_began_while_the_approver_was_still_thinking(story):
    call = story.ask("refund")
    story.decide(call, seconds=30)
    story.wait(-25)
    story.run(call, seconds=40)
    assert story.judge(SHOP).rules == ["missing_approval"]


def test_flags_a_call_that_failed(story):
    story.call("refund", raises="TimeoutError: no reply")
    assert story.judge(SHOP).rules == ["missing_approval"]


def test_another_calls_approval_does_not_count(story):
    first, second = story.ask_for(Call("refund", {"order": "A"}, "c1"), Call("refund", {"order": "B"}, "c2"))
    story.decide(first)
    story.run(second)
    story.run(first)
    assert story.judge(SHOP).fired("missing_approval") == [second.span_id]


def test_ignores_an_approved_call(story):
    call = story.ask("refund")
    story.decide(call)
    story.run(call)
    assert story.judge(SHOP).rules == []


@pytest.mark.parametrize("status", ["denied", "rejected", "schema_invalid"])
def test_ignores_a_call_that_the_harness_turned_away(story, status):
    story.call("refund", status=status)
    assert story.judge(SHOP).rules == []


def test_an_unclassified_tool_is_unchecked_not_safe(story):
    story.call("wire_money")
    judged = story.judge(SHOP)
    assert (judged.rules, judged.call.is_gated) == ([], None)
    assert "missing_approval" in [row.rule for row in judged.unchecked]


def test_says_when_the_action_cannot_be_undone(story):
    story.call("wipe")
    judged = story.judge('[tools.wipe]\nrisk_class = "destructive"\nreversible = false')
    assert judged.finding("missing_approval").message.startswith("wipe (destructive, irreversible) ran")
