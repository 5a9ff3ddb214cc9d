import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tracemelon.queries.prose import numbers_in, numbers_of_result
from tracemelon.queries.prose.sources import MAX_VALUES


@pytest.mark.parametrize(
    ("text", "numbers"),
    [
        ("Any orders over $500 in the last 30 days, or over 500?", {500, 30}),
        ("Last year I had twelve days left over.", {12}),
        ("작년에는 연차가 12일 남았었어요.", {12}),
        ("지난 30일에 쓴 돈이 만 원 넘나요?", {30, 10_000}),
        ("It moved by -4.5.", {4.5}),
        ("I paid 1.250 for it.", {1.25, 1250}),
        ("I want to order 200 chairs.", {200}),
        ("The limit is 2000.", {2000}),
        ("The net pay is 3200000.", {3_200_000}),
        ("Cost per item 12, stock level 42", {12, 42}),
        ("Sales were March 120, April 135.", {120, 135}),
        ("pens,12,3.50", {12, 3.5}),
        ('```json\n{"limit":500,"sizes":[4,8,15]}\n```', {500, 4, 8, 15}),
        ("days=12 rate=0.25", {12, 0.25}),
        ("Order 48213 of October 5, 2026 at 9:30, ticket A-17, 0 items", set()),
        ("10월 5일 3시에 1588-1234로 전화했어요.", set()),
    ],
)
def test_numbers_of_a_message(text, numbers):
    assert sorted(numbers_in(text)) == sorted(numbers)


@pytest.mark.parametrize(
    ("result", "stated"),
    [
        (42, {42}),
        ("42", {42}),
        ("Balance: $1,240.50 as of 2026-10-05", {1240.5}),
        ({"days": 3, "ok": True, "note": None, "change": -2.5}, {3, 2.5}),
        ({"id": 12, "userId": 7, "order_ids": [4, 5], "zip": "04524", "status_code": 200}, set()),
        ({"created_at": 1790000000, "due": "2026-10-05", "year": 2026, "response_time": 340}, {340}),
        ({"amount": "1999.00", "points": "2026", "note": "급여 320만 원"}, {1999, 2026, 3_200_000}),
        ({"body": '{"id": 9, "days": 3}'}, {3}),
        ({"paid": 300, "valid": 2, "number_of_ids": 4}, {300, 2, 4}),
        ([math.nan, math.inf, 10**400], set()),
    ],
)
def test_numbers_that_a_result_states(result, stated):
    assert set(numbers_of_result(result)[0]) == stated


@pytest.mark.parametrize(
    ("result", "computed"),
    [
        ({"items": []}, set()),
        ({"total": 1250, "paid": 300}, set()),
        ([{"id": 7, "amount": 120.5}, {"id": 8, "amount": 79.25}], {2, 199.75, 99.875}),
        ([{"change": 100}, {"change": -30}], {2, 70, 35}),
        ([0.1, 0.2], {2, 0.3, 0.15}),
        ([{"state": "open"}] * 3 + [{"state": "closed"}] * 2, {5, 3, 2}),
        ([["pens", 10], ["ink", 20], ["pads", 60]], {3, 2, 90, 30}),
        ([{"cost": {"usd": 10}}, {"cost": {"usd": 30}}], {2, 40, 20}),
        ({"a": {"days": 10}, "b": {"days": 30}}, {2, 40, 20}),
        ({"unit_price": 19.5, "quantity": 4}, {78}),
        ([{"price": 10, "qty": 3}, {"price": 20, "qty": 5}], {2, 30, 15, 8, 4, 100, 130, 65}),
        ({"balance_cents": 124050}, {1240.5}),
        ("name\na.txt\n\nb.txt\nc.txt\n", {4, 3}),
    ],
)
def test_numbers_computed_from_a_result(result, computed):
    assert set(numbers_of_result(result)[1]) == computed


def test_a_huge_list_gives_its_length_and_its_neighbours_but_no_partial_sum():
    assert numbers_of_result({"rows": [7] * MAX_VALUES * 5, "total": 99}) == ([99, 7], [MAX_VALUES * 5])


def test_depth_is_no_danger():
    result = {"days": 3}
    for _ in range(5000):
        result = {"inner": result}
    assert numbers_of_result(result) == ([3], [])


json_values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text("0123456789.,-e²٣ \n[]", max_size=8),
    lambda inner: st.lists(inner) | st.dictionaries(st.sampled_from(["id", "price", "qty", "amount", ""]), inner),
    max_leaves=12,
)


@settings(derandomize=True, deadline=None)
@given(json_values)
def test_numbers_are_distinct_positive_and_finite(result):
    stated, computed = numbers_of_result(result)
    assert len({*stated, *computed}) == len(stated) + len(computed)
    assert all(0 < number < math.inf for number in stated + computed)
