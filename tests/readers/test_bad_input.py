import gzip
import json

import pyarrow as pa
import pytest
from msgspec.structs import replace
from opentelemetry.proto.metrics.v1.metrics_pb2 import MetricsData

from support.dump_formats import (
    LINES,
    REQUESTS,
    SAVED,
    SPANS,
    WHOLE,
    exported,
    frames,
    lines,
    parquet,
    protobuf,
    request,
    zipped,
    zstd,
)
from tracemelon.ingest import limits
from tracemelon.ingest.readers import json_cuts, read_request, split
from tracemelon.queries.errors import UserError


@pytest.mark.parametrize(
    ("data", "found"),
    [
        (b" \n", "no spans"),
        (b"[]", "no spans"),
        (b'{"resourceSpans": []}', "no spans"),
        (b'{"theme": "dark"}', "the keys 'theme'"),
        (b"trace_id,name\n1,a\n", "the text 'trace_id,name'"),
        (b"\x1b[2Jhello", r"'\x1b[2Jhello'"),
        (b"\x89PNG\r\n\x1a\n\x00\x00", "binary data"),
        (b'[{"traceId": "a", "id": "b", "name": "zipkin"}]', "the keys 'traceId', 'id', 'name'"),
        (b'{"trace_id": 1, "span_id": 2, "name": "a", "meta": {"error": "x"}}', "'meta'"),
        (b'{"trace_id": "a", "span_id": "b", "name": "root", "message": "a log line"}', "'message'"),
        (zipped({}), "no files"),
        (parquet(pa.table({"region": ["north"]})), "the columns 'region'"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_unknown_file_is_refused_with_what_was_found_and_what_is_accepted(load, data, found):
    spans, (problem,) = load(data)
    assert not spans
    assert found in problem
    assert "accepted are OTLP" in problem


def test_a_missing_file(tmp_path):
    assert [str(problem) for problem in split(tmp_path / "a", tmp_path, "a")] == ["a: No such file or directory"]


def test_metrics_alone_are_no_problem(load):
    metric = {"name": "gen_ai.tokens.in", "description": "8 digits", "sum": {}}
    message = MetricsData(resource_metrics=[{"scope_metrics": [{"metrics": [metric]}]}])
    assert load(message.SerializeToString()) == load(b'{"resourceMetrics": []}') == ([], [])


@pytest.mark.parametrize("bad", [b"{oops", b"panic: oops", b'{"resourceSpans": [', b'{"a": "b', b'{"a":' + b"[" * 9999])
@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_a_bad_line_costs_only_itself(load, small_parts, bad, pack):
    spans, (problem,) = load(pack(lines(REQUESTS[:15]) + bad + b"\n" + lines(REQUESTS[15:])))
    assert spans == SPANS
    assert problem.startswith("dump, line 16: ")


@pytest.mark.parametrize("is_large", [False, True])
def test_a_bad_span_of_an_indented_document_is_named_by_its_own_line(load, request, is_large):
    if is_large:
        request.getfixturevalue("small_parts")
    text = SAVED["indented"].replace(SPANS[33].span_id.encode(), b"")
    line = text[: text.index(b'"spanId": ""')].count(b"\n") - 1
    assert load(text) == (SPANS[:33] + SPANS[34:], [f"dump, line {line}: the span 'step 33' has no span id"])


@pytest.mark.parametrize("name", ["indented", "indented array"])
def test_a_syntax_error_in_a_large_document_costs_one_element(load, small_parts, name):
    text = SAVED[name].replace(b'"step 33"', b"oops")
    spans, (problem,) = load(text)
    assert set(range(40)) - {SPANS.index(span) for span in spans} <= {32, 33}
    assert problem.startswith(f"dump, line {len(text[: text.index(b'oops')].splitlines())}: not valid JSON")


@pytest.mark.parametrize("name", ["one line", "array", "protobuf requests joined", "protobuf frames"])
def test_a_large_file_that_is_cut_off_keeps_its_start(load, small_parts, name):
    spans, problems = load(SAVED[name][:-60])
    assert len(spans) > 20
    assert spans == SPANS[: len(spans)]
    assert "cut off" in problems[-1]


@pytest.mark.parametrize("pack", [gzip.compress, zstd])
def test_a_compressed_file_that_is_cut_off_keeps_its_start(load, pack):
    spans, problems = load(pack(LINES * 20)[:-6])
    assert spans[:400] == SPANS * 10
    assert "cut off" in problems[-1]


def test_an_array_cut_between_elements_is_noticed(load):
    assert load(SAVED["array"].strip()[:-1]) == (SPANS, ["dump, line 1: the JSON is cut off"])


def test_a_bad_frame_costs_only_itself(load):
    first, second = protobuf(REQUESTS[0]), protobuf(REQUESTS[1])
    spans, (problem,) = load(frames([first, second[:-9], second]))
    assert spans == SPANS[:4]
    assert f"the frame at byte {len(first) + 4}: " in problem


def test_problems_name_the_zip_member_and_the_parquet_row(load):
    rows = pa.table({"trace_id": ["t", "t"], "span_id": ["s", None], "name": ["a", "b"]})
    assert load(zipped({"in/b.parquet": parquet(rows)}))[1] == ["dump/in/b.parquet: row 2: the span 'b' has no span id"]


@pytest.mark.parametrize(
    ("written", "kept"),
    [
        (rb'{"stringValue": "cut \ud83d"}', "cut \ufffd"),
        (rb'{"stringValue": "\udf49 \\ud83d \ud83c\udf49 NaN"}', "\ufffd \\ud83d 🍉 NaN"),
        (b'{"stringValue": "caf\xe9"}', "caf\ufffd"),
        (b'{"doubleValue": NaN}', "NaN"),
        (b'{"doubleValue": "-Infinity"}', "-Infinity"),
        (b'{"doubleValue": 1e999}', "Infinity"),
        (b'{"intValue": "many"}', "many"),
        (b'{"bytesValue": "AAE="}', "AAE="),
        (b'{"stringValue": ""}', ""),
        (b"{}", None),
    ],
)
@pytest.mark.parametrize("name", ["lines", "array", "one line"])
def test_an_odd_value_does_not_cost_its_span(load, small_parts, name, written, kept):
    expected = [replace(span, attributes=span.attributes | {"top_p": kept}) for span in SPANS]
    assert load(SAVED[name].replace(b'{"doubleValue": 0.5}', written)) == (expected, [])


def test_invalid_utf8_in_protobuf_and_parquet(load):
    (span, _), _ = load(protobuf(REQUESTS[0]).replace(b"step 0", b"step \xe9"))
    assert span == replace(SPANS[0], name="step \ufffd")
    rows = pa.table({"trace_id": ["t"], "span_id": ["s"], "name": pa.array([b"caf\xe9"]).view(pa.string())})
    assert load(parquet(rows))[0][0].name == "caf\ufffd"


@pytest.mark.parametrize("status", ["ERROR.", " error ", "StatusCode.ERROR", "2", 2.0])
def test_red_stays_red_however_it_is_typed(load, status):
    (span,), _ = load(lines([{"trace_id": "t", "span_id": "s", "name": "a", "status": status}]))
    assert span.status_code == 2


def test_a_record_past_the_limit_costs_only_its_line(load, small_parts, monkeypatch):
    monkeypatch.setattr(json_cuts, "MAX_RECORD_BYTES", limits.MIB)
    huge = replace(SPANS[0], attributes={"result": "x" * limits.MIB})
    assert load(exported([huge]) + LINES) == (SPANS, ["dump, line 1: one record is larger than 1 MiB"])


def test_an_unknown_status_is_not_taken_for_green(load):
    spans, problems = load(lines(REQUESTS[1:2]).replace(b'"code": 2', b'"code": "MAYBE"'))
    assert (spans, problems) == ([SPANS[2]], ["dump, line 1: the status 'MAYBE' is not unset, ok or error"])


@pytest.mark.parametrize("line", [b"{oops\n", b'{"a": 1}\n', b"text\n"])
def test_a_flood_of_bad_lines_gives_few_problems_and_loses_no_span(load, line):
    spans, problems = load(line * 200_000 + LINES)
    assert spans == SPANS
    assert 0 < len(problems) <= limits.MAX_PROBLEMS + 1


def test_giving_up_is_said(load):
    spans, problems = load(lines([{"spans": [1] * 500_000}]))
    assert (spans, len(problems)) == ([], limits.MAX_PROBLEMS + 2)
    assert "gave up" in problems[-2]


def test_a_ten_megabyte_attribute_loads(load, small_parts):
    spans = [SPANS[0], replace(SPANS[1], attributes={"result": "x" * 10**7}), SPANS[2]]
    assert load(exported(spans)) == load(protobuf(request(spans))) == (spans, [])


@pytest.mark.parametrize(("depth", "loaded"), [(limits.MAX_NESTING, 2), (limits.MAX_NESTING + 1, 1)])
def test_nesting_limit(load, depth, loaded):
    deep = replace(SPANS[1], attributes={"deep": json.loads("[" * depth + "]" * depth)})
    spans, problems = load(exported([SPANS[0], deep]))
    assert (spans, len(problems)) == ([SPANS[0], deep][:loaded], 2 - loaded)


@pytest.mark.parametrize("pack", [gzip.compress, zstd, lambda d: zipped({"a": d}), lambda d: frames([zstd(d)])])
def test_a_decompression_bomb_is_refused(load, monkeypatch, pack):
    monkeypatch.setattr(limits, "FREE_DECOMPRESSED_BYTES", limits.MIB)
    spans, (problem,) = load(pack(b" " * 4 * limits.MIB))
    assert not spans
    assert "unpacks to more than" in problem


def test_packing_without_end_is_refused(load):
    data = LINES
    for _ in range(limits.MAX_ARCHIVE_DEPTH):
        data = gzip.compress(data)
    assert load(data) == (SPANS, [])
    assert load(gzip.compress(data)) == ([], ["dump: it is packed more than 4 times over"])


@pytest.mark.parametrize("is_protobuf", [False, True])
def test_a_request_names_each_rejected_span(is_protobuf):
    encode = protobuf if is_protobuf else lambda value: lines([value])
    nameless = [replace(span, span_id="") for span in SPANS[1:]]
    spans, problems = read_request(encode(request([SPANS[0], *nameless])), "traces", is_protobuf)
    assert (spans, len(problems)) == ([SPANS[0]], 39)
    assert read_request(b"", "logs", is_protobuf) == ([], [])
    with pytest.raises(UserError, match="cannot be read"):
        read_request(encode(WHOLE)[:-20], "traces", is_protobuf)


def test_a_request_of_another_shape_is_undecodable():
    with pytest.raises(UserError, match="not OTLP traces: found an object with the keys 'a'"):
        read_request(b'{"a": 1}', "traces", protobuf=False)


def test_a_time_in_a_parquet_rows_resource_is_kept(load):
    resource = pa.array([{"started": 5}], pa.struct({"started": pa.timestamp("s")}))
    table = pa.table({"trace_id": ["t"], "span_id": ["s"], "name": ["step"], "resource_attributes": resource})
    [span], problems = load(parquet(table))
    assert (span.resource, problems) == ({"started": 5 * 10**9}, [])


def test_a_parquet_footer_that_contradicts_itself(load):
    optional, required = b"\x25\x02\x18\x04name", b"\x25\x00\x18\x04name"
    spans, [problem] = load(SAVED["our Parquet"].replace(optional, required))
    assert spans == [] and "the Parquet file is cut off or damaged" in problem
