import pytest

from tracemelon.queries.results import template_of


@pytest.mark.parametrize(
    ("message", "template"),
    [
        ("Error: Order #W123 not found", "Error: Order <id> not found"),
        ("Total is 1,295.50, but paid 185", "Total is <n>, but paid <n>"),
        ("ValueError: User Emma Jones not found", "ValueError: User <name> not found"),
        ("Emma Jones is not a member", "<name> is not a member"),
        ("user bob doesn't exist", "user <name> doesn't exist"),
        ("Reservation SDZQKO not found", "Reservation <name> not found"),
        ("Can't find 'Q3 plan' for kim@example.com", "Can't find <value> for <email>"),
        ("HTTP 503 from https://example.com/a?key=b", "HTTP 503 from <url>"),
        ("404 Not Found", "404 Not Found"),
        ("cat: /home/kim/a.txt: No such file or directory", "cat: <path>: No such file or directory"),
        ("Rejected Bearer abcdef and sk-live-abcdefgh", "Rejected Bearer <secret> and <secret>"),
        ("No rows where owner=kim", "No rows where owner=<value>"),
        ("홍길동님의 연차 3일을 찾을 수 없습니다", "<name>님의 연차 <n>일을 찾을 수 없습니다"),
        ('{"error":{"code":"QUOTA","message":"Quota of 50 used up"}}', "Quota of <n> used up"),
        ('"message":"The index is closed"', "The index is closed"),
        ('{"ok":false,"error":"account_inactive"}', "account_inactive"),
        ('"partial":true', "partial: true"),
        ('"missing_regions":["apac"]', "missing regions"),
        ('"isPartial":true', "is partial: true"),
        ("Server error '502 Bad Gateway'", "Server error 502 Bad Gateway"),
    ],
)
def test_template(message, template):
    assert template_of(message) == template


def test_a_long_message_is_cut_after_masking():
    template = template_of("it went wrong " * 8 + "'the secret plan for the merger' " + "and again " * 9)

    assert len(template) <= 120
    assert "secret" not in template
