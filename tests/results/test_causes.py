import pytest

from tracemelon.queries.results import cause_of


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("403", "permission_denied"),
        ("permission_denied", "permission_denied"),
        ("Invalid API key", "permission_denied"),
        ("권한이 없습니다", "permission_denied"),
        ("UPSTREAM_TIMEOUT", "timeout"),
        ("httpx.ReadTimeout", "timeout"),
        ("RateLimitError: slow down", "rate_limit"),
        ("403 API rate limit exceeded", "rate_limit"),
        ("ToolRetryError", "schema_invalid"),
        ("schema_invalid", "schema_invalid"),
        ("FileNotFoundError", "not_found"),
        ("Server error '502 Bad Gateway' for url 'https://example.com/auth?timeout=5'", "service_unavailable"),
        ("service_unavailable", "service_unavailable"),
        ("budget_exceeded", "budget_exceeded"),
        ("approval_rejected", "approval_rejected"),
        ("Command failed with exit code 2", "nonzero_exit"),
        ("Order 404 is sealed", None),
        ("UPSTREAM_REJECTED", None),
        ("", None),
    ],
)
def test_cause(text, cause):
    assert cause_of(text) == cause
