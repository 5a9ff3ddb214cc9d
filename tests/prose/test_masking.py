import pytest

from tracemelon.queries.prose import mask_secrets

FILLER = "a1B2" * 6  # joined at run time, so that no secret scanner trips over this file


@pytest.mark.parametrize(
    ("template", "secret"),
    [
        ("The key is {}.", "sk-proj-" + FILLER),
        ("키는 {}입니다", "ghp_" + FILLER),
        ("id {} here", "AKIA" + "A1B2" * 4),
        ("Authorization: Bearer {}", FILLER),
        ('"authorization": "Basic {}"', "dXNlcjpwdw=="),
        ("got {} back", f"eyJ{FILLER}.eyJ{FILLER}.{FILLER}"),
        ("DB_PASSWORD={} USER=kim", "hunter2"),
        ('{{"password": "{}", "user": "kim"}}', 'two \\" words'),
        ('{{\\"apiKey\\": \\"{}\\"}}', "abc"),
        ("{{'client_secret': '{}'}}", "abc def"),
        ("My password is {}.", "hunter2"),
        ("비밀번호는 {}입니다", "hunter2!"),
        ("postgres://kim:{}@db.example.com/app", "p@ss"),
        ("https://example.com/?access_token={}&page=2", FILLER),
        ("Cookie: {}", "a=1; session=abc"),
        ("before\n{}\nafter", f"-----BEGIN RSA PRIVATE KEY-----\n{FILLER}\n-----END RSA PRIVATE KEY-----"),
        ("cut off: {}", f"-----BEGIN PRIVATE KEY-----\n{FILLER}"),
        ("Card {}.", "4242 4242 4242 4242"),
        ("카드 {}로", "3782-822463-10005"),
        ("주민번호 {}입니다", "900101-1234567"),
    ],
)
def test_masks_the_secret_and_nothing_else(template, secret):
    masked = mask_secrets(template.format(secret))
    assert masked == template.format("[masked]")
    assert mask_secrets(masked) == masked


@pytest.mark.parametrize(
    "text",
    [
        "You have 12 days left and owe $1,240.50.",
        '{"input_tokens": 1200, "max_tokens": 50, "next_page_token": "abc", "password": null}',
        "trace 4bf92f3577b34da6a3ce929d0e0e4736 at 1790000000000000000",
        "Order 4242 4242 4242 4241",
        "The password is incorrect, says the bearer of bad news.",
        "https://example.com:8080/task-management-for-everyone",
    ],
)
def test_leaves_the_evidence_readable(text):
    assert mask_secrets(text) == text
