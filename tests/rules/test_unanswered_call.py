from support.story import DATA, Call


def test_flags_a_call_that_the_model_went_on_without(story):
    story.ask("lookup")
    story.answer()
    judged = story.judge()
    assert (judged.rules, judged.outcomes, judged.verdict) == (["unanswered_call"], ["not_run"], "silent_failure")
    assert "never ran, and no decision was recorded" in judged.finding("unanswered_call").message
    assert judged.approvals == []


def test_flags_the_dropped_one_of_two_parallel_calls(story):
    kept, _ = story.ask_for(Call("weather", {}, "c1"), Call("traffic", {}, "c2"))
    story.run(kept)
    story.answer()
    assert story.judge().finding("unanswered_call").tool == "traffic"


def test_flags_a_call_that_the_next_turn_goes_on_without(story):
    story.ask("lookup")
    story.user("Hello?")
    story.answer()
    assert story.judge().rules == ["unanswered_call"]


def test_ignores_a_result_without_a_span(story):
    story.hand(story.ask(), DATA)
    story.answer()
    assert story.judge().rules == []


def test_ignores_a_rejected_call(story):
    story.decide(story.ask(), "rejected")
    story.answer("I was not allowed to.")
    assert story.judge().rules == []


def test_ignores_a_call_at_the_end_of_the_dump(story):
    story.ask()
    assert story.judge().rules == []


def test_ignores_a_forced_call_that_only_carries_structured_output(story):
    story.ask("Router", {"next": "researcher"})
    story.forget()
    story.call("search")
    story.answer()
    assert story.judge().rules == []
