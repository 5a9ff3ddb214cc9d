import socket

from support.running import run_command, running_server
from support.sending import rows
from tracemelon.sample_traces import DUMPS, POLICY


def test_a_taken_port_is_one_clear_line(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        result = run_command("serve", "--port", port, "--no-browser", "--db", tmp_path / "traces.duckdb")
    assert (result.returncode, result.stderr) == (1, f"Error: Port {port} is taken. Choose another with --port.\n")
    assert list(tmp_path.iterdir()) == []


def test_a_second_server_points_to_the_first(server):
    result = run_command("serve", "--port", 0, "--no-browser", "--db", server.db)
    assert result.returncode == 1
    assert result.stderr.endswith(f"at {server.url}\n")


def test_serve_loads_its_paths_and_policy_and_opens_despite_a_bad_file(tmp_path):
    db, paths = tmp_path / "traces.duckdb", (DUMPS / "incident-ko.jsonl", tmp_path / "missing.jsonl")
    with running_server(db, *paths, "--policy", POLICY) as server:
        assert "missing.jsonl" in server.said()
        assert rows(db, "SELECT session_id FROM sessions") == [{"session_id": "leave-12-days-ko"}]
        assert rows(db, "SELECT policy FROM store_info") == [{"policy": POLICY.read_text(encoding="utf-8")}]


def test_the_demo_keeps_to_its_own_store_and_loads_it_once(tmp_path):
    env = {"TRACEMELON_DB": str(tmp_path / "real.duckdb"), "XDG_DATA_HOME": str(tmp_path), "HOME": str(tmp_path)}
    with running_server(None, command="demo", env=env) as first:
        assert "Loaded" in first.said()
    [db] = tmp_path.rglob("*.duckdb")
    assert db.name == "demo.duckdb"
    with running_server(db, command="demo") as second:
        assert "Loaded" not in second.said()
        assert len(rows(db, "FROM sessions WHERE session_id LIKE 'leave-12-days-%'")) == 2


def test_the_demo_refuses_a_store_with_other_traces(tmp_path):
    run_command("ingest", DUMPS / "incident-en.jsonl", "--db", db := tmp_path / "real.duckdb")
    result = run_command("demo", "--port", 0, "--no-browser", "--db", db)
    assert result.returncode == 1
    assert "the samples were not added" in result.stderr
    assert rows(db, "SELECT policy, (SELECT count(*) FROM records) AS n FROM store_info") == [{"policy": "", "n": 9}]
