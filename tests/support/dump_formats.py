"""One set of spans, and the ways in which it can be saved."""

import base64
import bz2
import gzip
import io
import json
import lzma
import re
import tarfile
import zipfile

import pyarrow as pa
import pyarrow.parquet as pq
from google.protobuf.json_format import ParseDict
from opentelemetry.proto.logs.v1.logs_pb2 import LogsData
from opentelemetry.proto.trace.v1.trace_pb2 import TracesData

from tracemelon.ingest.export import write_otlp_json, write_parquet
from tracemelon.queries.span import Event, Link, Scope, Span

TRACE = "6c713ce10a9bd2e616afda1e6d5630b0"
START = 1_790_000_000_123_456_789


def sample(number):
    failed = number % 4 == 3
    return Span(
        trace_id=TRACE,
        span_id=f"{0xA000 + number:016x}",
        parent_span_id=f"{0xA000:016x}" if number else None,
        name=f"step {number}",
        kind=3,
        start_ns=START + number,
        end_ns=START + number + 5_000_000,
        status_code=2 if failed else 0,
        status_message="timed out" if failed else None,
        attributes={"ask": '연차 {"a": [1]} \\ 🍉', "tokens": 25, "top_p": 0.5, "cached": False, "stop": ["end"]},
        events=[Event("exception", START + 7, {"exception.type": "Timeout"})] if failed else [],
        links=[Link(TRACE, "00000000000000ff", "a=b", {"why": "retry"})] if failed else [],
        resource={"service.name": "desk"},
        scope=Scope("agent", "1.0"),
    )


SPANS = [sample(number) for number in range(40)]


def exported(spans, write=write_otlp_json):
    out = io.BytesIO()
    write([spans], out)
    return out.getvalue()


def request(spans):
    return json.loads(exported(spans))


def lines(values, indent=None):
    return "".join(json.dumps(value, indent=indent, ensure_ascii=False) + "\n" for value in values).encode()


def with_base64_ids(text):
    def encoded(found):
        return found[1] + base64.b64encode(bytes.fromhex(found[2].decode()))

    return re.sub(rb'(Id": ?")([0-9a-f]+)', encoded, text)


def protobuf(one_request):
    message = LogsData() if "resourceLogs" in one_request else TracesData()
    return ParseDict(json.loads(with_base64_ids(lines([one_request]))), message).SerializeToString()


def frames(payloads):
    return b"".join(len(payload).to_bytes(4, "big") + payload for payload in payloads)


def zstd(data):
    return pa.compress(data, "zstd", asbytes=True)


def zipped(members):
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in members.items():
            archive.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED)
    return out.getvalue()


def tarred(name, data):
    out, member = io.BytesIO(), tarfile.TarInfo(name)
    member.size = len(data)
    with tarfile.open(fileobj=out, mode="w") as archive:
        archive.addfile(member, io.BytesIO(data))
    return out.getvalue()


def parquet(table, **options):
    out = io.BytesIO()
    pq.write_table(table, out, **options)
    return out.getvalue()


REQUESTS = [request(SPANS[start : start + 2]) for start in range(0, len(SPANS), 2)]
WHOLE = request(SPANS)
LINES = lines(REQUESTS)

# Each of these holds SPANS exactly.
SAVED = {
    "lines": LINES,
    "one line": lines([WHOLE]).strip(),
    "indented": lines([WHOLE], indent=2),
    "not indented": lines([WHOLE], indent=0),
    "resource after its spans": lines([{"resourceSpans": [dict(reversed(WHOLE["resourceSpans"][0].items()))]}]),
    "array": lines([REQUESTS]),
    "indented array": lines([REQUESTS], indent=2),
    "back to back": lines(REQUESTS, indent=2),
    "no line breaks": LINES.replace(b"\n", b""),
    "BOM and CRLF": b"\xef\xbb\xbf" + LINES.replace(b"\n", b"\r\n\r\n"),
    "joined files with BOMs": LINES.replace(b"\n", b"\n\xef\xbb\xbf"),
    "leading blank line": b"\n" + lines([WHOLE], indent=2),
    "UTF-16": LINES.decode().encode("utf-16"),
    "snake_case": re.sub(rb'"\w+":', lambda key: re.sub(rb"([A-Z])", rb"_\1", key[0]).lower(), LINES),
    "snake_case inside": LINES.replace(b"stringValue", b"string_value"),
    "base64 ids": with_base64_ids(LINES),
    "upper-case ids": LINES.replace(TRACE.encode(), TRACE.upper().encode()),
    "enum names": LINES.replace(b'"kind": 3', b'"kind": "SPAN_KIND_CLIENT"').replace(b'"code": 2', b'"code": "Error"'),
    "integers as numbers": re.sub(rb'(Nano|intValue)": "(\d+)"', rb'\1": \2', LINES),
    "integers in halves": re.sub(
        rb'(Nano|intValue)": "(\d+)"',
        lambda found: (
            b'%b": {"low": %d, "high": %d}' % (found[1], (int(found[2]) + 2**31) % 2**32 - 2**31, int(found[2]) >> 32)
        ),
        LINES,
    ),
    "Tempo v1": LINES.replace(b"resourceSpans", b"batches")
    .replace(b"scopeSpans", b"instrumentationLibrarySpans")
    .replace(b'"scope"', b'"instrumentationLibrary"'),
    "Tempo v2": lines([{"trace": WHOLE, "metrics": {"inspectedBytes": 1}}]),
    "unknown fields": LINES.replace(b'"kind"', b'"future": {"a": 1}, "kind"'),
    "with metrics": b'{"resourceMetrics": [{"scopeMetrics": []}]}\n{}\n' + LINES,
    "gzip": gzip.compress(LINES, mtime=0),
    "gzip of one document": gzip.compress(lines([WHOLE]), mtime=0),
    "zstd": zstd(LINES),
    "bzip2": bz2.compress(LINES),
    "xz": lzma.compress(LINES),
    "tar.gz": gzip.compress(tarred("a/b.json", LINES), mtime=0),
    "zip from macOS": zipped(
        {
            "a/": b"",
            "a/1.json": lines(REQUESTS[:3]),
            "__MACOSX/a/._1.json": b"\x00\x05\x16\x07\x00\x02\x00\x00Mac OS X",
            "a/.DS_Store": b"\x00\x00\x00\x01Bud1\x00\x00",
            "a/2.json.gz": gzip.compress(lines(REQUESTS[3:]), mtime=0),
        }
    ),
    "protobuf": protobuf(WHOLE),
    "protobuf requests joined": b"".join(map(protobuf, REQUESTS)),
    "protobuf frames": frames(map(protobuf, REQUESTS)),
    "zstd JSON frames": frames(zstd(lines([one])) for one in REQUESTS),
    "zstd protobuf frames": frames(zstd(protobuf(one)) for one in REQUESTS),
    "frames in zstd": zstd(frames(map(protobuf, REQUESTS))),
    "our Parquet": exported(SPANS, write_parquet),
    "nested Parquet": parquet(pa.Table.from_pylist(REQUESTS), row_group_size=3),
}
