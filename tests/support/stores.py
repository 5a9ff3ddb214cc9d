"""Small dumps written by hand, and ways to look at a store from outside."""

import json
import subprocess
import sys
from contextlib import closing

from click.testing import CliRunner

from tracemelon.cli.main import tracemelon
from tracemelon.ingest.loading import load, sources_in
from tracemelon.ingest.store.local import LocalStore

TRACEMELON = (sys.executable, "-m", "tracemelon.cli")
DAY_NS = 86_400 * 10**9
SEPTEMBER_1_NS = 1_788_220_800 * 10**9  # 2026-09-01T00:00Z
STRICT_POLICY = '[tools.lookup]\nrisk_class = "financial"\n'


def span(trace, number, parent=None, *, day=1, seconds=1, name="work", **attributes):
    """OTLP JSON for a span that starts on a day of September 2026."""
    start = SEPTEMBER_1_NS + (day - 1) * DAY_NS + number * 1000
    return {
        "traceId": f"{trace:032x}",
        "spanId": f"{number:016x}",
        "parentSpanId": f"{parent:016x}" if parent else "",
        "name": name,
        "startTimeUnixNano": str(start),
        "endTimeUnixNano": str(start + seconds * 10**9),
        "attributes": [{"key": key, "value": {"stringValue": value}} for key, value in attributes.items()],
    }


def tool_span(trace, number, parent=None, *, result='{"days": 3}', **options):
    call = {"gen_ai.operation.name": "execute_tool", "gen_ai.tool.name": "lookup", "gen_ai.tool.call.result": result}
    return span(trace, number, parent, name="execute_tool lookup", **call, **options)


def run_of(session, trace, *, day=1, **options):
    return [span(trace, 1, day=day, **{"session.id": session}), tool_span(trace, 2, 1, day=day, **options)]


def write_dump(path, spans):
    requests = ({"resourceSpans": [{"scopeSpans": [{"spans": spans[n : n + 500]}]}]} for n in range(0, len(spans), 500))
    path.write_text("".join(json.dumps(request) + "\n" for request in requests), encoding="utf-8")
    return path


def load_spans(store, spans):
    return load(store, sources_in([write_dump(store.path.with_name("dump.jsonl"), spans)]))


def opened(path, **options):
    return closing(LocalStore(path, **options))


def column(store, sql):
    return store.query(sql).column(0).to_pylist()


def contents(store, but=()):
    """Every table's rows, in a fixed order."""
    tables = column(store, "SELECT table_name FROM duckdb_tables() WHERE database_name = 'store'")
    return {
        table: column(store, f"SELECT to_json(row) FROM {table} AS row ORDER BY 1")
        for table in tables
        if table not in but
    }


def contents_of(path, but=()):
    with opened(path) as store:
        return contents(store, but)


def invoke(*args, **options):
    """Runs a command in this process. An exception that it lets out fails the test."""
    return CliRunner().invoke(tracemelon, list(map(str, args)), catch_exceptions=False, **options)


def run(*args, prefix=(), **options):
    """Runs a command in a process of its own."""
    command = [*prefix, *TRACEMELON, *map(str, args)]
    return subprocess.run(command, capture_output=True, encoding="utf-8", timeout=120, **options)
