import subprocess
import sys

import duckdb
import pytest

from support.stores import column, contents, load_spans, run_of
from tracemelon.ingest.store.paths import work_folder
from tracemelon.queries.errors import UserError

READING = {
    "SELECT count(*) FROM sessions; -- 세션": 3,
    "FROM sessions SELECT min(session_id)": "long",
    "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 4) SELECT max(i) FROM n": 4,
    "VALUES ('DROP TABLE records; read_text(''a.csv'')')": "DROP TABLE records; read_text('a.csv')",
    "DESCRIBE sessions": "session_id",
    "SUMMARIZE tool_calls": "session_id",
    "SELECT count(*) FROM (SHOW TABLES) WHERE name = 'spans'": 1,
    "SELECT count(*) FROM information_schema.tables WHERE table_name = 'spans'": 1,
    "EXPLAIN SELECT 1": "physical_plan",
    "/* 왜 */ explain analyze FROM sessions": "analyzed_plan",
    "SELECT long FROM (PIVOT sessions ON session_id USING sum(runs) GROUP BY service)": 2,
    "pivot (SELECT '한' AS a, 1 AS b) on a using sum(b) AS total, count(*);": 1,
    "PIVOT runs JOIN sessions USING (session_id) ON turn USING count(*) GROUP BY session_id ORDER BY 1": "long",
    "UNPIVOT (SELECT 1 AS a) ON a": "a",
    "SELECT max(failures) FROM detection_gaps": 2,
    "WITH few AS (FROM tool_calls WHERE session_id = 'old') SELECT max(failures) FROM detection_gaps_in(few)": 1,
    "SELECT count(*) FROM query_table('sessions')": 3,
    "SELECT count(*) FROM spans, json_each(attributes) WHERE key = 'session.id'": 4,
}
REFUSED = [
    "",
    "SELECT 1; SELECT 2",
    "COMMIT; DELETE FROM records",
    "DELETE FROM records",
    "WITH gone AS (DELETE FROM records RETURNING *) FROM gone",
    "EXPLAIN ANALYZE DELETE FROM records",
    "CREATE TEMP TABLE mine AS SELECT 1",
    "CREATE TEMP TABLE mine AS PIVOT sessions ON verdict",
    "COPY sessions TO '{work}/out.csv'",
    "COPY (PIVOT sessions ON verdict) TO '{work}/out.csv'",
    "WITH written AS (COPY sessions TO '{work}/out.csv') FROM written",
    "EXPORT DATABASE '{work}/out'",
    "ATTACH '{work}/out.duckdb'",
    "DETACH store",
    "USE memory",
    "SET threads = 1",
    "PRAGMA enable_profiling",
    "CHECKPOINT",
    "FROM force_checkpoint()",
    "CALL enable_logging()",
    "FROM enable_logging()",
    "LOAD json",
    "FROM read_text('{work}/staged.csv')",
    "FROM system.main.READ_BLOB('{store}')",
    "FROM '{work}/staged.csv'",
    "FROM '{store}'",
    "FROM store.duckdb",
    "SUMMARIZE '{work}/staged.csv'",
    "SELECT (SELECT count(*) FROM glob('{work}/*'))",
    "PIVOT read_csv('{work}/staged.csv') ON secret",
    "PIVOT sessions ON verdict USING max((FROM '{work}/staged.csv'))",
    "EXPLAIN FROM '{work}/staged.csv'",
    "FROM query('FROM ''{work}/staged.csv''')",
    "FROM query_table('{work}/staged.csv')",
    "FROM query_table('{work}/staged' || '.csv')",
    "FROM query_table(['{work}/staged.csv'])",
    'FROM detection_gaps_in("{work}/staged.csv")',
    "FROM histogram(col_name := secret, source := '{work}/staged.csv')",
    "SELECT json_serialize_plan('FROM ''{work}/staged.csv''')",
]


def test_reads(small_store):
    assert {sql: column(small_store, sql)[0] for sql in READING} == READING


def test_refuses_all_else_and_keeps_its_lock(small_store, monkeypatch):
    work, before = work_folder(small_store.path), contents(small_store)
    (work / "staged.csv").write_text("secret\nvalue\n")
    monkeypatch.chdir(small_store.path.parent)

    for sql in REFUSED:
        with pytest.raises(UserError, match=r"one statement|Only a query|not available|cannot read files|name of a"):
            small_store.query(sql.format(work=work, store=small_store.path))

    assert contents(small_store) == before
    assert not list(work.glob("out*"))
    other = subprocess.run([sys.executable, "-c", "import duckdb; duckdb.connect('store.duckdb')"], capture_output=True)
    assert b"lock" in other.stderr
    assert load_spans(small_store, run_of("later", 9)).merged.new_spans == 2


def test_every_table_macro_of_the_store_may_be_called(small_store):
    macros = "SELECT function_name FROM duckdb_functions() WHERE NOT internal AND function_type = 'table_macro'"
    assert column(small_store, macros) == ["detection_gaps_in"], "add the new one to guard.py and to READING"


def test_duckdb_itself_is_locked_down(small_store, tmp_path):
    (tmp_path / "outside.csv").write_text("a\n1\n")
    for sql in (f"FROM '{tmp_path}/outside.csv'", "SET enable_external_access = true", "SET threads = 1"):
        with small_store.cursor() as cursor, pytest.raises(duckdb.Error, match=r"disabled|locked"):
            cursor.execute(sql)
