import pytest


@pytest.mark.parametrize(
    ("budget", "limit"), [("steps", 1), ("seconds", 10), ("tokens_per_turn", 1020), ("cost_usd", 0.3)]
)
def test_flags_the_first_model_call_past_a_limit(story, budget, limit):
    story.user(attributes={f"agent.budget.{budget}": limit})
    story.run(story.ask(tokens=(1000, 20), attributes={"gen_ai.usage.cost": 0.3}), seconds=10)
    late = story.answer()
    judged = story.judge()
    assert (judged.fired("budget_overrun"), judged.budget(budget).state) == ([late], "overrun")
    assert judged.verdict == "healthy"


def test_counts_the_cost_of_earlier_runs(story):
    for _ in range(3):
        story.user(attributes={"agent.budget.cost_usd": 0.5})
        last = story.answer(attributes={"gen_ai.usage.cost": 0.3})
    assert story.judge().fired("budget_overrun") == [last]


def test_flags_a_limit_that_was_enforced_too_late(story):
    story.user(attributes={"agent.budget.steps": 2})
    for page in range(5):
        story.call("lookup", {"page": page})
    story.end({"agent.status": "budget_exhausted", "agent.stop_reason": "step_budget_exceeded"})
    judged = story.judge()
    assert (judged.rules, judged.budget("steps").state) == (["budget_exhausted", "budget_overrun"], "overrun")


def test_ignores_a_call_that_began_within_the_limits(story):
    story.user(attributes={"agent.budget.seconds": 10, "agent.budget.cost_usd": 0.1})
    story.answer(seconds=60, attributes={"gen_ai.usage.cost": 0.4})
    assert story.judge().rules == []


def test_ignores_time_spent_waiting_for_approval(story):
    story.user(attributes={"agent.budget.seconds": 10})
    call = story.ask()
    story.decide(call, seconds=600)
    story.run(call)
    story.answer()
    judged = story.judge()
    assert (judged.rules, judged.budget("seconds").used) == ([], pytest.approx(0.4, abs=0.05))


def test_ignores_the_reference_lines(story):
    story.run(story.ask(tokens=(9000, 20)), seconds=200)
    story.answer(tokens=(9000, 20))
    assert story.judge().rules == []


def test_a_sub_agent_has_steps_of_its_own(story):
    story.user(attributes={"agent.budget.steps": 2})
    with story.running(story.ask("delegate")), story.sub_agent("researcher"):
        story.call()
        story.answer()
    story.answer()
    assert story.judge().rules == []
