"""OTLP/HTTP replies, each in the format of its request."""

import msgspec
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import (
    ExportTracePartialSuccess,
    ExportTraceServiceResponse,
)
from starlette.datastructures import Headers
from starlette.responses import Response

from tracemelon.ingest.readers.wire import Signal

PROTOBUF, JSON = "application/x-protobuf", "application/json"

_RPC_CODES = {400: 3, 401: 16, 403: 7, 413: 8, 415: 3, 429: 8, 503: 14}  # google.rpc.Code, by HTTP status
_RETRY_AFTER_SECONDS = 2  # SDKs give a batch ten seconds in all


def media_type(headers: Headers) -> str:
    return headers.get("content-type", "").partition(";")[0].strip().lower()


def success(request: Headers, signal: Signal, rejected: int = 0, reason: str = "") -> Response:
    if media_type(request) == PROTOBUF:  # the replies for traces and for logs are the same bytes
        partial = ExportTracePartialSuccess(rejected_spans=rejected, error_message=reason) if rejected else None
        return Response(ExportTraceServiceResponse(partial_success=partial).SerializeToString(), media_type=PROTOBUF)
    count = "rejectedLogRecords" if signal == "logs" else "rejectedSpans"
    reply = {"partialSuccess": {count: str(rejected), "errorMessage": reason}} if rejected else {}
    return Response(msgspec.json.encode(reply), media_type=JSON)


def failure(request: Headers, status: int, message: str) -> Response:
    code = _RPC_CODES[status]
    headers = {"Retry-After": str(_RETRY_AFTER_SECONDS)} if status in (429, 503) else {}
    if media_type(request) == PROTOBUF:
        # google.rpc.Status is also a number in field 1 and a text in field 2, which spares a dependency.
        body = ExportTracePartialSuccess(rejected_spans=code, error_message=message).SerializeToString()
        return Response(body, status, headers, PROTOBUF)
    return Response(msgspec.json.encode({"code": code, "message": message}), status, headers, JSON)
