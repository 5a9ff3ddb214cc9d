import io
import json

import msgspec
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from support.dump_formats import REQUESTS, SAVED, exported, lines, parquet, protobuf
from tracemelon.ingest.export import write_otlp_json, write_parquet
from tracemelon.ingest.readers.logs import log_span
from tracemelon.queries.span import Event, Link, Scope, Span

quick = settings(max_examples=40, derandomize=True, deadline=None)

words = st.text(max_size=6)
optional_words = st.none() | st.text(min_size=1, max_size=6)
times = st.none() | st.integers(1, 2**63 - 1)
values = st.recursive(
    st.none() | st.booleans() | st.integers(-(2**63), 2**63 - 1) | st.floats(-1e300, 1e300) | words,
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(words, inner, max_size=2),
    max_leaves=4,
)
attributes = st.dictionaries(
    words | st.sampled_from(["log.body", "event.name", "key", "attributes"]), values, max_size=3
)
scopes = st.builds(Scope, optional_words, optional_words, attributes)


def hex_ids(digits):
    return st.integers(1, 16**digits - 1).map(lambda number: f"{number:0{digits}x}")


def spans_with(trace_ids, span_ids):
    events = st.lists(st.builds(Event, words, times, attributes), max_size=2)
    links = st.lists(st.builds(Link, trace_ids, span_ids, optional_words, attributes), max_size=2)
    identity = (trace_ids, span_ids, st.none() | span_ids, words, st.integers(0, 5))
    outcome = (times, times, st.integers(0, 2), optional_words)
    return st.builds(Span, *identity, *outcome, attributes, events, links, attributes, scopes, optional_words)


other_ids = st.sampled_from(["t1", "Run-7", "abc"])
spans = spans_with(hex_ids(32) | other_ids, hex_ids(16) | other_ids)
logs = st.builds(
    log_span, st.just("") | hex_ids(32), st.just("") | hex_ids(16), words, times, attributes, attributes, scopes
)


def exactly(records):
    """As text, which tells 1 from 1.0 and true."""
    return sorted(msgspec.json.encode(record, order="sorted") for record in records)


@pytest.mark.parametrize("write", [write_otlp_json, write_parquet])
@quick
@given(records=st.lists(spans | logs, min_size=1, max_size=3))
def test_exports_load_back_exactly(load, write, records):
    loaded, problems = load(exported(records, write))
    assert (exactly(loaded), problems) == (exactly(records), [])


@quick
@given(record=spans_with(hex_ids(32), hex_ids(16)) | logs)
def test_protobuf_and_both_json_readers_agree(load, record):
    request = json.loads(exported([record]))
    for data in (protobuf(request), lines([{"unknown": 1} | request])):
        assert exactly(load(data)[0]) == exactly([record])


def assert_storable(loaded):
    spans, problems = loaded
    for span in spans:
        msgspec.json.decode(msgspec.json.encode(span), type=Span)
        assert all(0 < time < 2**63 for time in (span.start_ns, span.end_ns) if time is not None)
    assert all(problem.isprintable() for problem in problems)


@settings(quick, max_examples=200)
@given(name=st.sampled_from(list(SAVED)), at=st.floats(0, 1), dropped=st.integers(0, 9), added=st.binary(max_size=4))
def test_damaged_bytes_never_raise(load, name, at, dropped, added):
    position = int(at * len(SAVED[name]))
    assert_storable(load(SAVED[name][:position] + added + SAVED[name][position + dropped :]))


@settings(quick, max_examples=200)
@given(value=values, data=st.data())
def test_a_wrong_type_anywhere_never_raises(load, value, data):
    request = node = json.loads(json.dumps(REQUESTS[1]))
    for _ in range(data.draw(st.integers(1, 12))):
        if node and isinstance(node, dict | list):
            parent, key = node, data.draw(st.sampled_from(list(node) if isinstance(node, dict) else range(len(node))))
            node = parent[key]
    parent[key] = value
    assert_storable(load(lines([request])))


ODD_COLUMNS = [
    pa.array([2**64 - 1], pa.uint64()),
    pa.array([2**62], pa.timestamp("ms")),
    pa.array([2**31 - 1], pa.date32()),
    pa.array([float("nan")], pa.float64()),
    pa.array([b"\xff" * 8], pa.binary(8)),
    pa.array([[(1, b"\xff")]], pa.map_(pa.int8(), pa.binary())),
    pa.array([{"a": [5]}], pa.struct({"a": pa.list_(pa.duration("s"))})),
]


@pytest.mark.parametrize("column", ODD_COLUMNS, ids=lambda column: str(column.type))
def test_a_wrong_type_in_any_parquet_column_never_raises(load, column):
    table = pq.read_table(io.BytesIO(SAVED["our Parquet"])).slice(3, 1)
    for place, name in enumerate(table.column_names):
        assert_storable(load(parquet(table.set_column(place, name, column))))
