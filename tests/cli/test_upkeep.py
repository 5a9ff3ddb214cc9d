"""prune and backup."""

import os
import pty

import pytest

from support.running import running_server
from support.stores import contents_of, invoke, run

PRUNE = ("prune", "--before", "2026-09-10")
COUNT = ("sql", "SELECT count(*) AS sessions FROM sessions", "--format", "csv")


def test_prune_without_a_terminal_only_counts(small_path):
    result = invoke(*PRUNE, "--db", small_path, input="y\n")
    assert result.exit_code == 1
    assert "1 session and 1 other trace (3 spans, 1 review). That leaves 2 sessions." in result.stderr
    assert "--yes" in result.stderr
    assert len(contents_of(small_path)["sessions"]) == 3


@pytest.mark.parametrize(("answer", "left"), [(b"\n", 3), (b"y\n", 2)])
def test_prune_asks_on_a_terminal(small_path, answer, left):
    keyboard, terminal = pty.openpty()
    os.write(keyboard, answer)
    result = run(*PRUNE, "--db", small_path, stdin=terminal)
    os.close(keyboard)
    os.close(terminal)
    assert "Delete them for good?" in result.stderr
    assert len(contents_of(small_path)["sessions"]) == left


def test_prune_heeds_a_time_zone_and_refuses_a_bad_date(small_path):
    nothing = invoke("prune", "--before", "2026-09-01T09:00+09:00", "--db", small_path)
    assert (nothing.exit_code, nothing.stderr) == (0, "Nothing ended before 2026-09-01 00:00 UTC.\n")
    bad = invoke("prune", "--before", "2026-13-01", "--db", small_path)
    assert bad.exit_code == 2 and "is not like 2026-09-01" in bad.stderr


def test_backup_overwrites_nothing(small_path):
    result = invoke("backup", small_path, "--db", small_path)
    assert result.exit_code == 1 and "Name a new file" in result.stderr


def test_backup_prune_and_export_while_the_dashboard_is_open(small_path, tmp_path):
    before, backup = contents_of(small_path), tmp_path / "backup.duckdb"
    with running_server(small_path):
        assert invoke("backup", backup, "--db", small_path).exit_code == 0
        assert "Deleted 1 session" in invoke(*PRUNE, "--yes", "--db", small_path).stderr
        assert invoke(*COUNT, "--db", small_path).stdout == "sessions\n2\n"
        assert invoke("export", "--since", "2026-09-10", "--db", small_path).stderr == "Exported 2 spans.\n"
    assert len(contents_of(small_path)["sessions"]) == 2
    assert contents_of(backup) == before
    assert backup.stat().st_mode & 0o777 == 0o600
