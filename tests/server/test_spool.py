import errno
import os

import pytest
import requests
from starlette.applications import Starlette
from starlette.testclient import TestClient

from support.running import run_command, running_server, wait_for
from support.sending import PROTOBUF, encoded, new_trace, post, record_count, stored
from tracemelon.ingest.limits import MIB
from tracemelon.ingest.loading import load, sources_in
from tracemelon.ingest.receiver import draining, otlp
from tracemelon.ingest.receiver.inbox import Inbox
from tracemelon.ingest.receiver.otlp import Receiver
from tracemelon.ingest.receiver.spool import Spool
from tracemelon.ingest.store.paths import work_folder
from tracemelon.ingest.store.remote import address_file
from tracemelon.queries.errors import UserError


def sender(inbox):
    client = TestClient(Starlette(routes=Receiver(inbox).routes()))
    return lambda: client.post("/v1/traces", content=encoded(new_trace()), headers=PROTOBUF)


def test_acknowledged_spans_outlast_a_kill_for_a_plain_command_and_for_the_next_server(tmp_path):
    db, sent = tmp_path / "traces.duckdb", []

    def send_and_kill(server):
        for _ in range(3):
            sent.extend(spans := new_trace())
            assert post(server, encoded(spans)).status_code == 200
        server.process.kill()
        server.process.wait()

    with running_server(db) as server:
        send_and_kill(server)
    with running_server(db) as server:
        assert stored(db, sent) == 9
        send_and_kill(server)

    assert address_file(db).exists()
    result = run_command("sql", "SELECT count(*) AS n FROM records", "--format", "csv", "--db", db)
    assert result.stdout.split()[1:] == ["18"]
    assert Spool(db).files() == []


def test_stopping_stores_what_was_received(tmp_path):
    with running_server(db := tmp_path / "traces.duckdb") as server:
        post(server, encoded(spans := new_trace()))
    assert server.process.returncode == 0
    assert Spool(db).files() == []
    assert not address_file(db).exists()
    assert stored(db, spans) == 3


def test_requests_that_gathered_share_one_merge(store):
    send, version = sender(inbox := Inbox(store)), store.version
    for _ in range(5):
        send()
    assert {file.stat().st_mode & 0o777 for file in Spool(store.path).files()} == {0o600}
    with inbox.merging():
        wait_for(lambda: not Spool(store.path).files())
    assert (record_count(store), store.version) == (15, version + 1)


def test_a_backlog_is_staged_by_workers(store):
    inbox = Inbox(store)
    for _ in range(3):
        spans = new_trace()
        spans[0].attributes["note"] = "long " * MIB
        inbox.add(encoded(spans), "traces", protobuf=True)
    with inbox.merging():
        inbox.flush()
        assert record_count(store) == 9


def test_a_full_spool_asks_for_a_retry_and_then_recovers(store):
    send = sender(inbox := Inbox(store, capacity=40_000))
    responses = [send() for _ in range(3)]
    assert [response.status_code for response in responses] == [200, 200, 429]
    assert responses[-1].headers["Retry-After"] == "2"
    with inbox.merging():
        inbox.flush()
        assert send().status_code == 200
    assert record_count(store) == 9


def test_too_much_in_memory_asks_for_a_retry_and_is_given_back(store, monkeypatch):
    send, size = sender(Inbox(store)), len(encoded(new_trace()))
    monkeypatch.setattr(otlp, "_MOST_BYTES_IN_MEMORY", size - 1)
    assert send().status_code == 503
    monkeypatch.setattr(otlp, "_MOST_BYTES_IN_MEMORY", size)
    assert [send().status_code for _ in range(2)] == [200, 200]


def test_the_health_check_fails_while_spans_cannot_be_stored(tmp_path):
    with running_server(tmp_path / "traces.duckdb") as server:
        work = work_folder(server.db)
        work.rename(tmp_path / "aside")
        work.touch()  # a file where the folder belongs
        assert post(server, encoded(spans := new_trace())).ok
        wait_for(lambda: requests.get(f"{server.url}/healthz").status_code == 503)
        work.unlink()
        wait_for(lambda: requests.get(f"{server.url}/healthz").ok)
        assert stored(server.db, spans) == 3


def test_a_request_that_cannot_be_written_is_not_acknowledged(store, monkeypatch):
    def full_disk(handle):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    send = sender(Inbox(store))
    send()
    monkeypatch.setattr(os, "fsync", full_disk)
    response = send()
    assert response.status_code == 503
    assert b"No space left" in response.content
    assert len(list(Spool(store.path).folder.iterdir())) == 1


def test_while_the_store_fails_requests_wait_in_the_spool(store, monkeypatch):
    def full_disk(staged):
        raise UserError("The disk is full.")

    with Inbox(store).merging() as inbox:
        with monkeypatch.context() as patch:
            patch.setattr(store, "merge", full_disk)
            sender(inbox)()
            inbox.flush()
            assert "The disk is full." in inbox.trouble
            assert len(Spool(store.path).files()) == 1
        inbox.flush()
        wait_for(lambda: inbox.trouble is None)
    assert record_count(store) == 3


@pytest.mark.parametrize("is_damaged", [False, True])
def test_a_poisoned_request_is_set_aside_and_the_rest_are_stored(store, monkeypatch, caplog, is_damaged):
    spool, poison, stage = Spool(store.path), new_trace(1), draining.stage

    def stage_unless_poisoned(spans, *args):
        assert poison[0].trace_id not in {span.trace_id for span in spans}
        stage(spans, *args)

    monkeypatch.setattr(draining, "stage", stage_unless_poisoned)
    body = encoded(poison)[: -9 if is_damaged else None]
    for content in encoded(new_trace()), body, encoded(new_trace()):
        spool.add(content, "traces", protobuf=True)
    draining.replay(store)

    [kept] = (spool.folder / "set-aside").iterdir()
    assert (record_count(store), spool.files(), kept.read_bytes()) == (6, [], body)
    assert f"tracemelon ingest {kept}" in caplog.text
    assert load(store, sources_in([kept])).merged.new_spans == (0 if is_damaged else 1)
