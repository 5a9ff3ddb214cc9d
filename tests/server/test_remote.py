import json
import socket
import subprocess
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, date, datetime
from decimal import Decimal

import pytest
import requests

from support.dump_formats import exported
from support.running import TRACEMELON, run_command, running_server
from support.sending import encoded, new_trace, post, rows, stored
from tracemelon.ingest.store.interface import Pruned, Staged
from tracemelon.ingest.store.opening import open_store
from tracemelon.ingest.store.paths import work_folder
from tracemelon.ingest.store.remote import Address, published, remote_store
from tracemelon.queries.errors import UserError
from tracemelon.sample_traces import DUMPS, POLICY


def test_parameters_keep_their_types(server):
    given = {
        "naive": datetime(2026, 12, 14, 9, 30),
        "days": [date(2026, 12, 14)],
        "cost": Decimal("0.25"),
        "text": "연차",
        "nothing": None,
    }
    columns = ", ".join(f'${name} AS "{name}"' for name in given)
    assert rows(server.db, f"SELECT {columns}", **given) == [given]


@pytest.mark.parametrize("sql", ["DELETE FROM records", "COMMIT; DROP TABLE reviews", "LOAD httpfs", "SELECT nonsense"])
def test_a_query_cannot_change_anything(server, sql):
    with pytest.raises(UserError):
        rows(server.db, sql)
    assert rows(server.db, "FROM reviews") == []


def test_a_query_cannot_read_a_file(server, tmp_path):
    (tmp_path / "notes.txt").write_text("private")
    with pytest.raises(UserError):
        rows(server.db, "FROM read_text($path)", path=str(tmp_path / "notes.txt"))


@pytest.mark.parametrize("piece", ["../piece", "", "scratch/../../piece"])
def test_staged_spans_are_taken_only_from_the_work_folder(server, piece):
    with open_store(server.db) as store, pytest.raises(UserError, match="work folder"):
        store.merge(Staged([str(work_folder(server.db) / piece)], ""))


def test_proxies_in_the_environment_are_ignored(server):
    with socket.create_server(("127.0.0.1", 0)) as proxy:
        url = f"http://127.0.0.1:{proxy.getsockname()[1]}"
        env = {"http_proxy": url, "HTTP_PROXY": url, "all_proxy": url, "no_proxy": "", "NO_PROXY": ""}
        result = run_command("sql", "SELECT 7 AS n", "--format", "json", "--db", server.db, env=env)
    assert json.loads(result.stdout) == [{"n": 7}]


def test_an_address_left_behind_is_not_contacted(tmp_path):
    db = tmp_path / "traces.duckdb"
    with socket.create_server(("127.0.0.1", 0)) as stranger:
        with published(db, Address(f"http://127.0.0.1:{stranger.getsockname()[1]}", "old")):
            assert rows(db, "FROM sessions") == []
        stranger.setblocking(False)
        with pytest.raises(BlockingIOError):
            stranger.accept()


def test_a_server_that_has_gone_is_one_clear_error(tmp_path):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        store = remote_store(tmp_path, Address(f"http://127.0.0.1:{closed.getsockname()[1]}", "token"))
        with pytest.raises(UserError, match="stopped answering"):
            store.loaded_files()


def test_a_command_waits_for_another_that_holds_the_file(store):
    command = [*TRACEMELON, "sql", "SELECT 7 AS n", "--format", "json", "--db", store.path]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, encoding="utf-8") as waiting:
        said = waiting.stderr.readline()
        store.close()
        assert json.load(waiting.stdout) == [{"n": 7}]
    assert said.startswith("Waiting for another program")


def test_every_command_works_while_the_dashboard_is_open(tmp_path):
    db, session = tmp_path / "traces.duckdb", "leave-12-days-en"
    with running_server(db):
        for arguments, expected in [
            (["ingest", DUMPS / "incident-en.jsonl"], "9 new spans"),
            (["policy", "init"], "get_leave_balance"),
            (["policy", "apply", POLICY], "1 session"),
            (["sql", "SELECT session_id FROM sessions"], session),
            (["explain", session], "get_leave_balance"),
            (["report", "--format", "md"], "2026-W"),
            (["export"], "resourceSpans"),
        ]:
            result = run_command(*arguments, "--db", db)
            assert result.returncode == 0, result.stderr
            assert expected in result.stdout + result.stderr
        with open_store(db) as store:
            store.set_review(session, "confirmed", note="seen")
            assert store.prune(datetime(2100, 1, 1, tzinfo=UTC)) == Pruned(sessions=1, spans=9, reviews=1)
        assert run_command("ingest", DUMPS / "incident-ko.jsonl", "--db", db).returncode == 0
        assert rows(db, "SELECT session_id FROM sessions") == [{"session_id": "leave-12-days-ko"}]


def test_imports_senders_and_viewers_at_once_lose_and_double_nothing(server, tmp_path):
    traces = [new_trace(20) for _ in range(30)]

    def import_file(name, chosen):
        (tmp_path / name).write_bytes(b"".join(map(exported, chosen)))
        result = run_command("ingest", tmp_path / name, "--db", server.db)
        assert result.returncode == 0, result.stderr

    def send(half):
        for spans in traces[10:]:
            assert post(server, encoded(spans[half::2])).status_code == 200

    with ThreadPoolExecutor(4) as threads:
        jobs = [
            threads.submit(import_file, "first.jsonl", traces[:15]),
            threads.submit(import_file, "second.jsonl", traces[5:20]),
            threads.submit(send, 0),
            threads.submit(send, 1),
        ]
        while not all(job.done() for job in jobs):
            assert requests.get(server.url).ok
            assert rows(server.db, "FROM records ANTI JOIN traces USING (trace_id) WHERE NOT is_log") == []
        for job in jobs:
            job.result()
    assert stored(server.db, [span for spans in traces for span in spans]) == 600
