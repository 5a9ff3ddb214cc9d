"""The manual's examples, run for real in a folder with `traces/`, `policy.toml` and the demo's store."""

import os
import re
import shlex
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest

from support.manual import PAGES, ROOT, blocks
from support.running import run_command, running_server
from support.sending import rows
from support.stores import DAY_NS, SEPTEMBER_1_NS, load_spans, opened, run_of, tool_span, write_dump
from tracemelon.cli.main import tracemelon
from tracemelon.sample_traces import DUMPS, POLICY

SEND_A_SPAN = """
from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import SimpleSpanProcessor

provider = TracerProvider()
provider.add_span_processor(SimpleSpanProcessor(OTLPSpanExporter()))
provider.get_tracer("desk").start_span("hello").end()
"""


def examples(page):
    """Each call of tracemelon, with what follows it on its line."""
    crontab = [block.replace(r"\%", "%") for block in blocks(page, "crontab")]
    script = "\n".join(blocks(page, "sh") + crontab).replace("\\\n", "")
    return re.findall(r"(?:^(?:[\d*]+ ){5}|^|&& )(tracemelon .*)", script, re.MULTILINE)


def shell(script):
    return subprocess.run(["bash", "-eo", "pipefail", "-c", script], input="", capture_output=True, encoding="utf-8")


@pytest.fixture
def home(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    for name in ("HOME", "XDG_DATA_HOME"):
        monkeypatch.setenv(name, str(tmp_path))
    monkeypatch.setenv("TRACEMELON_DB", str(tmp_path / "traces.duckdb"))
    monkeypatch.setenv("no_proxy", "*")
    return tmp_path


@pytest.mark.parametrize("page", [page for page in PAGES if examples(page)])
def test_commands(page, home, demo_store_path):
    with opened(shutil.copy(demo_store_path, home / "traces.duckdb")) as store:  # something must be recent
        load_spans(store, run_of("today", 1, day=(time.time_ns() - SEPTEMBER_1_NS) // DAY_NS, result='{"error": "no"}'))
    shutil.copy(POLICY, "policy.toml")
    shutil.copytree(DUMPS, "sample_traces/dumps")
    shutil.copytree(DUMPS, "traces", ignore=shutil.ignore_patterns("*.zst"))
    for example in examples(page):
        _, command, *arguments = shlex.split(example, comments=True)
        if "--spark" in arguments:  # these name a cluster, so only their options are checked
            assert is_spelled_right(command, arguments), example
        elif command in ("demo", "serve"):
            with running_server(None, *arguments, "--host", "127.0.0.1", "--port", 0, command=command) as server:
                assert "Refused" not in server.said()
            assert server.process.returncode == 0, example
        else:
            done = shell(example)
            assert done.returncode == 0 or "The gate failed" in done.stdout, f"{example}\n{done.stderr}"


def is_spelled_right(name, arguments):
    command = tracemelon.commands[name]
    command = command.commands[arguments[0]] if hasattr(command, "commands") else command
    return {word for word in arguments if word.startswith("--")} <= {flag for p in command.params for flag in p.opts}


def test_queries(demo_store):
    queries = [query for page in PAGES for query in blocks(page, "sql") if not query.startswith("-- title:")]
    assert queries
    assert [query for query in queries if not demo_store.query(query).num_rows] == []


def test_the_sdks_variables_reach_a_server_with_a_token(home, monkeypatch):
    monkeypatch.setenv("TRACEMELON_TOKEN", "sesame")
    [variables] = [block for block in blocks("docs/team.md", "sh") if "OTEL_" in block]
    with running_server(home / "traces.duckdb") as server:
        variables, replaced = re.subn(r"http://\S+", server.url, variables)
        assert replaced == 1
        assert shell(f"{variables}\npython -c {shlex.quote(SEND_A_SPAN)}").stderr == ""
        assert rows(server.db, "SELECT name FROM spans") == [{"name": "hello"}]


def test_a_new_rule_is_one_file(home):
    for package in ("cli", "dashboard", "ingest", "queries", "sample_traces"):
        shutil.copytree(ROOT / package, home / "tracemelon" / package)
    [rule] = blocks("docs/architecture.md", "sql")
    (home / "tracemelon/queries/rules/loop/slow_tool.sql").write_text(rule, encoding="utf-8")
    dump = write_dump(home / "dump.jsonl", [tool_span(1, 1, seconds=61), tool_span(2, 1, seconds=59)])
    result = run_command("check", dump, "--fail-on", "slow_tool", env={"PYTHONPATH": str(home)})
    assert "Slow tool: 1 of 2 sessions" in result.stdout, result.stderr
    assert "lookup took 61 seconds." in result.stdout
