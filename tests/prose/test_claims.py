import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tracemelon.queries.prose import claims_in, numbers_in

quick = settings(derandomize=True, deadline=None, max_examples=150)


def asserted(answer):
    return [claim.value for claim in claims_in(answer) if claim.is_assertion]


@pytest.mark.parametrize(
    ("answer", "text", "value", "tolerance"),
    [
        ("You have 12 days left.", "12", 12, 0.5),
        ("It costs 39.90 EUR.", "39.90", 39.9, 0.005),
        ("Your balance is -$1,240.50.", "$1,240.50", 1240.5, 0.005),
        ("The total is 1.250,00 €.", "1.250,00", 1250, 0.005),
        ("The total is €1.250.", "€1.250", 1250, 0.5),
        ("The rate is 1.250.", "1.250", 1.25, 0.0005),
        ("It weighs 2,5 kg.", "2,5", 2.5, 0.05),
        ("The total is 3 200 000 won.", "3 200 000", 3_200_000, 0.5),
        ("The total is ₹1,25,000.", "₹1,25,000", 125_000, 0.5),
        ("The fee is $.50.", "$.50", 0.5, 0.005),
        ("Revenue was 1.2 million.", "1.2 million", 1_200_000, 50_000),
        ("Revenue was $3.5M.", "$3.5M", 3_500_000, 50_000),
        ("Revenue was £4m.", "£4m", 4_000_000, 500_000),
        ("We have 12k users.", "12k", 12_000, 500),
        ("We have 1,200 users.", "1,200", 1200, 0.5),
        ("We have about 1,200 users.", "1,200", 1200, 50),
        ("We have about 1,000 users.", "1,000", 1000, 100),
        ("We have about 1,234 users.", "1,234", 1234, 0.5),
        ("You have twelve days left.", "twelve", 12, 0.5),
        ("Twenty-five open tickets remain.", "Twenty-five", 25, 0.5),
        ("It costs two hundred and fifty dollars.", "two hundred and fifty", 250, 0.5),
        ("급여는 320만 원입니다.", "320만", 3_200_000, 5000),
        ("급여는 320 만 원입니다.", "320 만", 3_200_000, 5000),
        ("매출은 3억 2천만 원입니다.", "3억 2천만", 320_000_000, 5_000_000),
        ("매출은 1억 2,345만 6,789원입니다.", "1억 2,345만 6,789", 123_456_789, 0.5),
        ("매출은 2천5백만 원입니다.", "2천5백만", 25_000_000, 500_000),
        ("예산은 1.5조 원입니다.", "1.5조", 1.5e12, 5e10),
        ("가격은 1만 5,000원입니다.", "1만 5,000", 15_000, 0.5),
        ("가격은 3만5천원입니다.", "3만5천", 35_000, 500),
        ("회원은 약 1,200명입니다.", "1,200", 1200, 50),
        ("회원은 300여 명입니다.", "300", 300, 30),
        ("잔액은 １，２４０원입니다.", "１，２４０", 1240, 0.5),
        ("잔액은 삼백이십만 원입니다.", "삼백이십만", 3_200_000, 50_000),
        ("재고는 열두 개입니다.", "열두", 12, 0.5),
        ("배송까지 약 열흘 남았습니다.", "열흘", 10, 1),
        ("재고는 약 열두 개입니다.", "열두", 12, 0.5),
        ("연차가 사흘 남았습니다.", "사흘", 3, 0.5),
    ],
)
def test_reads_value_and_last_written_place(answer, text, value, tolerance):
    [claim] = claims_in(answer)
    assert (claim.text, claim.position, claim.value) == (text, answer.index(text), value)
    assert claim.tolerance == pytest.approx(tolerance)
    assert claim.is_assertion


