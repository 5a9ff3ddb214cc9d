import msgspec
import pytest

from support.review_cases import BROKEN_TRACE
from tracemelon.dashboard.review.media import Text
from tracemelon.queries.review.diagnosis import diagnose, headline
from tracemelon.queries.review.fragments import deciding_passage, pretty, source_passage
from tracemelon.queries.review.impact import impact
from tracemelon.queries.review.loading import load_review
from tracemelon.queries.review.model import Place, Version


def said(statements):
    return {statement.label: Text().sentence(statement.parts) for statement in statements}


def test_the_incident_is_told_from_answer_to_source(store):
    review = load_review(store, "leave-12-days-en")
    story = said(diagnose(review))
    assert story["The user was told"] == "“You have 12 days of leave left.”"
    assert story["The call"] == "get_leave_balance came back empty, and its span stayed green."
    assert story["The model was handed"] == '{"items":[]}, with no hint of an error.'
    assert "from turn 1: “Last December I had 12 days" in story["The number"]
    assert story["How sure"].startswith("Likely.")
    assert review.selected == Place(review.suspect.trace_id, review.suspect.span_id)
    assert "remaining_days" in review.usual.result


def test_who_else_was_hit_agrees_with_the_calls(store):
    query = "SELECT count(DISTINCT session_id) FROM tool_calls WHERE tool = 'get_leave_balance' AND is_empty"
    others = said(impact(load_review(store, "leave-12-days-en")))
    assert others["Who else"].startswith(f"{store.query(query)[0][0]} sessions met this, first on ")
    assert others["Since"].startswith("It began with version 2.4.0")
    assert "Token lacks the scope" in others["Same days"]
    assert said(impact(load_review(store, "long"))) == {"Who else": "No other session, in 1 call of this tool."}


@pytest.mark.parametrize(
    ("versions", "words"),
    [
        ([("1", 4, 0), ("2", 100, 10)], "too few to blame the release"),
        ([("1", 50, 1), ("2", 100, 10)], "did not begin with a release"),
        ([("2", 100, 10)], "none to compare with"),
    ],
)
def test_a_release_is_blamed_only_on_evidence(store, versions, words):
    review = load_review(store, "leave-12-days-en")
    spread = msgspec.structs.replace(review.spread, versions=[Version(*each) for each in versions])
    assert words in said(impact(msgspec.structs.replace(review, spread=spread)))["Since"]


def test_each_number_has_its_source(store):
    review = load_review(store, "sources")
    assert [(number.text, number.source, source_passage(number).fragment) for number in review.numbers] == [
        ("125", "tool_result", "125"),
        ("40", "question", "40"),
        ("5,000", "computed", ""),
        ("45", "system_prompt", "45"),
        ("7,319", "nowhere", ""),
    ]
    assert said(diagnose(review))["How sure"].endswith("no result backs the number: check it.")


@pytest.mark.parametrize(
    ("any_id", "words"),
    [
        ("emphasis", "Nothing in the trace shows a failure."),
        ("unrecorded", "too little was recorded to tell"),
        ("unapproved", "a rule was broken"),
        (BROKEN_TRACE, "no agent session"),
    ],
)
def test_without_a_failure_it_says_what_it_knows(store, any_id, words):
    assert words in Text().sentence(headline(load_review(store, any_id)))


def test_nothing_is_handed_to_a_model_that_never_ran_again(store):
    story = said(diagnose(load_review(store, "crashed")))
    assert story["The model was handed"] == "Nothing: no model call followed."
    assert story["The user was told"] == "Nothing: the run ended in an error."


def test_looking_at_the_earlier_turn_keeps_the_diagnosis(store):
    [number] = load_review(store, "leave-12-days-en").numbers
    review = load_review(store, number.source_trace_id, number.source_span_id)
    assert (review.focus.number, review.selected.span_id) == (2, number.source_span_id)
    assert load_review(store, number.source_span_id) == review


def test_the_source_is_the_quantity_and_not_the_month_before_it(store):
    [number] = load_review(store, "leave-12-days-ko").numbers
    assert source_passage(number).before == "작년 12월에는 연차가 "


def test_a_long_session_opens_on_the_page_of_its_suspect(store):
    assert [turn.number for turn in load_review(store, "long").exchanges] == [41, 42, 43, 44, 45]
    earlier = load_review(store, "long", turn=21)
    assert (earlier.exchanges[0].question, len(earlier.exchanges), earlier.focus.number) == ("Question 21", 20, 45)


def test_unknown_ids(store):
    assert load_review(store, "no-such-id") is None
    assert load_review(store, "long", "no-such-span") == load_review(store, "long")


def test_the_burn_marks_compactions(store):
    review = load_review(store, "burning")
    assert [(p.steps, p.tokens_per_turn, p.follows_compaction) for p in review.burn] == [
        (1, 920, False),
        (2, 210, True),
    ]
    assert review.burn[-1].cost_usd == pytest.approx(review.session.cost_usd)
    assert (review.budgets[0].allowed, review.budgets[0].state) == (1000, "near")
    assert [step.text for step in review.steps if step.kind == "compaction"] == ["from 920 to 200 tokens"]


def test_the_deciding_fragment_is_the_message_inside_the_body(store):
    passage = deciding_passage(load_review(store, "long").suspect)
    assert msgspec.structs.astuple(passage) == ('{\n  "error": "', "The warehouse is offline", '"\n}')


@pytest.mark.parametrize("text", ['{"cut": "of', "plain", "[" * 5000 + "]" * 5000, ""], ids=len)
def test_what_cannot_be_indented_is_left_alone(text):
    assert pretty(text) == text
