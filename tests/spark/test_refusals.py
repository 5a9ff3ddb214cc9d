"""What stops a run before, or without, a cluster."""

import sys

import msgspec
import pytest
from msgspec.structs import replace

from support.stores import STRICT_POLICY, contents, invoke
from tracemelon.ingest.spark import ingest_on_spark
from tracemelon.ingest.spark.run import new_run
from tracemelon.ingest.store.interface import Handover, judged_by
from tracemelon.ingest.store.paths import work_lock
from tracemelon.ingest.store.remote import answer
from tracemelon.queries.errors import UserError


def test_a_missing_pyspark_is_one_line(monkeypatch, tmp_path):
    monkeypatch.setitem(sys.modules, "pyspark", None)
    result = invoke("ingest", "--spark", "local", tmp_path, "--db", tmp_path / "store.duckdb")
    assert result.exit_code == 1
    assert result.stderr == "Error: Spark needs pyspark. Install the spark extra: pip install '.[spark]'\n"
    assert not list(tmp_path.iterdir())


def test_a_missing_java_is_one_line(monkeypatch, tmp_path):
    monkeypatch.setattr("tracemelon.ingest.spark.session.find_spec", lambda name: True)
    monkeypatch.setenv("JAVA_HOME", str(tmp_path))
    result = invoke("ingest", "--spark", "local", tmp_path, "--db", tmp_path / "store.duckdb")
    [line] = result.stderr.splitlines()
    assert result.exit_code == 1 and "Java 17" in line


@pytest.mark.parametrize(
    ("arguments", "said"),
    [(["--spark", "local", "-"], "standard input"), (["--spark-folder", "x", "y"], "needs --spark"), ([], "PATHS")],
)
def test_options_that_do_not_fit(arguments, said, tmp_path):
    result = invoke("ingest", *arguments, "--db", tmp_path / "store.duckdb")
    assert result.exit_code == 2 and said in result.stderr


def test_an_executor_without_the_folder_or_with_other_rules_refuses(tmp_path):
    with new_run(tmp_path / "shared", "") as run:
        with pytest.raises(UserError, match="another version"), replace(run, judged_by="older").task():
            pass
        with pytest.raises(UserError, match="--spark-folder"), replace(run, folder=tmp_path / "unmounted/run").task():
            pass


def test_one_run_at_a_time(small_path):
    with work_lock(small_path, "spark"), pytest.raises(UserError, match="Another Spark run"):
        ingest_on_spark(None, [], small_path)


def test_results_under_a_policy_that_has_since_changed_are_refused(small_store, tmp_path):
    small_store.apply_policy(STRICT_POLICY)
    before = contents(small_store)
    with pytest.raises(UserError, match="nothing was stored"):
        small_store.adopt(Handover(str(tmp_path), judged_by(""), ["a digest"]))
    assert contents(small_store) == before


@pytest.mark.parametrize("method", ["lend", "adopt"])
def test_the_server_hands_over_only_in_the_work_folder(small_store, tmp_path, method):
    request = msgspec.msgpack.encode({"handover": Handover(str(tmp_path), judged_by(""))})
    with pytest.raises(UserError, match="work folder"):
        answer(small_store, method, request)
