import pytest


@pytest.mark.parametrize(
    "error",
    [
        "MaxTurnsExceeded: Max turns (3) exceeded",
        "GraphRecursionError: Recursion limit of 25 reached without hitting a stop condition.",
        "UsageLimitExceeded: The next request would exceed the request_limit of 3",
        "WorkflowRuntimeError: Max iterations of 20 reached!",
        "AgentMaxStepsError: Reached max steps.",
        "BudgetExceededError: Budget has been exceeded! Current cost: 0.6, Max budget: 0.5",
        "StepLimitExceeded: 25",
        "TokenBudgetExceeded: used 9000 of 8000",
    ],
)
def test_flags_a_limit_that_raises(story, error):
    story.call()
    story.end(raises=error)
    judged = story.judge()
    assert (judged.rules, judged.verdict) == (["abrupt_budget_stop", "budget_exhausted"], "erroring")


def test_ignores_a_structured_stop_on_a_red_span(story):
    story.call()
    story.end({"agent.status": "budget_exhausted", "agent.stop_reason": "step_budget_exceeded"}, red=True)
    judged = story.judge()
    assert (judged.rules, judged.verdict) == (["budget_exhausted"], "erroring")


def test_ignores_a_structured_stop_whose_status_repeats_the_reason(story):
    reason = "step_budget_exceeded (25 steps)"
    story.call()
    story.end({"agent.status": "budget_exhausted", "agent.stop_reason": reason}, red=reason)
    assert story.judge().rules == ["budget_exhausted"]


@pytest.mark.parametrize(
    "error", ["ValueError: bad state", "RateLimitError: Rate limit exceeded", "TimeoutError: timeout"]
)
def test_ignores_another_crash(story, error):
    story.call()
    story.end(raises=error)
    assert story.judge().rules == []
