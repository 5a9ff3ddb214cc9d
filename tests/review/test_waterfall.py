import json

from hypothesis import given, settings
from hypothesis import strategies as st

from support.review_cases import BROKEN_TRACE
from tracemelon.queries.review.loading import load_review
from tracemelon.queries.review.span_details import field_groups, load_span, span_as_json
from tracemelon.queries.review.waterfall import Bar, as_tree, load_waterfall


def bars_with(parents):
    return [Bar("t", str(n), None if p is None else str(p), "", False, 0, 1, None, None) for n, p in enumerate(parents)]


def test_green_spans_carry_our_outcome(store):
    trace_id = load_review(store, "leave-12-days-en").focus.trace_id
    bars = load_waterfall(store, (trace_id,))[trace_id]
    assert [(bar.depth, bar.is_red, bar.outcome) for bar in bars] == [
        (0, False, None),
        (1, False, None),
        (1, False, "ok"),
        (1, False, "unverified_call"),
        (1, False, "stale_value"),
    ]


def test_a_broken_trace_keeps_every_span_and_says_what_is_wrong(store):
    bars = load_waterfall(store, (BROKEN_TRACE,))[BROKEN_TRACE]
    assert [(bar.name, bar.depth, bar.start_ms, bar.duration_ms, bar.warning) for bar in bars] == [
        ("span 1", 0, 0, 100, None),
        ("span 2", 1, 1, 1, None),
        ("span 3", 1, 9, None, "It ends before it starts."),
        ("span 4", 1, None, None, "Its start or end was not recorded."),
        ("span 5", 0, 20, 10, "Its parent span is missing."),
        ("span 6", 0, 40, 10, "It is its own ancestor."),
        ("span 7", 1, 41, 9, None),
        ("span 8", 0, 60, 10, "It is its own ancestor."),
    ]


@settings(derandomize=True, max_examples=300)
@given(st.lists(st.none() | st.integers(0, 12), max_size=10))
def test_whatever_the_parents_each_span_shows_once_under_its_own(parents):
    tree, above = list(as_tree(bars_with(parents))), []
    assert sorted(int(bar.span_id) for bar in tree) == list(range(len(parents)))
    for bar in tree:
        assert above[bar.depth - 1] == bar.parent_span_id if bar.depth else bar.parent_span_id is None or bar.warning
        above[bar.depth :] = [bar.span_id]


def test_a_very_deep_trace():
    assert list(as_tree(bars_with([None, *range(30_000)])))[-1].depth == 30_000


def test_a_huge_attribute_is_cut_on_the_page_and_whole_in_the_download(store):
    span = load_span(store, BROKEN_TRACE, f"{2:016x}")
    [payload], [event], [link], _ = (group.fields for group in field_groups(span))
    assert (len(payload.value), payload.characters_cut) == (20_000, 9_980_000)
    assert (event.name, json.loads(event.value)["attributes"], link.name) == ("retry", {"attempt": 2}, "c" * 32)
    assert len(json.loads(span_as_json(span))["attributes"]["payload"]) == 10_000_000