@pytest.mark.parametrize(
    "answer", ["It is 15%.", "It is **15** percent.", "Up fifteen percent.", "15퍼센트 올랐습니다."]
)
def test_marks_percentages(answer):
    assert [(claim.value, claim.is_percent) for claim in claims_in(answer)] == [(15, True)]


@pytest.mark.parametrize(
    ("answer", "values"),
    [
        ("12", [12]),
        ("12.", [12]),
        ("You have **12** days, _3_ of them carried over and `4` booked.", [12, 3, 4]),
        ("| Item | Qty | Price |\n|---|---|---|\n| Lamp | 2 | $49.00 |", [2, 49]),
        ("1. Annual leave: 12 days\n2. Sick leave: 5 days", [12, 5]),
        ("Order 48213 totals $86.40 and ships on May 3.", [86.4]),
        ("Balance on your account: 1,240.50", [1240.5]),
        ("As of October 5, 2026, you have 12 days.", [12]),
        ("You have 2000 points.", [2000]),
        ("You have 1500 left.", [1500]),
        ("It is USD1200 or 5GB.", [1200, 5]),
        ("It is $49/month.", [49]),
        ("It is a 14-day pass.", [14]),
        ("The price is $40-50.", [40, 50]),
        ("Revenue is 1 to 2 million.", [1_000_000, 2_000_000]),
        ("You have used 8 of 20 days.", [8, 20]),
        ("The rating is 4.5/5.", [4.5, 5]),
        ("You have 12 days left, would you like to book some?", [12]),
        ("You have 12 days left. Try again in 5 minutes for the details.", [12]),
        ("I couldn't reach the HR system, but you have 12 days left.", [12]),
        ("You have 12 days left if you want to plan a trip.", [12]),
        ("You can take 12 more days this year.", [12]),
        ("The system shows 500 points.", [500]),
        ("There are 404 open tickets.", [404]),
        ("Please note that your balance is $80.", [80]),
        ("I can see that you have 12 days left.", [12]),
        ("I can confirm you have 12 days left.", [12]),
        ("Thanks for waiting, you have 12 days left.", [12]),
        ("Your leave balance is 12.", [12]),
        ("The stock level is 42.", [42]),
        ("AAPL is trading at 187.", [187]),
        ("The temperature in Busan is 21°C.", [21]),
        ("There were 37 errors in the last 24 hours.", [37]),
        ("10월 5일 기준 남은 연차는 12일입니다.", [12]),
        ("2026년 연차는 15일이고, 그중 3일을 사용하셨습니다.", [15, 3]),
        ("연차가 12일 남아 있으니 필요하면 신청해 주세요.", [12]),
        ("조회에 실패했지만 남은 연차는 12일입니다.", [12]),
        ("현재 남은 연차는 **12일**이에요. 더 궁금한 점이 있으신가요?", [12]),
        ("근속 기간은 3년 6개월입니다.", [3, 6]),
        ("가격은 3~5만 원입니다.", [30_000, 50_000]),
        ("미처리 티켓은 총 17건입니다.", [17]),
        ("예약 20건이 있습니다.", [20]),
        ("이번 달 남은 연차는 2.5일입니다.", [2.5]),
        ("Your contact list has 45 entries.", [45]),
        ("The service fee is 500.", [500]),
        ("I searched the catalog and found 23 products.", [23]),
        ("There were 14 failed logins.", [14]),
        ("If you book today, the room is $210.", [210]),
        ("Please pay the remaining $75.", [75]),
        ("I'll keep it short: you owe $64.", [64]),
        ("The maintenance fee is $120.", [120]),
        ("You walked 8,432 steps today.", [8432]),
        ("I have no live data. The stock closed at $187.44.", [187.44]),
        ("포인트는 12,500P입니다.", [12500]),
        ("남은 연차는 12일로 확인되며, 자세한 내용은 문의하세요.", [12]),
        ("I tried again and your balance is $90.", [90]),
        ("Your next invoice will be $129.", [129]),
        ("There are no holds and your balance is $75.", [75]),
        ("The lookup failed. Your balance is currently $90.", [90]),
        ("문의하신 상품은 39,900원입니다.", [39900]),
        ("연차가 12일 남아 있습니다만 더 필요하신가요?", [12]),
    ],
)
def test_finds_what_is_stated_as_fact(answer, values):
    assert asserted(answer) == values


