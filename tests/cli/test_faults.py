"""Trouble with the machine gives one clear line, and loses nothing."""

import os
import resource
import shutil
import signal
import subprocess
import time

import duckdb
import pytest
from click.testing import CliRunner

from support.stores import TRACEMELON, contents_of, invoke, load_spans, opened, run, run_of, span, write_dump
from tracemelon.cli.command import Command, Group
from tracemelon.ingest.store.paths import work_folder, write_ahead_log
from tracemelon.queries.errors import UserError


@pytest.fixture
def dump(tmp_path):
    return write_dump(tmp_path / "more.jsonl", run_of("later", 9))


def only_line(stderr):
    [line] = stderr.splitlines()
    return line


def with_no_file_over(size):
    """Writes then fail as they do on a full disk."""
    return lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))


@pytest.mark.parametrize(("command", "room"), [("ingest", 100), ("ingest", 30_000), ("prune", 300_000)])
def test_a_full_disk(small_path, tmp_path, command, room):
    many = write_dump(tmp_path / "many.jsonl", [span for n in range(10, 110) for span in run_of(f"s{n}", n)])
    arguments = [many] if command == "ingest" else ["--before", "2026-09-10", "--yes"]
    before = contents_of(small_path)
    result = run(command, *arguments, "--db", small_path, preexec_fn=with_no_file_over(room))
    assert result.returncode == 1
    assert "is full" in only_line(result.stderr.split("sessions.\n")[-1])
    assert not list(work_folder(small_path).glob("scratch-*"))
    assert contents_of(small_path) == before


def test_an_open_store_recovers_from_a_checkpoint_that_failed(small_store):
    small_store.set_review("long", "fixed", "")
    unlimited = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (1, unlimited[1]))
    try:
        with pytest.raises(UserError, match="is full"), small_store.cursor() as cursor:
            cursor.execute("CHECKPOINT")
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, unlimited)
    assert small_store.query("FROM reviews").num_rows == 3


def test_a_read_only_folder_can_be_read_but_not_written(small_path, dump):
    is_root = os.geteuid() == 0
    if is_root and not shutil.which("setpriv"):
        pytest.skip("root ignores permissions, and setpriv is not here to give that up")
    prefix = ["setpriv", "--bounding-set", "-dac_override"] if is_root else []
    small_path.chmod(0o400)
    small_path.parent.chmod(0o500)
    try:
        written = run("ingest", dump, "--db", small_path, prefix=prefix)
        read = run("sql", "SELECT count(*) AS n FROM sessions", "--format", "csv", "--db", small_path, prefix=prefix)
    finally:
        small_path.parent.chmod(0o700)
    assert written.returncode == 1 and "No permission" in only_line(written.stderr)
    assert read.stdout == "n\n3\n"


def other_database(path):
    path.unlink()
    duckdb.connect(path).execute("CREATE TABLE mine (a INTEGER)").close()


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda path: path.write_bytes(path.read_bytes()[:20_000]), "is damaged"),
        (lambda path: path.write_bytes(path.read_bytes()[:12_288].ljust(path.stat().st_size, b"x")), "is damaged"),
        (lambda path: path.write_text("a,b\n1,2\n"), "is not a tracemelon store"),
        (other_database, "is a DuckDB file, but not a tracemelon store"),
    ],
    ids=["cut short", "overwritten", "text", "another database"],
)
def test_a_file_that_is_no_good_is_named_and_left_alone(small_path, dump, spoil, message):
    spoil(small_path)
    before = small_path.read_bytes()
    for arguments in (["ingest", dump], ["sql", "FROM sessions"], ["prune", "--before", "1d", "--yes"]):
        result = invoke(*arguments, "--db", small_path)
        assert result.exit_code == 1 and f"{small_path} {message}" in only_line(result.stderr)
    assert small_path.read_bytes() == before


@pytest.mark.parametrize("busy_with", ["piece*", "*/bucket=*"], ids=["reading", "judging"])
def test_ctrl_c(small_path, tmp_path, busy_with):
    spans = [span(10 + n // 10, 1 + n % 10, text="word " * 200) for n in range(15_000)]
    before = contents_of(small_path)
    command = [*TRACEMELON, "ingest", write_dump(tmp_path / "big.jsonl", spans), "--db", small_path]
    with subprocess.Popen(
        command,
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # a background job inherits SIG_IGN
    ) as process:
        while process.poll() is None and not any(work_folder(small_path).glob(f"scratch-*/{busy_with}")):
            time.sleep(0.005)
        process.send_signal(signal.SIGINT)
        assert process.communicate()[1] == "Interrupted. What was stored is safe.\n"
    assert process.returncode == 130
    assert contents_of(small_path) == before


def test_a_command_chooses_its_exit_code():
    group = Group()

    @group.command(cls=Command, error_exit_code=2)
    def gate():
        raise UserError("No good.")

    result = CliRunner().invoke(group, ["gate"])
    assert (result.exit_code, result.stderr) == (2, "Error: No good.\n")


def test_the_stores_files_are_private(tmp_path):
    path = tmp_path / "store.duckdb"
    with opened(path) as store:
        load_spans(store, run_of("first", 1))
        with store.cursor() as cursor:
            cursor.execute("CHECKPOINT")  # which removes the log
        store.set_review("first", "fixed", "")
        files = (path, write_ahead_log(path), work_folder(path))
        assert [file.stat().st_mode & 0o777 for file in files] == [0o600, 0o600, 0o700]


def test_starting_imports_nothing_heavy(small_path, dump, tmp_path):
    def imported(*arguments):
        result = run(*arguments, env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"})
        assert result.returncode == 0
        return {line.rpartition("|")[2].strip() for line in result.stderr.splitlines()}

    heavy = {"pandas", "pyarrow", "tracemelon.queries.judgement.judge"}
    assert not imported("--help") & {"duckdb", *heavy}
    assert not imported("policy", "show", "--db", tmp_path / "new.duckdb") & heavy
    assert "pandas" not in imported("ingest", dump, "--db", small_path)
    assert not imported("ingest", dump, "--db", small_path) & heavy
    query = "SELECT *, now()::TIMESTAMP_NS FROM sessions"
    assert imported("sql", query, "--format", "json", "--db", small_path) & heavy == {"pyarrow"}
