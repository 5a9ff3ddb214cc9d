"""The OpenTelemetry SDK with seeded ids and a simulated clock, written out as OTLP JSON lines."""

from dataclasses import dataclass
from datetime import datetime
from random import Random
from typing import Any

import msgspec
from opentelemetry.sdk.resources import Resource
from opentelemetry.sdk.trace import ReadableSpan, TracerProvider
from opentelemetry.sdk.trace.export import SimpleSpanProcessor
from opentelemetry.sdk.trace.export.in_memory_span_exporter import InMemorySpanExporter
from opentelemetry.sdk.trace.id_generator import IdGenerator
from opentelemetry.sdk.trace.sampling import ALWAYS_ON
from opentelemetry.trace import Tracer

from tracemelon.ingest.export import key_values
from tracemelon.sample_traces.harness.recorder import Recorder

SCOPE = "tracemelon.sample_traces"
MILLISECOND = 1_000_000


@dataclass(frozen=True)
class Service:
    name: str
    version: str
    captures_content: bool = True


@dataclass
class SimulatedClock:
    now_ns: int

    def time_ns(self) -> int:
        self.now_ns += MILLISECOND  # no two readings tie
        return self.now_ns

    def sleep(self, seconds: float, /) -> None:
        self.now_ns += round(seconds * 1000) * MILLISECOND


@dataclass
class SeededIds(IdGenerator):
    rng: Random

    def generate_span_id(self) -> int:
        return self.rng.randrange(1, 2**64)

    def generate_trace_id(self) -> int:
        return self.rng.randrange(1, 2**128)


class Recording:
    """Records one session at a time: `begin`, play it, then `end`."""

    def __init__(self, seed: str) -> None:
        self.rng = Random(seed)
        self.span_count = 0
        self._ids = SeededIds(Random(f"ids of {seed}"))
        self._finished = InMemorySpanExporter()
        self._tracers: dict[Service, Tracer] = {}

    def begin(self, service: Service, start: datetime, session_id: str | None = None) -> Recorder:
        if service not in self._tracers:
            resource = Resource({"service.name": service.name, "service.version": service.version})
            provider = TracerProvider(ALWAYS_ON, resource, shutdown_on_exit=False, id_generator=self._ids)
            provider.add_span_processor(SimpleSpanProcessor(self._finished))
            self._tracers[service] = provider.get_tracer(SCOPE)
        clock = SimulatedClock(round(start.timestamp() * 1000) * MILLISECOND)
        session_id = session_id or f"conv-{self.rng.getrandbits(48):012x}"
        return Recorder(self._tracers[service], session_id, clock, service.captures_content)

    def end(self) -> bytes:
        """The session's spans as one line."""
        spans = self._finished.get_finished_spans()
        self._finished.clear()
        self.span_count += len(spans)
        resource_spans = {
            "resource": {"attributes": key_values(spans[0].resource.attributes)},
            "scopeSpans": [{"scope": {"name": SCOPE}, "spans": [_span(span) for span in spans]}],
        }
        return msgspec.json.encode({"resourceSpans": [resource_spans]}) + b"\n"


def _span(span: ReadableSpan) -> dict[str, Any]:
    """OTLP's JSON wants hex ids, which protobuf's own JSON printer would write as base64."""
    assert span.context
    status = {"code": span.status.status_code.value, "message": span.status.description}
    fields = {
        "traceId": f"{span.context.trace_id:032x}",
        "spanId": f"{span.context.span_id:016x}",
        "parentSpanId": span.parent and f"{span.parent.span_id:016x}",
        "name": span.name,
        "kind": span.kind.value + 1,  # OTLP keeps 0 for "unspecified"
        "startTimeUnixNano": str(span.start_time),
        "endTimeUnixNano": str(span.end_time),
        "attributes": key_values(span.attributes or {}),
        "events": [
            {"timeUnixNano": str(event.timestamp), "name": event.name, "attributes": key_values(event.attributes or {})}
            for event in span.events
        ],
        "status": {key: value for key, value in status.items() if value},
    }
    return {key: value for key, value in fields.items() if value}
