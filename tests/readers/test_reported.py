"""Inputs that other tools' users reported as broken."""

import pytest

from support.dump_formats import TRACE, lines


def request(*spans):
    return {"resourceSpans": [{"scopeSpans": [{"spans": [{"traceId": TRACE, "name": "a"} | span for span in spans]}]}]}


def test_a_collector_dump_with_a_trace_over_two_lines(load):  # jaegertracing/jaeger-ui#2225
    nameless = {"traceId": "", "spanId": ""}
    spans, problems = load(lines([request({"spanId": "a" * 16}), request({"spanId": "b" * 16}, nameless)]))
    assert [(span.trace_id, span.span_id) for span in spans] == [(TRACE, "a" * 16), (TRACE, "b" * 16)]
    assert problems == ["dump, line 2: the span 'a' has no trace id"]


def test_hex_is_not_decoded_as_base64(load):  # open-telemetry/opentelemetry-proto-go#106
    twice = request({"spanId": "ca0193a5e5f45977"}, {"traceId": "bHE84Qqb0uYWr9oebVYwsA==", "spanId": "ygGTpeX0WXc="})
    assert [(span.trace_id, span.span_id) for span in load(lines([twice]))[0]] == [(TRACE, "ca0193a5e5f45977")] * 2


def test_integers_as_text_and_as_numbers(load):  # langfuse/langfuse#14068
    chats = [{"spanId": "a" * 16, "attributes": [{"key": "tokens", "value": {"intValue": n}}]} for n in ("25", 25)]
    assert [span.attributes["tokens"] for span in load(lines([request(*chats)]))[0]] == [25, 25]


def test_a_negative_counter(load):  # jaegertracing/jaeger-ui#2589
    (span,), problems = load(lines([request({"spanId": "s", "events": [{"name": "e", "droppedAttributesCount": -1}]})]))
    assert ([event.name for event in span.events], problems) == (["e"], [])


@pytest.mark.parametrize(("data", "found"), [(b"", "empty"), (b"null", "null"), (b"123", "123"), (b'"x"', '"x"')])
def test_a_file_with_no_trace(load, data, found):  # jaegertracing/jaeger-ui#4430
    spans, (problem,) = load(data)
    assert not spans
    assert problem.startswith("dump")
    assert found in problem


def test_one_span_of_the_python_sdk(load):  # jaegertracing/jaeger#6517
    written = {
        "name": "a",
        "context": {"trace_id": f"0x{TRACE}", "span_id": "0xca0193a5e5f45977"},
        "kind": "SpanKind.INTERNAL",
        "start_time": "1970-01-01T00:00:01.000002Z",
    }
    (span,), _ = load(lines([written]))
    assert (span.trace_id, span.span_id, span.kind, span.start_ns) == (TRACE, "ca0193a5e5f45977", 1, 1_000_002_000)