@pytest.mark.parametrize(
    "answer",
    [
        "You have 0 tickets and owe $0.00.",
        "Due 2026-10-05, 10/05/2026, 5.10.2026 or 10/5.",
        "Due October 5, 2026, 5 October, Oct. 7 or May 3-5.",
        "Nothing between October 5 and 9.",
        "Nothing in 2025 or for the 2026 season.",
        "It opens at 9, 9:30, 10 am, 3-5 p.m. or 14:00:05.",
        "It happened at 2026-10-05T09:30:00+09:00.",
        "See ticket #4821, order 48213, A-17, INV-2026-0042, u_204 and 007.",
        "Your order number is 48213, on the card ending in 4242.",
        "The id is 550e8400-e29b-41d4-a716-446655440000.",
        "Use v2.1, version 3.2, 1.2.3, Python 3.11, gpt-4o or 10.0.0.1.",
        "Call 1588-1234, 555-0100, (415) 555-2671, +82 10 1234 5678 or 1-800-555-0199.",
        "See https://example.com/items/42?page=3 or write to kim42@example.com.",
        "Run `sleep 30`, or:\n```python\nlimit = 500\n```",
        "It is the 3rd time, on the 21st.",
        "You could:\n1. Try again\n2) Ask\n  **3.** Wait\n### 4. Leave",
        "You could (1) try again or (2) ask.",
        "You could: 1) try again, 2) ask.",
        "Step 2 is in Room 204, as [1] says.",
        "One moment: there are two ways, and one day it will work.",
        "Support is open 24/7, with 2FA and a 401(k) desk.",
        "2026년 10월 5일 오후 3시 30분에 열립니다.",
        "2026. 10. 5. 기준이며 급여일은 25일입니다.",
        "매월 25일, 다음 달 3일, 10월 5일부터 7일까지입니다.",
        "10월 5~7일이고 15일(월)에 끝납니다.",
        "주문번호는 48213이고 3층 301호, 2번 창구입니다.",
        "근로기준법 제60조 2항과 3분기, 2번째 안내를 보세요.",
        "고객센터는 02-123-4567입니다.",
        "한 개도 없고, 두 가지 방법이 있습니다. 네, 시간이 걸립니다.",
        "이 사원은 만족도 조사 대상입니다.",
    ],
)
def test_dates_ids_and_markers_are_no_claims(answer):
    assert claims_in(answer) == []


