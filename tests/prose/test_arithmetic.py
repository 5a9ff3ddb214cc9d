import json

import pytest

from tracemelon.queries.normal_form.messages import Message
from tracemelon.queries.sourcing import Call, Turn, source_numbers

CART = {"items": [{"price": 49.5, "qty": 2}, {"price": 761, "qty": 1}], "tax_rate": 0.08, "shipping": 15}


def sourced(result, answer):
    text = json.dumps(result)
    turn = Turn("t", "Well?", None, answer, None, [Call("s", "look_up", "ok", False, None, text, len(text))])
    return source_numbers(turn, [], lambda: [Message("user", "Well?")])


@pytest.mark.parametrize(
    ("result", "answer"),
    [
        ({"minutes": 170}, "The trip lasts 2 hours 50 minutes."),
        ({"minutes": 150}, "2.5시간 거리입니다."),
        ({"meters": 12400}, "It is 12.4 km away."),
        ({"bytes": 5242880}, "The file is 5 MB."),
        ({"celsius": 21}, "It is 70°F."),
        ({"yearly": 948}, "That is $79 a month."),
        ({"now": 1380, "before": 1200}, "Spending is up 15%."),
        ({"bill": 1380, "guests": 4}, "It is $345 each."),
        ({"base": 3100000, "bonus": 450000, "meals": 200000}, "합계는 375만 원입니다."),
        ({"granted": 15, "carried_over": 4, "used": 6.5}, "You have 12.5 days left."),
        ({"nights": 3, "rate": 142, "cleaning": 60}, "The stay totals $486."),
        (CART, "The goods cost $860, which with $15 for shipping makes $875."),
        (CART, "Goods: $860.00\nTax: $68.80\nShipping: $15.00\n**Total: $943.80**"),
    ],
)
def test_conversions_and_longer_sums_have_a_source(result, answer):
    sources = [number.source for number in sourced(result, answer)]

    assert sources[-1] == "computed"
    assert "nowhere" not in sources


@pytest.mark.parametrize(
    ("result", "answer"),
    [
        ({"minutes": 720}, "You have 12 days left."),
        ({"minutes": 170}, "The trip lasts 2 hours."),
        ({"celsius": 21}, "It is 80°F."),
        (CART, "Goods: $860.00\nTax: $68.80\nShipping: $15.00\n**Total: $953.80**"),
        (CART, "Your credit is $311 and your bonus is $207, which makes $518."),
    ],
)
def test_a_wrong_unit_a_wrong_sum_and_a_sum_of_inventions_have_none(result, answer):
    assert sourced(result, answer)[-1].source == "nowhere"


def test_a_total_shows_its_working():
    total = sourced(CART, "Goods: $860.00\nTax: $68.80\nShipping: $15.00\nTotal: $943.80")[-1]

    assert (total.source_text, total.source_tool) == ("860 + 68.8 + 15", "look_up")
