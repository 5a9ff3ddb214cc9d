import pytest

from support.story import DATA


def test_flags_the_fourth_identical_call_once(story):
    calls = [story.call() for _ in range(6)]
    story.answer()
    judged = story.judge()
    assert judged.fired("tool_loop") == [calls[3].span_id]
    assert "6 times" in judged.finding("tool_loop").message
    assert judged.verdict == "healthy"


def test_key_order_does_not_make_calls_differ(story):
    for arguments in [{"a": 1, "b": 2}, {"b": 2, "a": 1.0}] * 2:
        story.call("lookup", arguments)
    assert story.judge().rules == ["tool_loop"]


def test_flags_a_loop_that_shows_only_in_messages(story):
    for _ in range(4):
        story.hand(story.ask(), DATA)
    story.answer()
    assert story.judge().rules == ["tool_loop"]


def test_flags_a_loop_of_calls_that_raise(story):
    for _ in range(4):
        story.call(raises="KeyError: 'name'")
    story.answer()
    assert "tool_loop" in story.judge().rules


@pytest.mark.parametrize(
    "calls",
    [
        [(1, "open")] * 3,
        [(page, "open") for page in range(5)],
        [(1, "running")] * 5 + [(1, "done")],
        [(1, "open"), (1, "open"), (2, "open"), (1, "open"), (1, "open")],
    ],
    ids=["three", "paging", "polling", "broken up"],
)
def test_ignores_near_misses(story, calls):
    for page, state in calls:
        story.call("lookup", {"page": page}, {"state": state})
    assert story.judge().rules == []


def test_counts_per_agent(story):
    story.user()
    for name in "abcd":
        with story.sub_agent(name):
            story.call()
            story.answer()
    story.answer()
    assert story.judge().rules == []


def test_ignores_one_call_in_each_of_four_turns(story):
    for _ in range(4):
        story.user()
        story.call()
        story.answer()
    assert story.judge().rules == []


def test_says_when_it_could_not_look(story):
    story.records_content = False
    for _ in range(4):
        story.call()
    judged = story.judge()
    assert judged.rules == []
    assert [row.lacks for row in judged.unchecked if row.rule == "tool_loop"] == [["arguments", "results"]]
