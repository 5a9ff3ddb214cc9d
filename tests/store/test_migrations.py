import gzip
from pathlib import Path

import pytest

from support.stores import column, contents, contents_of, opened
from tracemelon.ingest.store import schema
from tracemelon.queries.errors import UserError


@pytest.fixture
def format_1(tmp_path):
    """Written by the first release. Never regenerate it: add one for each new format."""
    path = tmp_path / "old.duckdb"
    path.write_bytes(gzip.decompress(Path(__file__).with_name("format-1.duckdb.gz").read_bytes()))
    return path


def add_migration(monkeypatch, sql):
    monkeypatch.setitem(schema.MIGRATIONS, schema.FORMAT_VERSION, sql)
    monkeypatch.setattr(schema, "FORMAT_VERSION", schema.FORMAT_VERSION + 1)


def test_a_store_of_format_1_opens_whole(format_1):
    with opened(format_1) as store:
        assert store.is_up_to_date()
        assert column(store, "SELECT count(*) FROM spans") == [18]
        assert column(store, "SELECT session_id || ' ' || verdict FROM sessions ORDER BY 1") == [
            "leave-12-days-en silent_failure",
            "leave-12-days-ko silent_failure",
        ]
        assert column(store, "SELECT status || ' ' || note FROM reviews") == ["confirmed 실제로는 3일"]
        assert store.policy_source() == "[budgets]\nsteps = 7\n"
        assert column(store, "SELECT DISTINCT allowed FROM budgets WHERE limit_source = 'policy'") == [7]
        assert len(store.loaded_files()) == 1


def test_a_migration_runs_once_and_keeps_everything(small_path, monkeypatch):
    before = contents_of(small_path, but=["store_info"])
    add_migration(monkeypatch, "CREATE TABLE added AS SELECT count(*) AS spans FROM records")
    opened(small_path).thing.close()
    with opened(small_path) as store:
        assert contents(store, but=["store_info"]) == before | {"added": ['{"spans":10}']}
        assert column(store, "SELECT format_version FROM store_info") == [schema.FORMAT_VERSION]


def test_a_migration_that_fails_leaves_the_old_store(small_path, monkeypatch):
    before = contents_of(small_path)
    with monkeypatch.context() as patch, pytest.raises(Exception, match="halfway"):
        add_migration(patch, "DELETE FROM reviews; SELECT error('halfway')")
        opened(small_path)
    assert contents_of(small_path) == before


@pytest.mark.parametrize("read_only", [True, False])
def test_a_newer_format_is_refused_untouched(small_path, read_only):
    with opened(small_path) as store, store.cursor() as cursor:
        cursor.execute("UPDATE store_info SET format_version = 99")
    before = small_path.read_bytes()
    with pytest.raises(UserError, match=r"newer tracemelon \(store format 99"):
        opened(small_path, read_only=read_only)
    assert small_path.read_bytes() == before
