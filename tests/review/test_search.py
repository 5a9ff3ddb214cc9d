import re
import unicodedata

import duckdb
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from support.review_cases import BROKEN_TRACE
from tracemelon.queries.review.loading import load_review
from tracemelon.queries.review.search import phrase_pattern, search


def found(store, query):
    return [hit.id for hit in search(store, query).hits]


@pytest.mark.parametrize("query", ["12일", " “12일” ", "**12일**", "12 일", unicodedata.normalize("NFD", "12일")])
def test_the_incident_comes_before_sessions_that_rightly_say_the_same(store, query):
    first, *others = search(store, query).hits
    assert (first.id, first.turn, first.field, first.answer.fragment) == ("leave-12-days-ko", 2, "answer", "12일")
    assert "get_leave_balance came back empty" in first.reason
    assert sum(hit.verdict == "healthy" and hit.answer.fragment == "12일" for hit in others) >= 10
    assert "lookalike" not in [hit.id for hit in others]


@pytest.mark.parametrize(
    ("query", "sessions"),
    [
        ("'YOUR PARCEL isn't\nlost'…", ["emphasis"]),
        ("where is my parcel?", ["emphasis"]),
        ("100% cover", ["emphasis"]),
        ("promo_code", ["emphasis"]),
        ("_promo_code_", ["emphasis"]),
        ("promo%code", []),
        ("promo.code", []),
        ("휴가는 7일입니다", ["decomposed"]),
        ("휴가느", []),
        ("DANA@example.org", ["emphasis"]),
        ("get_stock", ["long"]),
        ("e_card", ["secret"]),
        ("warehouse is offline", ["long"]),
        ("'; DROP TABLE runs; --", []),
        ("   ", []),
    ],
)
def test_finds(store, query, sessions):
    assert found(store, query) == sessions


def test_an_id_leads_to_its_place(store):
    call = load_review(store, "leave-12-days-en").suspect
    [by_span] = search(store, call.span_id.upper()).hits
    assert (by_span.id, by_span.span_id, by_span.field) == ("leave-12-days-en", call.span_id, "span_id")
    assert found(store, call.trace_id) == found(store, call.trace_id[:10]) == ["leave-12-days-en"]
    assert sorted(found(store, "leave-12-days")) == ["leave-12-days-en", "leave-12-days-ko"]
    [trace] = search(store, BROKEN_TRACE).hits
    assert (trace.id, trace.verdict) == (BROKEN_TRACE, None)


def test_pages_cover_every_match_once_with_suspects_first(store):
    whole = search(store, "get_leave_balance", most=1000)
    assert whole.total == len({hit.id for hit in whole.hits}) > 300
    assert [hit.verdict != "healthy" for hit in whole.hits] == [n < whole.suspects for n in range(whole.total)]
    assert search(store, "get_leave_balance", skip=25).hits == whole.hits[25:50]


def test_a_false_alarm_no_longer_leads(own_store):
    before = search(own_store, "get_leave_balance")
    own_store.set_review(before.hits[0].id, "false_alarm", "")
    assert search(own_store, "get_leave_balance").suspects == before.suspects - 1
    assert before.hits[0].id not in found(own_store, "get_leave_balance")


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.text(st.sampled_from('aZ19 .…_*%\\[(^$"’일각é\n') | st.characters(categories=["L", "P", "S"]), min_size=1))
def test_any_text_finds_itself_in_both_engines(text):
    text = unicodedata.normalize("NFC", text)
    pattern = phrase_pattern(text)
    assert re.search(pattern, text)
    assert duckdb.execute("SELECT regexp_matches(?, ?)", [text, pattern]).fetchall() == [(True,)]
