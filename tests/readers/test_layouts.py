import io
import json

import duckdb
import pyarrow as pa
import pytest
from msgspec.structs import replace
from opentelemetry.sdk.resources import Resource
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import ConsoleSpanExporter, SimpleSpanProcessor
from opentelemetry.trace import SpanKind, Status, StatusCode

from support.dump_formats import LINES, SPANS, START, TRACE, lines, parquet, protobuf
from tracemelon.queries.span import Event, Link, Scope

FAILED = SPANS[3]
TEXT_MAP = pa.map_(pa.string(), pa.string())


def table(**columns):
    return pa.table({name: value if isinstance(value, pa.Array) else [value] for name, value in columns.items()})


@pytest.mark.parametrize("dot", [".", ""], ids=["ClickHouse", "otlp2parquet before 0.7"])
def test_clickhouse_columns(load, dot):
    time = pa.timestamp("ns", "UTC")
    rows = table(
        Timestamp=pa.array([FAILED.start_ns], time),
        TraceId=TRACE,
        SpanId=FAILED.span_id.encode(),
        ParentSpanId=FAILED.parent_span_id,
        SpanName=pa.array(["step 3"]).dictionary_encode(),
        SpanKind="Client",
        ServiceName="desk",
        ScopeName="agent",
        ScopeVersion="1.0",
        SpanAttributes=pa.array([[("tokens", "25")]], TEXT_MAP),
        Duration=pa.array([5_000_000], pa.uint64()),
        StatusCode="STATUS_CODE_ERROR",
        StatusMessage="timed out",
        **{
            f"Events{dot}Timestamp": pa.array([[START + 7]], pa.list_(time)),
            f"Events{dot}Name": ["exception"],
            f"Events{dot}Attributes": pa.array([[[("exception.type", "Timeout")]]], pa.list_(TEXT_MAP)),
            f"Links{dot}TraceId": [TRACE],
            f"Links{dot}SpanId": ["00000000000000ff"],
            f"Links{dot}TraceState": ["a=b"],
            f"Links{dot}Attributes": ['{"why": "retry"}'],
        },
    )
    assert load(parquet(rows)) == ([replace(FAILED, attributes={"tokens": "25"})], [])


