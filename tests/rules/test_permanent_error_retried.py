import pytest


@pytest.mark.parametrize(
    "failure",
    [
        *({"error": code} for code in ("permission_denied", "schema_invalid", "budget_exceeded", "approval_rejected")),
        {"status": "denied"},
        *({"attributes": {"http.response.status_code": status}} for status in (400, 401, 403, 422)),
        {"returns": {"error": "403 Forbidden"}},
        {"raises": "PermissionError: not yours"},
    ],
    ids=str,
)
def test_flags_the_same_call_again(story, failure):
    story.call(**failure)
    again = story.call(**failure)
    assert story.judge().fired("permanent_error_retried") == [again.span_id]


def test_ignores_corrected_arguments(story):
    story.call("lookup", {"day": "soon"}, error="schema_invalid")
    story.call("lookup", {"day": "2026-09-21"})
    assert story.judge().rules == []


def test_ignores_a_transient_error(story):
    story.call(error="rate_limit")
    story.call()
    assert story.judge().rules == []


def test_ignores_a_repeat_after_signing_in(story):
    story.call("get_salary", error="permission_denied")
    story.call("sign_in")
    story.call("get_salary")
    assert story.judge().rules == []
