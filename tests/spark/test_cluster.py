"""Two executors in processes of their own give what one machine gives. Spark starts once, for the whole module."""

import gzip
import json
import shutil
from dataclasses import dataclass
from pathlib import Path

import duckdb
import pyarrow as pa
import pytest

from support.running import running_server
from support.screens import open_screen, text_of
from support.stores import (
    column,
    contents,
    contents_of,
    invoke,
    load_spans,
    opened,
    run_of,
    span,
    tool_span,
    write_dump,
)
from tracemelon.ingest.loading import load, sources_in
from tracemelon.ingest.spark import ingest_on_spark, job, spark_session
from tracemelon.ingest.spark.session import what_is_missing
from tracemelon.ingest.store import interface
from tracemelon.queries.errors import UserError
from tracemelon.queries.judgement.tables import RESULT_TABLES
from tracemelon.queries.review.loading import load_review
from tracemelon.sample_traces import DUMPS, POLICY

pytestmark = pytest.mark.skipif(bool(what_is_missing()), reason=str(what_is_missing()))

MASTER = "local-cluster[2,1,1024]"
FRAMEWORKS = Path(__file__).parents[1] / "frameworks" / "dumps"
VIEWS_OF_SPANS = ("spans", "logs", "_readable_records")
WORTH_REVIEWING = "SELECT session_id FROM sessions WHERE verdict <> 'healthy' UNION SELECT session_id FROM findings"
FAILED = '{"error": "refused"}'
RED = {"status": {"code": 2}}
# `lookup` becomes gated, and a trace's `ticket` names its session.
NEW_POLICY = '[tools.lookup]\nrisk_class = "financial"\n[aliases]\nticket = "session.id"\n'

# Healthy sessions, so their spans stay out of the store, and traces that are no session.
QUIET = [
    *run_of("quiet", 1),
    *run_of("quiet", 2, day=2),
    *run_of("calm", 3),
    *run_of("still", 4),
    tool_span(5, 2, 1),
    span(6, 1, name="health check") | RED,
]


@dataclass
class Loaded:
    inputs: Path
    on_spark: Path
    on_one_machine: Path
    said: str
    exit_code: int

    @property
    def shared(self):
        return self.on_spark.with_name(f"{self.on_spark.name}.spark")


@pytest.fixture(scope="module")
def spark():
    import pyspark

    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SPARK_HOME", str(Path(pyspark.__file__).parent))
        patch.setenv("SPARK_SCALA_VERSION", "2.13")
        patch.setenv("SPARK_LOCAL_IP", "127.0.0.1")
        with spark_session(MASTER) as session:
            yield session


def deal_out(dumps, hands):
    """Requests in which each span goes to the next hand, so that every trace is split."""
    dealt = [[] for _ in range(hands)]
    lines = (line for dump in dumps for line in pa.input_stream(dump).read().splitlines())
    for request in map(json.loads, lines):
        for hand, requests in enumerate(dealt):
            share = [
                resource | {"scopeSpans": [s | {"spans": s["spans"][hand::hands]} for s in resource["scopeSpans"]]}
                for resource in request["resourceSpans"]
            ]
            requests.append(json.dumps({"resourceSpans": share}) + "\n")
    return ["".join(requests) for requests in dealt]


@pytest.fixture(scope="module")
def loaded(spark, tmp_path_factory):
    folder = tmp_path_factory.mktemp("spark") / "it's [a] 폴더"
    (inputs := folder / "in").mkdir(parents=True)
    first, second, third = deal_out(sorted(DUMPS.iterdir()), hands=3)
    (inputs / "a.jsonl").write_text(first, encoding="utf-8")
    (inputs / "b.jsonl.gz").write_bytes(gzip.compress((second + first).encode(), 1))
    (inputs / "c.jsonl").write_text(third, encoding="utf-8")
    damaged = write_dump(inputs / "d.jsonl", QUIET)
    damaged.write_text(damaged.read_text() + '{"resourceSpans": [{"scopeSp\n')
    write_dump(inputs / "e.jsonl", run_of("an id that is taken", 3, result=FAILED))
    shutil.copytree(FRAMEWORKS, inputs / "frameworks")

    invoke("ingest", inputs, "--policy", POLICY, "--db", folder / "one.duckdb")
    with running_server(folder / "many.duckdb") as server:
        paths = inputs, folder / "absent.json"
        result = invoke("ingest", "--spark", MASTER, *paths, "--policy", POLICY, "--db", server.db)
    return Loaded(inputs, server.db, folder / "one.duckdb", result.stderr, result.exit_code)


