"""The same traffic in other formats, the frameworks' dumps grown large, and awkward shapes."""

import base64
import gzip
import json
import re
import shutil
from collections.abc import Iterable, Iterator
from itertools import count, islice
from pathlib import Path
from tempfile import TemporaryDirectory

from google.protobuf.json_format import Parse
from msgspec.structs import replace
from opentelemetry.proto.trace.v1.trace_pb2 import TracesData

from tracemelon.ingest.batching import in_batches
from tracemelon.ingest.export import write_otlp_json, write_parquet
from tracemelon.ingest.readers import Problem, read, split
from tracemelon.queries.normal_form.normaliser import Normaliser
from tracemelon.queries.policy.model import Policy
from tracemelon.queries.span import Attributes, Scope, Span

FRAMEWORK_DUMPS = sorted((Path(__file__).parent.parent / "tests" / "frameworks" / "dumps").glob("*.zst"))
_SPANS_PER_REQUEST = 512
_START_NS, _SECOND_NS = 1_790_000_000 * 10**9, 10**9
_RESOURCE, _SCOPE = {"service.name": "awkward"}, Scope()


def spans_in(dump: Path) -> Iterator[Span]:
    with TemporaryDirectory() as scratch:
        for part in split(dump, Path(scratch), dump.name):
            for batch in [part] if isinstance(part, Problem) else read(part):
                if isinstance(batch, Problem):
                    raise ValueError(str(batch))
                yield from batch


def as_json(spans: Iterable[Span], file: Path) -> Path:
    with file.open("wb") as out:
        write_otlp_json(in_batches(spans, _SPANS_PER_REQUEST), out)
    return file


def as_parquet(dump: Path, file: Path) -> Path:
    with file.open("wb") as out:
        write_parquet(in_batches(spans_in(dump), _SPANS_PER_REQUEST), out)
    return file


def as_gzip(dump: Path, file: Path) -> Path:
    with dump.open("rb") as plain, gzip.open(file, "wb", compresslevel=6) as out:
        shutil.copyfileobj(plain, out)
    return file


def as_protobuf(dump: Path, file: Path) -> Path:
    """In the frames of the Collector's file exporter."""
    file.write_bytes(b"".join(len(body).to_bytes(4, "big") + body for body in protobuf_requests(dump)))
    return file


def protobuf_requests(dump: Path) -> list[bytes]:
    def in_base64(found: re.Match[bytes]) -> bytes:
        return found[1] + base64.b64encode(bytes.fromhex(found[2].decode()))

    with TemporaryDirectory() as scratch, as_json(spans_in(dump), Path(scratch, "batches")).open("rb") as lines:
        texts = (re.sub(rb'("(?:trace|span|parentSpan)Id":")([0-9a-f]+)', in_base64, line) for line in lines)
        return [Parse(text, TracesData()).SerializeToString() for text in texts]


def repeated(dump: Path) -> Iterator[Span]:
    """The dump without end, each time as new traces and sessions."""
    spans, normaliser = list(spans_in(dump)), Normaliser(Policy())
    keys = filter(None, {normaliser.normalise(span).session_key for span in spans})
    session_key = re.compile("|".join(map(re.escape, sorted(keys, key=len, reverse=True))) or "$^")
    naming = [{key for key, value in span.attributes.items() if session_key.search(str(value))} for span in spans]
    for copy in count():
        for span, names in zip(spans, naming, strict=True):
            renamed = {name: session_key.sub(rf"\g<0>-{copy}", str(span.attributes[name])) for name in names}
            yield replace(span, trace_id=f"{copy:06x}{span.trace_id[6:]}", attributes=span.attributes | renamed)


def long_session(turns: int) -> Iterator[Span]:
    return (span for turn in range(turns) for span in _run("long", turn, calls=2, rows=3))


def long_trace(spans: int) -> Iterator[Span]:
    return _run("deep", 0, calls=spans // 2 - 1, rows=3)


def fat_results(calls: int) -> Iterator[Span]:
    """About 100 KB each."""
    return (span for number in range(calls) for span in _run(f"fat-{number}", number, calls=1, rows=1800))


def small_files(dump: Path, files: int, folder: Path) -> Path:
    folder.mkdir()
    for number, batch in enumerate(islice(in_batches(spans_in(dump), size=5), files)):
        as_json(batch, folder / f"{number:05}.json")
    return folder


def _run(session: str, number: int, calls: int, rows: int) -> Iterator[Span]:
    """One turn in which every seventh look-up comes back empty."""
    ids, start_ns = count(2), _START_NS + number * 3600 * _SECOND_NS

    def span(operation: str, attributes: Attributes, is_root: bool = False) -> Span:
        place = 1 if is_root else next(ids)
        begins = start_ns + place * _SECOND_NS
        ends = begins + (2 * calls + 2 if is_root else 1) * _SECOND_NS
        identity = f"{number + 1:032x}", f"{place:016x}", None if is_root else f"{1:016x}"
        attributes = {"gen_ai.operation.name": operation, "gen_ai.conversation.id": session} | attributes
        return Span(*identity, operation, 1, begins, ends, 0, None, attributes, [], [], _RESOURCE, _SCOPE)

    def chat(role: str, given: Attributes, said: Attributes) -> Span:
        return span(
            "chat",
            {
                "gen_ai.request.model": "gpt-4o-mini",
                "gen_ai.usage.input_tokens": 500,
                "gen_ai.usage.output_tokens": 20,
                "gen_ai.input.messages": json.dumps([{"role": role, "parts": [given]}]),
                "gen_ai.output.messages": json.dumps([{"role": "assistant", "parts": [said]}]),
            },
        )

    role, given = "user", {"type": "text", "content": f"What is left of order {number}?"}
    for step in range(calls):
        call_id, arguments = f"call-{number}-{step}", {"order": number, "page": step}
        items = [{"id": f"R-{row}", "left": row + step, "note": "packed and labelled"} for row in range(rows)]
        result = {"items": [] if (number + step) % 7 == 0 else items}
        yield chat(role, given, {"type": "tool_call", "id": call_id, "name": "get_order", "arguments": arguments})
        call = {"name": "get_order", "call.id": call_id, "call.arguments": json.dumps(arguments)}
        call["call.result"] = json.dumps(result)
        yield span("execute_tool", {f"gen_ai.tool.{key}": value for key, value in call.items()})
        role, given = "tool", {"type": "tool_call_response", "id": call_id, "response": result}
    yield chat(role, given, {"type": "text", "content": f"There are {40_000 + number} parcels left."})
    yield span("invoke_agent", {}, is_root=True)
