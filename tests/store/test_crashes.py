"""After kill -9 at any moment, a store is as it was or as it was to become, and a rerun finishes the job."""

import random
import shutil
import subprocess
import sys
import time

import pytest

from support import victim
from support.stores import TRACEMELON, column, contents, contents_of, opened, run_of, write_dump
from tracemelon.ingest.store import schema
from tracemelon.ingest.store.paths import scratch_folder, work_folder

KILLS = 3


def start(action, path, *arguments):
    command = [sys.executable, "-P", victim.__file__, action, path, *arguments]
    process = subprocess.Popen(command, stdout=subprocess.PIPE, text=True)
    assert process.stdout.readline() == "beginning\n"
    return process


def as_found(path):
    """Read-only, so that nothing is repaired or migrated first."""
    if not path.exists():
        return {}
    with opened(path, read_only=True) as store:
        return contents(store)


@pytest.mark.parametrize("action", ["create", "import", "policy", "prune", "migrate"])
def test_killed_at_random_moments(action, small_path, tmp_path, monkeypatch):
    write_dump(tmp_path / "more.jsonl", [span for n in range(200) for span in run_of(("old", f"s{n}")[n % 2], 10 + n)])
    if action == "migrate":
        monkeypatch.setitem(schema.MIGRATIONS, schema.FORMAT_VERSION, victim.MIGRATION)
        monkeypatch.setattr(schema, "FORMAT_VERSION", schema.FORMAT_VERSION + 1)

    def fresh(name):
        (tmp_path / name).mkdir()
        path = tmp_path / name / "store.duckdb"
        return path if action == "create" else shutil.copy(small_path, path)

    path = fresh("undisturbed")
    before = as_found(path)
    seconds = float(start(action, path).communicate()[0])
    after = as_found(path)
    assert after != before

    moments = random.Random(action)
    for kill in range(KILLS):
        path = fresh(str(kill))
        with start(action, path) as process:
            time.sleep(seconds * (kill + moments.random()) / KILLS)
            process.kill()
        found = as_found(path)
        assert found in (before, after) or (action == "create" and found["records"] == found["sessions"] == [])
        victim.perform(action, path)
        assert as_found(path) == after
        assert not list(work_folder(path).glob("scratch-*/"))


@pytest.mark.parametrize(("moment", "sessions"), [("before", 3), ("after", 2)])
def test_killed_as_pruning_swaps_the_file(small_path, moment, sessions):
    with start("review and prune", small_path, moment) as process:
        assert process.wait() == -9
    with opened(small_path) as store:
        assert column(store, "SELECT count(*) FROM sessions") == [sessions]
        assert column(store, "SELECT status FROM reviews WHERE session_id = 'long'") == ["fixed"]


def test_scratch_in_use_is_not_cleaned_up(small_path):
    abandoned = work_folder(small_path) / "scratch-abandoned"
    with scratch_folder(small_path) as in_use:
        (abandoned / "deep").mkdir(parents=True)
        contents_of(small_path)
        assert in_use.is_dir() and not abandoned.exists()
    assert not list(work_folder(small_path).glob("scratch-*"))


def test_two_imports_at_once_lose_and_double_nothing(tmp_path):
    path = tmp_path / "new" / "store.duckdb"
    dumps = [
        write_dump(tmp_path / f"{first}.jsonl", [s for n in range(first, first + 100) for s in run_of(f"s{n % 10}", n)])
        for first in (1, 51)
    ]
    imports = [subprocess.Popen([*TRACEMELON, "ingest", dump, "--db", path]) for dump in dumps]
    assert [process.wait() for process in imports] == [0, 0]
    with opened(path) as store:
        assert column(store, "SELECT count(*) FROM spans") == [300]
        assert column(store, "SELECT runs FROM sessions") == [15] * 10
