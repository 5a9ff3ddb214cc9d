"""Input past the real limits is refused, by a process that has too little memory to read it."""

import gzip

import pytest

from support.dump_formats import exported, zstd
from support.running import run_command, running_server
from support.sending import JSON, PROTOBUF, encoded, new_trace, post, stored
from tracemelon.ingest.limits import GIB, MIB
from tracemelon.ingest.readers.crowding import has_more_items


@pytest.fixture
def capped(tmp_path):
    """The environment of a Python that may take 2 GiB."""
    (tmp_path / "sitecustomize.py").write_text(f"from resource import *; setrlimit(RLIMIT_DATA, ({2 * GIB},) * 2)")
    return {"PYTHONPATH": str(tmp_path)}


def bomb(head, unit, mebibytes, tail=b"", pack=gzip.compress):
    return pack(head) + pack(unit * (MIB // len(unit))) * mebibytes + pack(tail)


def test_requests(tmp_path, capped):
    empty_spans = bomb(b'{"resourceSpans":[{"scopeSpans":[{"spans":[', b"{},", 60, b"{}]}]}]}")
    with running_server(tmp_path / "traces.duckdb", env=capped) as server:
        for headers, body, status, cause in [
            (PROTOBUF, bomb(b"", b"\0", 4096), 413, b"64 MiB"),
            (PROTOBUF, bomb(b"", b"\n\0", 60), 413, b"2,000,000 spans"),
            (JSON, empty_spans, 413, b"2,000,000 spans"),
            (JSON, bomb(b"", b'{"a":', 5), 400, b"nested more than 100 levels"),
        ]:
            response = post(server, body, headers | {"Content-Encoding": "gzip"})
            assert response.status_code == status and cause in response.content
        assert post(server, encoded(spans := new_trace())).ok
    assert stored(server.db, spans) == 3


def test_a_file(tmp_path, capped):
    good, bad, db = tmp_path / "good.jsonl", tmp_path / "bad.zst", tmp_path / "traces.duckdb"
    good.write_bytes(exported(spans := new_trace()))
    bad.write_bytes(bomb(b'{"a": "', b"a", 4096, pack=zstd))
    result = run_command("ingest", bad, good, "--db", db, env=capped)
    assert result.returncode == 1
    assert "bad.zst: it unpacks to more than 256 MiB" in result.stderr
    assert stored(db, spans) == 3


def test_protobuf_text_is_not_taken_for_items():
    [span] = new_trace(1)
    span.attributes = {"blank": "\n\0" * 1000}
    assert [has_more_items(encoded([span]), "traces", True, limit) for limit in (5, 20)] == [True, False]