def test_otlp2parquet_counts_its_duration_in_milliseconds(load):
    rows = table(
        timestamp=pa.array([START // 1000], pa.timestamp("us")),
        end_timestamp=START // 10**6 + 5,
        duration=5,
        trace_id=TRACE,
        span_id=FAILED.span_id,
        span_name="step",
        span_kind=3,
        status_code=2,
        span_attributes='{"tokens": 25}',
    )
    (span,), _ = load(parquet(rows))
    assert (span.start_ns, span.end_ns - span.start_ns) == (START - 789, 5_000_000)
    assert (span.kind, span.status_code, span.attributes) == (3, 2, {"tokens": 25})


def test_duckdb_otlp_with_binary_ids(load):
    rows = table(
        start_time_unix_nano=pa.array([FAILED.start_ns], pa.timestamp("ns")),
        duration_time_unix_nano=pa.array([5_000_000], pa.duration("ns")),
        trace_id=pa.array([bytes.fromhex(TRACE)], pa.binary(16)),
        span_id=bytes.fromhex(FAILED.span_id),
        parent_span_id=bytes.fromhex(FAILED.parent_span_id),
        name="step 3",
        kind=3,
        status_code=2,
        status_status_message="timed out",
        resource_attributes='{"service.name": "desk"}',
        span_attributes=json.dumps(FAILED.attributes),
        events_json=json.dumps([{"time_unix_nano": START + 7, "name": "exception", "attributes": {"a": 1}}]),
    )
    expected = replace(FAILED, events=[Event("exception", START + 7, {"a": 1})], links=[], scope=Scope())
    assert load(parquet(rows)) == ([expected], [])


def test_phoenix_columns_become_dotted_keys_again(load):
    call = {"tool_call.function.name": "search"}
    messages = [{"message.role": "assistant", "message.tool_calls": [call]}, {"message.content": "hi"}]
    rows = pa.table(
        {
            "name": ["chat", "search"],
            "span_kind": ["LLM", "TOOL"],
            "parent_id": [None, "00000000000000a1"],
            "start_time": pa.array([START, START], pa.timestamp("ns", "UTC")),
            "status_code": ["OK", "ERROR"],
            "context.trace_id": [TRACE, TRACE],
            "context.span_id": ["00000000000000a1", "00000000000000a2"],
            "attributes.llm.token_count.prompt": [25.0, float("nan")],
            "attributes.llm.output_messages": [messages, None],
            "attributes.gen_ai": [None, {"tool": {"name": "search"}}],
        }
    )
    (chat, tool), _ = load(parquet(rows))
    assert chat.attributes == {
        "openinference.span.kind": "LLM",
        "llm.token_count.prompt": 25,
        "llm.output_messages.0.message.role": "assistant",
        "llm.output_messages.0.message.tool_calls.0.tool_call.function.name": "search",
        "llm.output_messages.1.message.content": "hi",
    }
    assert tool.attributes == {"openinference.span.kind": "TOOL", "gen_ai.tool.name": "search"}
    assert (tool.parent_span_id, tool.status_code) == (chat.span_id, 2)


def test_what_duckdb_makes_of_otlp_json(load, tmp_path):
    (tmp_path / "a.json").write_bytes(LINES)
    duckdb.connect().read_json(str(tmp_path / "a.json")).write_parquet(str(tmp_path / "a.parquet"))
    assert load((tmp_path / "a.parquet").read_bytes()) == (SPANS, [])


def test_tempo_blocks_are_refused_with_the_way_out(load):
    spans, (problem,) = load(parquet(table(TraceID=b"x" * 16, TraceIDText=TRACE, rs=[{"ss": [1]}])))
    assert not spans
    assert "export the traces from Tempo as JSON" in problem


def test_the_console_exporter_among_other_output(load):
    out = io.StringIO()
    provider = TracerProvider(resource=Resource({"service.name": "desk"}), shutdown_on_exit=False)
    provider.add_span_processor(SimpleSpanProcessor(ConsoleSpanExporter(out=out)))
    tracer = provider.get_tracer("agent")
    out.write('[INFO] starting\n{\'debug\': True}\n{"level": "info", "msg": "hi"}\n')
    with tracer.start_as_current_span("agent") as root:
        with tracer.start_as_current_span("tool", kind=SpanKind.CLIENT, attributes={"tokens": 25}) as child:
            child.set_status(Status(StatusCode.ERROR, "timed out"))
            child.add_event("retry", {"n": 1}, START - 789)
            child.add_link(root.get_span_context())
        out.write("thinking...")
    out.write("done\n")

    (tool, agent), problems = load(out.getvalue().encode())
    assert problems == []
    assert agent.span_id == tool.parent_span_id == f"{root.get_span_context().span_id:016x}"
    assert (tool.kind, tool.status_code, tool.status_message, tool.attributes) == (3, 2, "timed out", {"tokens": 25})
    assert tool.events == [Event("retry", START - 789, {"n": 1})]
    assert tool.links == [Link(agent.trace_id, agent.span_id, None, {})]
    assert tool.resource == {"service.name": "desk"}

    spans, (problem,) = load(out.getvalue().encode()[:-90])
    assert (spans, "cut off" in problem or "not valid" in problem) == ([tool], True)


@pytest.mark.parametrize("wrap", [lambda trace: trace, lambda trace: {"data": [trace], "errors": None}])
def test_jaeger_downloads(load, small_parts, wrap):
    def tags(values):
        return [{"key": key, "type": "string", "value": value} for key, value in values.items()]

    span = {
        "traceID": TRACE,
        "spanID": FAILED.span_id,
        "operationName": "step 3",
        "references": [
            {"refType": "FOLLOWS_FROM", "traceID": TRACE, "spanID": "00000000000000ff"},
            {"refType": "CHILD_OF", "traceID": TRACE, "spanID": FAILED.parent_span_id},
        ],
        "startTime": START // 1000,
        "duration": 5000,
        "tags": tags({"error": True, "span.kind": "client", "otel.scope.name": "agent", "tokens": 25}),
        "logs": [{"timestamp": START // 1000, "fields": tags({"event": "exception", "a": "b"})}],
        "processID": "p1",
    }
    trace = {"traceID": TRACE, "spans": [span] * 30, "processes": {"p1": {"serviceName": "desk", "tags": []}}}
    expected = replace(
        FAILED,
        start_ns=START - 789,
        end_ns=START - 789 + 5_000_000,
        status_message=None,
        attributes={"tokens": 25},
        events=[Event("exception", START - 789, {"a": "b"})],
        links=[Link(TRACE, "00000000000000ff", None, {})],
        scope=Scope("agent"),
    )
    assert load(lines([wrap(trace)], indent=2)) == ([expected] * 30, [])


def test_integer_ids_keep_all_their_bits(load):
    row = {"name": "a", "context": {"trace_id": int(TRACE, 16), "span_id": 10}, "parent": {"span_id": 2**64 - 1}}
    (span,), _ = load(lines([{"spans": [row]}]))
    assert (span.trace_id, span.span_id, span.parent_span_id) == (TRACE, "000000000000000a", "f" * 16)


@pytest.mark.parametrize(
    ("written", "time"),
    [
        (1_790_000_000, 1_790_000_000 * 10**9),
        (1_790_000_000.123456, START - 789),
        (START // 10**6, START - 456_789),
        (str(START // 1000), START - 789),
        (START, START),
        ("2026-09-21T14:13:20.123456789Z", START),
        ("2026-09-21 23:13:20.123456789+09:00", START),
        ("2026-09-21 14:13:20.123456", START - 789),
        ([1_790_000_000, 123_456_789], START),
        (None, None),
    ],
)
def test_times_of_flat_rows(load, written, time):
    (span,), _ = load(lines([{"trace_id": "t1", "span_id": "s1", "name": "a", "start_time": written}]))
    assert (span.trace_id, span.span_id, span.start_ns, span.end_ns) == ("t1", "s1", time, None)


def test_spans_nested_in_their_parents(load):
    child = {"trace_id": "t1", "span_id": "s2", "name": "b", "timestamp": START, "duration": "PT1M0.5S"}
    spans, _ = load(lines([{"trace_id": "t1", "span_id": "s1", "name": "a", "child_spans": [child]}]))
    assert {span.name: span.end_ns for span in spans} == {"a": None, "b": START + 60_500_000_000}


def test_a_log_record_is_the_same_in_otlp_and_in_gemini_clis_file(load):
    record = {
        "observedTimeUnixNano": str(START),
        "severityNumber": "SEVERITY_NUMBER_INFO2",
        "body": {"stringValue": "Tool call"},
        "attributes": [{"key": "event.name", "value": {"stringValue": "gemini_cli.tool_call"}}],
        "traceId": TRACE,
        "spanId": FAILED.span_id,
    }
    resource = {"attributes": [{"key": "service.name", "value": {"stringValue": "gemini-cli"}}]}
    otlp = {"resourceLogs": [{"resource": resource, "scopeLogs": [{"logRecords": [record]}]}]}
    sdk_object = {
        "hrTime": [1_790_000_000, 123_456_789],
        "hrTimeObserved": "[Circular]",
        "spanContext": {"traceId": TRACE, "spanId": FAILED.span_id},
        "resource": {"_rawAttributes": [["service.name", "gemini-cli"]], "_asyncAttributesPending": False},
        "attributes": {"event.name": "gemini_cli.tool_call"},
        "_severityNumber": 10,
        "_body": "Tool call",
    }
    metrics = {"resource": sdk_object["resource"], "scopeMetrics": []}

    (log,), _ = load(lines([otlp]))
    assert (log.is_log, log.name, log.parent_span_id) == (True, "gemini_cli.tool_call", FAILED.span_id)
    assert (log.start_ns, log.attributes["log.body"], log.attributes["log.severity_number"]) == (START, "Tool call", 10)
    assert load(protobuf(otlp)) == load(lines([sdk_object, metrics], indent=2)) == ([log], [])
    assert load(lines([otlp]).replace(b"gemini-cli", b"other"))[0][0].span_id != log.span_id


def test_a_span_of_the_javascript_sdk(load):
    row = {
        "_spanContext": {"traceId": TRACE, "spanId": FAILED.span_id},
        "parentSpanContext": {"traceId": TRACE, "spanId": FAILED.parent_span_id},
        "name": "tool_call",
        "kind": 0,
        "attributes": {},
        "startTime": [1_790_000_000, 123_456_789],
        "_duration": [1, 5],
        "status": {"code": 2},
        "resource": "[Circular]",
    }
    (span,), _ = load(lines([row], indent=2))
    assert (span.kind, span.parent_span_id, span.end_ns) == (1, FAILED.parent_span_id, START + 10**9 + 5)