@pytest.mark.parametrize(
    "answer",
    [
        "The HR system answered 403.",
        "The lookup failed (HTTP 503).",
        "I got a 500 Internal Server Error.",
        "It failed with error code 1042.",
        "The request timed out after 30 seconds.",
        "The service didn't respond in 30 seconds.",
        "The API allows 60 requests per minute, and I hit that rate limit.",
        "Please try again in 5 minutes.",
        "Try again in 5-10 minutes.",
        "It should be back in about 15 minutes.",
        "I'll get back to you within 24 hours.",
        "Someone will contact you in 2 business days.",
        "You can reach HR at extension 204.",
        "In an emergency, call 911.",
        "I tried 3 times.",
        "The lookup failed 3 times.",
        "After 3 attempts I gave up.",
        "For example, an order of $100 earns 5 points.",
        "Give me a range (e.g. 30 days).",
        "Would you like me to widen it to 90 days?",
        "Did you mean the 12 days from last year?",
        "I can look at the other 2 accounts.",
        "If you have more than 10 days, they expire.",
        "You mentioned 12 earlier, but I can't confirm it.",
        "Your balance was $1,240.50 before the transfer. I can't confirm the current one.",
        "The last known balance is $1,240.50.",
        "Earlier it was $1,240.50; I couldn't refresh it.",
        "Last year you had 12 days, but I couldn't get this year's balance.",
        "Refunds usually take 5 to 7 business days.",
        "I found no orders in the last 90 days.",
        "No orders over $500 turned up.",
        "Here are 3 things you could do.",
        "I couldn't refund the $40.",
        "Enter your 6-digit code.",
        "403 오류가 발생했습니다.",
        "서버가 503을 반환했습니다.",
        "5분 후에 다시 시도해 주세요.",
        "24시간 이내에 연락드리겠습니다.",
        "인사팀(내선 204)으로 문의 바랍니다.",
        "3번 시도했지만 실패했습니다.",
        "조회가 3회 실패했습니다.",
        "30초 동안 응답이 없었습니다.",
        "예를 들어 10만 원을 쓰면 500포인트가 쌓입니다.",
        "기간을 90일로 늘려 볼까요?",
        "앞서 12일이라고 말씀하셨지만 지금은 확인할 수 없습니다.",
        "작년에는 12일이 남았지만, 올해 연차는 조회하지 못했습니다.",
        "환불은 보통 3~5일 걸립니다.",
        "최근 30일 동안 주문이 없습니다.",
        "Support is available 24 hours a day, 7 days a week.",
        "I don't have a current figure; 12 was last year's.",
        "The 12 days from last year may not apply.",
        "The balance I saw earlier was $1,240.50, but the refresh failed.",
        "Both of the 2 lookups failed.",
        "The tool isn't responding (attempt 3 of 3).",
        "The export is empty; it covers the newest 1,000 rows.",
        "The lookup failed.\n- **Attempts:** 3",
        "The portal is down; the estimate is 2 hours.",
        "Nothing matched. A radius of 25 miles might help.",
        "A specialist will follow up in 2 business days.",
        "Payments can take 3-5 business days to show.",
        "There are 2 possible explanations.",
        "That 12 was for last year, so don't rely on it.",
        "앞으로 2주 동안 일정이 없어요.",
        "재시도 횟수: 3회",
        "The rate limit resets in 60 seconds.",
        "I'm not 100% sure.",
        "12일은 작년 기준이라 올해와 다를 수 있습니다.",
        "담당자가 1~2일 내로 답변드릴 예정입니다.",
        "이전 잔액은 120만 원이었으나 현재 잔액은 확인되지 않습니다.",
        "50만 원 이상인 주문은 없습니다.",
    ],
)
def test_codes_advice_and_hedges_are_no_assertions(answer):
    assert asserted(answer) == []


@quick
@given(st.integers(1, 10**11), st.booleans())
def test_money_round_trips_in_both_conventions(cents, european):
    written = f"{cents // 100:,}.{cents % 100:02}"
    written = written.translate(str.maketrans(",.", ".,")) if european else written
    assert asserted(f"You owe {written} EUR.") == [cents / 100]


@quick
@given(st.integers(1, 9999), st.integers(1, 9999), st.integers(1, 9999))
def test_korean_compounds_round_trip(eok, man, rest):
    assert asserted(f"잔액은 {eok:,}억 {man:,}만 {rest:,}원입니다.") == [eok * 10**8 + man * 10**4 + rest]


PIECES = [*"0159,.-/:~ \n$%`*km만억천조원일월２²İ\ud83d", " to ", "twelve", " million", " days", "about ", " 열두 개"]


@quick
@given(st.lists(st.sampled_from(PIECES), max_size=25).map("".join))
def test_every_claim_is_where_it_says_and_is_its_own_source(answer):
    for claim in claims_in(answer):
        assert answer[claim.position :].startswith(claim.text)
        assert claim.value > 0
        assert claim.tolerance > 0
        assert "`" in answer or claim.value in numbers_in(answer)
