import pytest

EMPTY = {"items": []}
ORDERS = {"orders": [{"total": 120.5}, {"total": 330.25}, {"total": 49.25}]}


def test_flags_a_number_with_no_source(story):
    call = story.call("get_balance", returns=EMPTY)
    answered = story.answer("Your balance is $4,310.")
    finding = story.judge().finding("unsupported_value")
    assert (finding.span_id, finding.cause_span_id, finding.tool) == (answered, call.span_id, "get_balance")
    assert "4,310" in finding.message


@pytest.mark.parametrize("result", [{"id": 4310}, {"created": "2026-03-17T09:43:10Z"}, {"order_id": "A-4310"}])
def test_ids_and_dates_are_no_sources(story, result):
    story.call("get_account", returns=result)
    story.call("get_balance", returns=EMPTY)
    story.answer("Your balance is $4,310.")
    assert story.judge().rules == ["unsupported_value"]


def test_an_error_code_is_no_source(story):
    story.call("get_stock", returns={"error": "unavailable", "code": 503})
    story.answer("We have 503 units in stock.")
    assert story.judge().rules == ["unsupported_value"]


@pytest.mark.parametrize(
    ("result", "answer"),
    [
        ({"total": 1250}, "The total is $1,250.00."),
        ({"total": 3200000}, "합계는 320만 원입니다."),
        (ORDERS, "You have 3 orders."),
        (ORDERS, "They add up to $500."),
        ({"granted": 25, "used": 8}, "You have 17 days left."),
        ({"average": 41.678}, "The average is about 41.7."),
        ({"share": 0.37}, "That is 37% of the quota."),
    ],
    ids=["format", "korean", "count", "sum", "difference", "rounding", "percentage"],
)
def test_ignores_what_another_result_explains(story, result, answer):
    story.call("get_account", returns=result)
    story.call("get_offers", returns=EMPTY)
    story.answer(answer)
    assert story.judge().rules == []


@pytest.mark.parametrize(
    "answer",
    [
        "You have 0 open orders.",
        "Nothing was found as of 2026-09-21 at 14:30.",
        "I found nothing on ticket #48213.",
        "You could:\n1. try later\n2. call us",
        "The look-up failed with HTTP 503. Please try again in 10 minutes.",
    ],
)
def test_ignores_numbers_that_claim_nothing(story, answer):
    story.call("get_orders", returns=EMPTY)
    story.answer(answer)
    assert story.judge().rules == []


def test_ignores_the_question_and_the_system_prompt(story):
    story.system_prompt = "Returns are accepted for 45 days."
    story.user("Can I return my 18 chairs?")
    story.call("get_orders", returns=EMPTY)
    story.answer("I found no order of 18 chairs. The return period is 45 days.")
    assert story.judge().rules == []


def test_a_source_far_back_in_a_long_run_is_not_taken_for_none(story):
    for page in range(410):
        story.call("list_orders", {"page": f"p{page}"}, returns={"total": 9000 + page})
        story.forget()
    story.call("get_offers", returns=EMPTY)
    story.answer("Your first order came to $9,000.")
    assert story.judge().fired("unsupported_value") == []


def test_ignores_a_run_in_which_nothing_failed(story):
    story.call("get_balance")
    story.answer("Your balance is $4,310.")
    assert story.judge().rules == []


def test_ignores_a_number_that_an_unrecorded_result_may_hold(story):
    story.call("get_balance", returns=None, status="ok", hands=False)
    story.call("get_offers", returns=EMPTY)
    story.answer("Your balance is $4,310.")
    judged = story.judge()
    assert judged.fired("unsupported_value") == []
    assert "unsupported_value" in [row.rule for row in judged.unchecked]
