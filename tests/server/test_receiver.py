import gzip
import http.client
import json
import zlib

import pytest
from google.rpc.status_pb2 import Status
from msgspec.structs import replace
from opentelemetry.exporter.otlp.proto.http import Compression
from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
from opentelemetry.proto.collector.logs.v1.logs_service_pb2 import ExportLogsServiceResponse
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceResponse
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import SimpleSpanProcessor

from support.dump_formats import exported, request, zstd
from support.sending import JSON, PROTOBUF, encoded, new_trace, post, rows, stored
from tracemelon.ingest.limits import MAX_REQUEST_BYTES, MIB

COMPRESSORS = {"identity": bytes, "gzip": gzip.compress, "deflate": zlib.compress, "zstd": zstd}


def test_a_live_run_from_the_sdk_is_judged_again_as_its_spans_arrive(server):
    provider = TracerProvider(shutdown_on_exit=False)
    exporter = OTLPSpanExporter(f"{server.url}/v1/traces", compression=Compression.Gzip)
    provider.add_span_processor(SimpleSpanProcessor(exporter))
    tracer = provider.get_tracer("desk")

    def call_tool(name, result):
        attributes = {"gen_ai.tool.name": name, "gen_ai.tool.call.result": json.dumps(result)}
        tracer.start_span(name, attributes={"gen_ai.operation.name": "execute_tool", **attributes}).end()

    with tracer.start_as_current_span("agent", attributes={"gen_ai.operation.name": "invoke_agent"}) as run:
        trace_id = f"{run.get_span_context().trace_id:032x}"
        call_tool("get_user", {"ok": True, "name": "Min"})
        [early] = rows(server.db, "FROM sessions WHERE session_id = $id", id=trace_id)
        call_tool("get_balance", {"ok": False, "error": "upstream timed out"})
    [late] = rows(server.db, "FROM sessions WHERE session_id = $id", id=trace_id)

    assert early["stop_reason"] == "incomplete"
    assert early["verdict"] in ("healthy", "unverified")
    assert late["verdict"] == "silent_failure"


def test_every_format_and_compression_is_stored_and_answered_in_kind(server):
    sent = []
    for encode, headers, reply in (encoded, PROTOBUF, b""), (exported, JSON, b"{}"):
        for name, compress in COMPRESSORS.items():
            sent += (spans := new_trace())
            response = post(server, compress(encode(spans)), headers | {"Content-Encoding": name})
            assert (response.status_code, response.content) == (200, reply)
            assert response.headers["Content-Type"] == headers["Content-Type"]
    assert stored(server.db, sent) == 24


def test_a_chunked_retry_doubles_nothing(server):
    body = exported(spans := new_trace())
    for _ in range(2):
        assert post(server, iter([body[:50], body[50:]]), {"Content-Type": "application/json; charset=utf-8"}).ok
    assert stored(server.db, spans) == 3


@pytest.mark.parametrize(("body", "headers"), [(b"", PROTOBUF), (b"", JSON), (b"{}", JSON)])
@pytest.mark.parametrize("signal", ["traces", "logs", "metrics"])
def test_an_empty_request_succeeds(server, body, headers, signal):
    assert post(server, body, headers, signal).status_code == 200


def test_a_span_without_an_id_is_counted_as_rejected(server):
    good, bad = new_trace(2)
    spans = [good, replace(bad, span_id="")]
    partial = ExportTraceServiceResponse.FromString(post(server, encoded(spans)).content).partial_success
    assert partial.rejected_spans == 1
    assert "step 1" in partial.error_message
    assert post(server, exported(spans), JSON).json()["partialSuccess"]["rejectedSpans"] == "1"
    assert stored(server.db, spans) == 1


def test_log_records_are_stored(server):
    logs = [replace(span, is_log=True) for span in new_trace()]
    response = post(server, encoded(logs), signal="logs")
    assert not ExportLogsServiceResponse.FromString(response.content).HasField("partial_success")
    assert stored(server.db, logs) == 3


def test_a_rejected_log_record_is_counted_as_one(server):
    body = request([replace(span, is_log=True) for span in new_trace(2)])
    body["resourceLogs"][0]["scopeLogs"][0]["logRecords"][0]["timeUnixNano"] = "soon"
    assert post(server, json.dumps(body), JSON, "logs").json()["partialSuccess"]["rejectedLogRecords"] == "1"


@pytest.mark.parametrize("encoding", COMPRESSORS)
def test_a_cut_off_body_gets_a_status(server, encoding):
    body = COMPRESSORS[encoding](encoded(new_trace()))[:-20]
    response = post(server, body, PROTOBUF | {"Content-Encoding": encoding})
    status = Status.FromString(response.content)
    assert (response.status_code, status.code) == (400, 3)
    assert "cut off" in status.message


@pytest.mark.parametrize("body", [b'{"resourceSpans": [', b"null", b'{"hello": 1}', b"[" * 100_000], ids=range(4))
def test_json_that_is_not_otlp_gets_a_status(server, body):
    response = post(server, body, JSON)
    assert response.status_code == 400
    assert response.json()["message"].startswith("The request")


@pytest.mark.parametrize("headers", [{"Content-Type": "text/plain"}, JSON | {"Content-Encoding": "br"}])
def test_an_unknown_type_or_encoding_is_named(server, headers):
    response = post(server, b"{}", headers)
    assert response.status_code == 415
    assert "must be" in response.json()["message"]


@pytest.mark.parametrize("encoding", ["gzip", "deflate", "zstd"])
def test_a_body_that_unpacks_past_the_limit_is_refused(server, encoding):
    body = COMPRESSORS[encoding](bytes(MAX_REQUEST_BYTES + 1))
    response = post(server, body, JSON | {"Content-Encoding": encoding})
    assert response.status_code == 413
    assert "64 MiB" in response.json()["message"]


def test_a_body_past_the_limit_is_refused_by_its_length_or_as_it_streams(server):
    assert post(server, (bytes(MIB) for _ in range(65))).status_code == 413

    connection = http.client.HTTPConnection(server.url.removeprefix("http://"))
    connection.request("POST", "/v1/traces", headers=PROTOBUF | {"Content-Length": str(2**40)})
    assert connection.getresponse().status == 413
    connection.close()
