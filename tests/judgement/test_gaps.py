"""Which way of instrumenting would have flagged a call."""

import pytest

STRATEGIES = ("exceptions", "http_status", "contract", "empty_result", "tracemelon")


@pytest.mark.parametrize(
    ("options", "flagged_by"),
    [
        ({"raises": "TimeoutError: no reply", "status": "timeout"}, set(STRATEGIES)),
        ({"attributes": {"http.response.status_code": 500}}, {"http_status", "empty_result", "tracemelon"}),
        ({"returns": {"error": "locked"}}, {"empty_result", "tracemelon"}),
        ({"returns": [], "status": "denied", "error": "permission_denied", "red": True}, {"contract", "empty_result"}),
        ({"returns": [], "status": "ok"}, {"empty_result"}),
        ({"status": "degraded"}, {"contract"}),
        ({}, set()),
    ],
    ids=["raised", "http", "body", "blocked", "truly empty", "partial", "fine"],
)
def test_each_strategy_flags_what_it_can_see(story, options, flagged_by):
    story.call(**options)
    call = story.judge().call
    assert {strategy for strategy in STRATEGIES if getattr(call, f"by_{strategy}")} == flagged_by