@pytest.fixture
def many(loaded, tmp_path):
    """A backup of the store that Spark loaded, free to be changed."""
    invoke("backup", tmp_path / "many.duckdb", "--db", loaded.on_spark)
    return tmp_path / "many.duckdb"


@pytest.fixture
def one(loaded, tmp_path):
    return shutil.copy(loaded.on_one_machine, tmp_path / "one.duckdb")


def rows(store, relation):
    """Sums of floats depend on the order of their terms in the last few bits."""
    rounded = {"parse_float": lambda text: float(f"{float(text):.10g}")}
    return sorted(str(json.loads(row, **rounded)) for row in column(store, f"SELECT to_json(r) FROM ({relation}) AS r"))


def assert_same_results(many, one):
    """Every table of results and every view; and each session's spans are all in the store, or all elsewhere."""
    with opened(many) as ours, opened(one) as theirs:
        views = column(theirs, "SELECT view_name FROM duckdb_views() WHERE database_name = 'store' AND NOT internal")
        assert "detection_gaps" in views
        for name in {*RESULT_TABLES, *views, "reviews"} - {*VIEWS_OF_SPANS}:
            relation = "SELECT session_id, status FROM reviews" if name == "reviews" else f"FROM {name}"
            assert rows(ours, relation) == rows(theirs, relation), name
        whole = set(rows(theirs, "FROM _readable_records"))
        assert set(rows(ours, "FROM _readable_records")) <= whole
        sizes = "SELECT trace_id, count(*) AS records FROM records GROUP BY ALL"
        assert rows(ours, f"{sizes} UNION ALL SELECT trace_id, records FROM elsewhere") == rows(theirs, sizes)
        assert not column(ours, "SELECT session_id FROM elsewhere SEMI JOIN spans USING (session_id)")
        assert not column(ours, f"SELECT session_id FROM elsewhere WHERE session_id IN ({WORTH_REVIEWING})")


def add_spans(path, spans):
    with opened(path) as store:
        return load_spans(store, spans).merged


def lose_the_files(path):
    with opened(path) as store, store.cursor() as cursor:
        cursor.execute("UPDATE elsewhere SET file = '/unmounted' || file")


def test_every_view_equals_that_of_one_machine(spark, loaded):
    assert spark.sparkContext.defaultParallelism == 2
    assert_same_results(loaded.on_spark, loaded.on_one_machine)
    reports = [invoke("report", "--format", "md", "--db", db).stdout for db in (loaded.on_spark, loaded.on_one_machine)]
    assert reports[0] == reports[1] != ""


def test_the_store_takes_only_the_spans_worth_reviewing(many):
    with opened(many) as store:
        assert rows(store, "SELECT DISTINCT session_id FROM spans") == rows(store, WORTH_REVIEWING)
        assert column(store, "SELECT count(DISTINCT file) FROM elsewhere") == [2]


def test_the_parquet_holds_every_span_once_and_every_result(loaded, monkeypatch):
    run = min(loaded.shared.iterdir())
    monkeypatch.chdir(run)
    with opened(loaded.on_one_machine) as store:
        expected = {"records": "SELECT trace_id, span_id, session_id, attributes::VARCHAR FROM _readable_records"}
        for table in ("records", *RESULT_TABLES):
            theirs = store.query(expected.get(table, f"SELECT session_id FROM {table}"))
            columns = "trace_id, span_id, session_id, attributes" if table == "records" else "session_id"
            ours = duckdb.sql(f"SELECT {columns} FROM '{table}/*.parquet'").fetchall()
            assert sorted(map(str, ours)) == sorted(str(tuple(row.values())) for row in theirs.to_pylist()), table
    assert not [source for source in sources_in([run.parent]) if source.path.is_file()]


