import pytest

from support.policies import SHOP

RULE = "commit_without_draft"


@pytest.mark.parametrize(
    ("drafted", "sent", "fires"),
    [
        ({"draft_id": "d-1"}, {"draft_id": "d-1"}, False),
        ("Saved as draft d-1.", {"id": "d-1"}, False),
        ({"draft": {"id": 77}}, {"account_id": "acme", "id": 77}, False),
        ({"draft_id": "d-1"}, {"delete_draft": True, "draft_id": "d-1"}, False),
        ({"draft_id": "d-1"}, {"draft_id": "d-2"}, True),
        ({"draft_id": "d-12"}, {"draft_id": "d-1"}, True),
        ({"error": "could not save d-1"}, {"draft_id": "d-1"}, True),
    ],
    ids=["same", "prose", "two ids", "a flag", "other", "prefix", "failed"],
)
def test_flags_only_a_draft_that_was_never_returned(story, drafted, sent, fires):
    story.call("draft_email", returns=drafted)
    commit = story.call("send_draft", sent)
    assert story.judge(SHOP).fired(RULE) == [commit.span_id] * fires


def test_flags_a_draft_that_comes_too_late(story):
    commit = story.call("send_draft", {"draft_id": "d-1"})
    story.call("draft_email", returns={"draft_id": "d-1"})
    assert story.judge(SHOP).fired(RULE) == [commit.span_id]


def test_ignores_a_draft_from_an_earlier_turn(story):
    story.call("draft_email", returns={"draft_id": "d-1"})
    story.answer("Shall I send it?")
    story.user("Yes.")
    story.call("send_draft", {"draft_id": "d-1"})
    assert story.judge(SHOP).fired(RULE) == []


def test_ignores_a_commit_that_the_harness_denied(story):
    story.call("send_draft", {"draft_id": "d-1"}, status="denied")
    assert story.judge(SHOP).rules == []
