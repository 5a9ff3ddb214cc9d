import pytest

LIMIT = {"agent.budget.tokens_per_turn": 1000}


def test_flags_two_large_calls_in_a_row(story):
    story.user(attributes=LIMIT)
    story.run(story.ask(tokens=(800, 20)))
    second = story.answer(tokens=(900, 20))
    assert story.judge().fired("compaction_missed") == [second]


def test_ignores_a_compaction_between(story):
    story.user(attributes=LIMIT)
    story.run(story.ask(tokens=(800, 20)))
    story.compact(820, 790)
    story.answer(tokens=(900, 20))
    judged = story.judge()
    assert judged.rules == []
    assert [(row.tokens_before, row.tokens_after) for row in judged.compactions] == [(820, 790)]


def test_ignores_a_call_that_says_it_runs_compacted(story):
    story.user(attributes=LIMIT)
    story.run(story.ask(tokens=(800, 20)))
    story.answer(tokens=(900, 20), attributes={"gen_ai.conversation.compacted": True})
    assert story.judge().rules == []


@pytest.mark.parametrize("sizes", [(780, 780), (900, 500, 900)])
def test_ignores_near_misses(story, sizes):
    story.user(attributes=LIMIT)
    for size in sizes:
        story.run(story.ask(tokens=(size, 20)))
    assert story.judge().rules == []


def test_ignores_large_calls_of_two_agents(story):
    story.user(attributes=LIMIT)
    with story.running(story.ask("delegate", tokens=(850, 20))), story.sub_agent("researcher"):
        story.answer(tokens=(850, 20))
    story.answer()
    assert story.judge().rules == []


def test_a_sub_agents_compaction_does_not_excuse_its_caller(story):
    story.user(attributes=LIMIT)
    with story.running(story.ask("delegate", tokens=(850, 20))), story.sub_agent("researcher"):
        story.compact()
        story.answer()
    second = story.answer(tokens=(900, 20))
    assert story.judge().fired("compaction_missed") == [second]