def test_the_spans_are_never_broadcast(spark):
    """A test is too small to run out of memory by it, so this reads the plan."""
    from tracemelon.ingest.spark.shuffling import _with_sessions

    rows = spark.range(2).mapInArrow(lambda batches: batches, "staged_row long")
    plan = _with_sessions(rows, rows.selectExpr("staged_row", "'' AS session_id"), 2)._jdf.queryExecution()
    assert "ShuffledHashJoin" in plan.executedPlan().toString()


def test_bad_input_is_named(loaded):
    assert loaded.exit_code == 1
    cut, absent = (line for line in loaded.said.splitlines() if line.startswith("Refused"))
    assert "d.jsonl, line 2: " in cut
    assert "absent.json: No such file" in absent
    assert str(loaded.shared) in loaded.said


def test_a_rerun_changes_nothing(spark, loaded, many, tmp_path):
    before = contents_of(many)
    report = ingest_on_spark(spark, [loaded.inputs], many, tmp_path / "shared")
    assert [Path(file.name).name for file in report.files if not file.was_loaded_before] == ["d.jsonl"]
    assert (report.merged.new_spans, report.merged.repeated, report.folder) == (0, len(QUIET), None)
    assert contents_of(many) == before
    assert not list((tmp_path / "shared").iterdir())


def test_a_second_run_judges_with_the_earlier_spans_and_those_that_arrive_meanwhile(spark, many, one, monkeypatch):
    later = [
        *run_of("quiet", 2, day=2),  # again
        *run_of("quiet", 7, day=3),  # stays healthy
        *run_of("calm", 8, day=3, result=FAILED),  # becomes worth reviewing
        span(5, 1, **{"session.id": "still"}),  # moves a trace, and its review
        *run_of("leave-12-days-en", 9, day=30),  # the store has the rest
        *run_of("busy", 10),
    ]
    meanwhile = [*run_of("busy", 11, result=FAILED), *run_of("still", 12, day=4), *run_of("quiet", 7, day=3)]
    for path in (many, one):
        with opened(path) as store:
            store.set_review(f"{5:032x}", "fixed", "")
    hand_over = job._hand_over
    monkeypatch.setattr(job, "_hand_over", lambda *args: add_spans(many, meanwhile) and hand_over(*args))

    report = ingest_on_spark(spark, [write_dump(many.with_name("later.jsonl"), later)], many, many.parent)
    assert (report.merged.new_spans, report.merged.repeated) == (9, 2)
    runs = duckdb.sql(f"SELECT session_id, runs FROM '{report.folder}/sessions/*.parquet'").fetchall()
    assert dict(runs).items() >= {"quiet": 3, "calm": 2, "still": 2}.items()
    add_spans(one, later + meanwhile)
    assert_same_results(many, one)


def test_a_plain_load_fetches_the_rest_of_the_sessions_that_it_touches(many, one):
    late = [*run_of("quiet", 1), *run_of("quiet", 7, result=FAILED), span(5, 1, **{"session.id": "still"})]
    assert add_spans(many, late) == add_spans(one, late)
    assert add_spans(many, run_of("calm", 3)).new_spans == 0
    assert_same_results(many, one)


def test_without_the_parquet_nothing_is_judged_from_a_part(spark, many):
    lose_the_files(many)
    before = contents_of(many)
    late = write_dump(many.with_name("late.jsonl"), run_of("quiet", 7))
    with pytest.raises(UserError, match=r"^This needs earlier spans that Spark put in /unmounted/.*prune`\.$"):
        ingest_on_spark(spark, [late], many)
    with opened(many) as store:
        with pytest.raises(UserError, match="/unmounted/"):
            load(store, sources_in([late]))
        assert contents(store) == before
        assert load_spans(store, run_of("unrelated", 8)).merged.new_spans == 2


