import io
import json

import pytest

from support.stores import contents_of, invoke, span
from tracemelon.ingest import exporting
from tracemelon.queries.selection import Selection

LOG = {"timeUnixNano": "1788220800000000000", "eventName": "decision", "body": {"stringValue": "승인"}}
TYPED = [
    {"key": "count", "value": {"intValue": "9007199254740993"}},
    {"key": "share", "value": {"doubleValue": 1.0}},
    {"key": "flags", "value": {"arrayValue": {"values": [{"boolValue": True}]}}},
]


def exported_traces(text):
    requests = map(json.loads, text.splitlines())
    groups = (group for request in requests for group in request["resourceSpans"])
    return sorted({int(span["traceId"], 16) for group in groups for span in group["scopeSpans"][0]["spans"]})


@pytest.mark.parametrize("name", ["all.jsonl", "all.parquet"])
def test_loads_back_to_the_same_rows(small_path, tmp_path, name):
    in_a_session = LOG | {"attributes": [{"key": "session.id", "value": {"stringValue": "new"}}]}
    logs = [LOG, in_a_session, LOG | {"traceId": f"{7:032x}", "spanId": f"{1:016x}"}]
    rich = span(7, 1) | {
        "attributes": TYPED,
        "events": [{"name": "retry", "timeUnixNano": "5", "attributes": TYPED}],
        "links": [{"traceId": f"{1:032x}", "spanId": f"{1:016x}"}],
        "status": {"code": 2, "message": "실패"},
    }
    requests = [
        {"resourceLogs": [{"scopeLogs": [{"logRecords": logs}]}]},
        {"resourceSpans": [{"scopeSpans": [{"spans": [rich]}]}]},
    ]
    assert invoke("ingest", "-", "--db", small_path, input="\n".join(map(json.dumps, requests))).exit_code == 0

    file, again = tmp_path / name, tmp_path / "again.duckdb"
    assert invoke("export", "-o", file, "--db", small_path).stderr == f"Exported 14 spans to {file}.\n"
    assert file.read_bytes().startswith(b"PAR1" if name.endswith("parquet") else b"{")
    (tmp_path / "ordinary").touch()
    assert file.stat().st_mode == (tmp_path / "ordinary").stat().st_mode

    assert invoke("ingest", file, "--db", again).exit_code == 0
    not_exported = ["reviews", "loaded_files"]
    assert contents_of(again, but=not_exported) == contents_of(small_path, but=not_exported)


@pytest.mark.parametrize(
    ("arguments", "traces"),
    [
        ([], [1, 2, 3, 4, 5, 6]),
        (["long", f"{5:032x}"], [2, 3, 5]),
        (["--until", "2026-09-10"], [1, 2, 3]),
        (["--review", "confirmed", "--tool", "lookup"], [4]),
        (["old", "new", "--since", "2026-09-10"], [4]),
    ],
)
def test_exports_whole_sessions(small_path, arguments, traces):
    assert exported_traces(invoke("export", *arguments, "--db", small_path).stdout) == traces


@pytest.mark.parametrize(
    ("arguments", "message"),
    [(["old", "typo"], "has the id typo."), (["--service", "absent"], "No session matches")],
)
def test_a_failed_export_keeps_the_old_file(small_path, tmp_path, arguments, message):
    file = tmp_path / "out" / "spans.jsonl"
    file.parent.mkdir()
    file.write_text("yesterday's")
    result = invoke("export", *arguments, "-o", file, "--db", small_path)
    assert result.exit_code == 1 and message in result.stderr
    assert [path.read_text() for path in file.parent.iterdir()] == ["yesterday's"]


def test_the_store_is_not_overwritten(small_path):
    assert "is the store itself" in invoke("export", "-o", small_path, "--db", small_path).stderr


def test_goes_a_batch_at_a_time(small_store, monkeypatch):
    monkeypatch.setattr(exporting, "_BATCH_BYTES", 1)
    out = io.BytesIO()
    assert exporting.export_selection(small_store, Selection(), "otlp", out) == 10
    assert sorted(exported_traces(line) for line in out.getvalue().decode().splitlines()) == [[n] for n in range(1, 7)]
