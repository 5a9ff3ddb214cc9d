"""What loading keeps, whatever comes twice, late or malformed."""

import pytest

from support.stores import STRICT_POLICY, column, contents, load_spans, opened, run_of, span, tool_span, write_dump
from tracemelon.ingest.loading import load, sources_in
from tracemelon.queries.errors import UserError

REVIEWS = "SELECT session_id || ' ' || status || ' ' || note FROM reviews ORDER BY 1"


def test_loading_the_same_spans_again_changes_nothing(small_store):
    before = contents(small_store, but=["loaded_files"])
    merged = load_spans(small_store, run_of("long", 3, day=20) * 2).merged
    assert (merged.new_spans, merged.repeated) == (0, 4)
    assert load_spans(small_store, run_of("long", 3, day=20) * 2).files[0].was_loaded_before
    assert contents(small_store, but=["loaded_files"]) == before


def test_reviews_outlive_new_spans_and_a_new_policy(small_store):
    load_spans(small_store, run_of("new", 7, day=21))
    small_store.apply_policy(STRICT_POLICY)
    assert "missing_approval" in column(small_store, "SELECT rule FROM findings WHERE session_id = 'new'")
    assert column(small_store, REVIEWS) == ["new confirmed 보고함", "old fixed "]


def test_a_review_follows_its_session_when_a_late_span_names_it(small_store):
    root, call = run_of("named", 7)
    load_spans(small_store, [call])
    small_store.set_review(call["traceId"], "false_alarm", "fine")
    load_spans(small_store, [root])
    assert column(small_store, REVIEWS) == ["named false_alarm fine", "new confirmed 보고함", "old fixed "]


def test_bad_input_is_named_and_the_rest_loads(small_store, tmp_path):
    mixed = write_dump(tmp_path / "mixed.jsonl", run_of("good", 7))
    mixed.write_text(mixed.read_text() + '{"resourceSpans": [{"scopeSp\n')
    report = load(small_store, sources_in([mixed, tmp_path / "absent.json", small_store.path]))
    cut, absent, itself = map(str, report.problems)
    assert "mixed.jsonl" in cut and "line 2" in cut
    assert "absent.json" in absent and "No such file" in absent
    assert "the store itself" in itself
    assert column(small_store, "SELECT session_id FROM sessions ORDER BY 1") == ["good", "long", "new", "old"]


def test_odd_traces_load(small_store):
    cycle = [tool_span(7, 1, 2), span(7, 2, 3), span(7, 3, 1)]
    its_own_parent = [tool_span(8, 1, 1)]
    ends_before_it_starts = [tool_span(9, 1, seconds=-5)]
    ten_megabytes = [tool_span(10, 1, result="lorem ips " * 10**6)]
    assert not load_spans(small_store, cycle + its_own_parent + ends_before_it_starts + ten_megabytes).problems

    odd = f"WHERE trace_id >= '{7:032x}' ORDER BY trace_id"
    assert column(small_store, f"SELECT spans FROM traces {odd}") == [3, 1, 1, 1]
    assert column(small_store, f"SELECT outcome FROM tool_calls {odd}") == ["ok"] * 4
    longest = """SELECT max(length(attributes ->> '$."gen_ai.tool.call.result"')) FROM spans"""
    assert column(small_store, longest) == [10**7]


@pytest.mark.parametrize("parent_of", [lambda number: 1, lambda number: number - 1], ids=["wide", "deep"])
def test_a_trace_of_30_000_spans_loads(small_store, parent_of):
    spans = [(span if n % 10 else tool_span)(7, n, parent_of(n)) for n in range(2, 30_001)]
    assert load_spans(small_store, [span(7, 1, **{"session.id": "huge"}), *spans]).merged.new_spans == 30_000
    assert column(small_store, "SELECT spans FROM traces WHERE session_id = 'huge'") == [30_000]
    assert column(small_store, "SELECT count(*) FROM sessions WHERE session_id = 'huge'") == [1]


def test_a_question_mark_in_the_path_is_refused(tmp_path):
    with pytest.raises(UserError, match="question mark"):
        opened(tmp_path / "why?" / "store.duckdb")


def test_any_other_path_will_do(tmp_path):
    path = tmp_path / """it's "[a]" * 한글 %20 {b}=c""" / "내 [1]*'.duckdb"
    with opened(path) as store:
        load_spans(store, run_of("first", 1))
        load_spans(store, run_of("first", 2))
    with opened(path, read_only=True) as store:
        assert column(store, "SELECT runs FROM sessions") == [2]