def test_a_new_policy_needs_spark_and_then_holds_for_every_session(spark, loaded, many, one, tmp_path):
    (policy := tmp_path / "policy.toml").write_text(NEW_POLICY)
    for path in (many, one):
        add_spans(path, [span(7, 1, ticket="calm"), tool_span(7, 2, 1)])
    before = contents_of(many)
    refused = invoke("policy", "apply", policy, "--db", many)
    assert refused.exit_code == 1 and "--spark MASTER" in refused.stderr
    assert contents_of(many) == before

    applied = invoke("policy", "apply", policy, "--spark", MASTER, "--db", many)
    assert applied.exit_code == 0 and str(loaded.shared) in applied.stderr
    invoke("policy", "apply", policy, "--db", one)
    assert_same_results(many, one)
    assert column_of(many, "SELECT runs FROM sessions WHERE session_id = 'calm'") == [2]
    assert "Out of date" not in invoke("explain", "still", "--db", many).stdout


def column_of(path, sql):
    with opened(path) as store:
        return column(store, sql)


def test_an_upgrade_keeps_their_results_and_says_that_they_are_out_of_date(many, one, monkeypatch):
    with opened(many) as store, store.cursor() as cursor:
        cursor.execute("ALTER TABLE sessions ADD COLUMN given_up INTEGER")
    monkeypatch.setattr(interface, "rules_digest", lambda: "newer")
    assert "Out of date" in invoke("explain", "quiet", "--db", many).stdout
    [outdated] = column_of(many, "SELECT count(DISTINCT session_id) FROM elsewhere")
    assert f"judged {outdated:,} of the sessions" in invoke("sql", "FROM sessions", "--db", many).stderr
    assert "Out of date" in invoke("report", "--format", "md", "--db", many).stdout
    with opened(many) as store:
        assert "Out of date" in open_screen(store, "sessions").warning[0].value
    assert_same_results(many, one)

    add_spans(many, run_of("quiet", 1))
    assert "Out of date" not in invoke("explain", "quiet", "--db", many).stdout


def test_export_fetches_the_spans_that_lie_elsewhere(many, one, tmp_path):
    invoke("export", "-o", tmp_path / "all.jsonl", "--db", many)
    invoke("ingest", tmp_path / "all.jsonl", "--policy", POLICY, "--db", tmp_path / "again.duckdb")
    assert_same_results(tmp_path / "again.duckdb", one)
    assert "Exported 4 spans" in invoke("export", "quiet", "--db", many).stderr
    lose_the_files(many)
    assert invoke("export", "quiet", "--db", many).exit_code == 1


def test_pruned_sessions_do_not_come_back(many, one):
    said = [invoke("prune", "--before", "2026-09-02", "--yes", "--db", db).stderr for db in (many, one)]
    assert said[0].splitlines()[0] == said[1].splitlines()[0]
    assert "Parquet files still hold" in said[0]
    for path in (many, one):
        add_spans(path, run_of("calm", 7) + run_of("quiet", 8))
    assert_same_results(many, one)


def test_the_review_says_where_the_spans_lie(many):
    [file] = column_of(many, "SELECT DISTINCT file FROM elsewhere WHERE session_id = 'quiet'")
    assert file in " ".join(invoke("explain", "quiet", "--db", many).stdout.split())
    assert "Spans kept in" not in invoke("explain", "leave-12-days-en", "--db", many).stdout
    assert "1 red span." in invoke("explain", f"{6:032x}", "--db", many).stdout
    with opened(many) as store:
        page = open_screen(store, "session", id="quiet", span=f"{2:016x}")
        assert file in text_of(page) and not page.warning


def test_no_number_is_called_baseless_for_want_of_the_prompt(many, one):
    with opened(many) as ours, opened(one) as theirs:
        answered = (
            "SELECT session_id FROM sessions SEMI JOIN elsewhere USING (session_id) WHERE final_answer ~ '.*\\d.*'"
        )
        sessions = column(ours, f"{answered} ORDER BY hash(session_id) LIMIT 15")
        numbers = [[n for each in sessions for n in load_review(db, each).numbers] for db in (ours, theirs)]
    assert numbers[0]
    for here, there in zip(*numbers, strict=True):
        assert here.source == there.source or here.source not in ("nowhere", "earlier_turn")
