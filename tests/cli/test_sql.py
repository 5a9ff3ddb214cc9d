import csv
import io
import json
import re
import subprocess
from datetime import UTC, datetime, timedelta

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from rich.cells import cell_len

from support.stores import TRACEMELON, invoke
from tracemelon.cli.text_table import TextTable
from tracemelon.queries.cells import plain_values
from tracemelon.queries.spreadsheet import as_csv

HOSTILE = "\x1b[2J\x07\r\x7f\x9b\u202e한글"
CONTROL_CODE = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202e]")
VALUES = {
    "TIMESTAMP '2026-09-01 10:00:00.5'": "2026-09-01T10:00:00.500000Z",
    "TIMESTAMPTZ '2026-09-01 10:00:00+09'": "2026-09-01T01:00:00Z",
    "TIMESTAMP_NS '2026-09-01 10:00:00.000000001'": "2026-09-01T10:00:00.000000001Z",
    "'infinity'::TIMESTAMP": "infinity",
    "[{'on': DATE '2026-09-01', 'at': TIME '10:00'}, NULL]": [{"on": "2026-09-01", "at": "10:00:00"}, None],
    "INTERVAL '1 day 90.5 seconds'": "P1DT1M30.5S",
    "sum(9007199254740993)": 9007199254740993,
    "1.50": 1.5,
    "0.1::FLOAT": 0.1,
    "['nan'::DOUBLE, '-inf']": ["NaN", "-Infinity"],
    """'{"a": 1}'::JSON""": '{"a": 1}',
    "MAP {1: 'a'}": {"1": "a"},
    "'a\\xFF'::BLOB": "a\\xff",
    "'101'::BIT": "101",
    "NULL": None,
}


@pytest.fixture
def sql(small_path):
    return lambda query, output_format, **options: invoke(
        "sql", query, "--format", output_format, "--db", small_path, **options
    )


def test_json_has_a_plain_value_for_each_type(sql):
    [row] = json.loads(sql(f"SELECT {', '.join(VALUES)}", "json").stdout)
    assert dict(zip(VALUES, row.values(), strict=True)) == VALUES


def test_every_type_comes_out_in_every_format(sql):
    query = "SELECT * EXCLUDE (large_enum) FROM test_all_types()"
    rows = json.loads(sql(query, "json").stdout)
    assert len(rows) == 3 and set(rows[2].values()) == {None}
    assert [len(row) for row in csv.reader(io.StringIO(sql(query, "csv").stdout))] == [len(rows[0])] * 4
    assert pq.read_table(io.BytesIO(sql(query, "parquet").stdout_bytes)).shape == (3, len(rows[0]))
    assert len(sql(query, "table").stdout.splitlines()) == 5


def test_repeated_column_names_lose_no_value(sql):
    query = "SELECT 1 AS a, 2 AS a, 3 AS a_1, TIMESTAMP '2026-09-01' AS a"
    assert json.loads(sql(query, "json").stdout) == [{"a": 1, "a_2": 2, "a_1": 3, "a_3": "2026-09-01T00:00:00Z"}]
    assert sql(query, "csv").stdout == "a,a,a_1,a\n1,2,3,2026-09-01T00:00:00Z\n"
    [row] = pq.read_table(io.BytesIO(sql(query, "parquet").stdout_bytes)).to_pylist()
    assert row == {"a": 1, "a_2": 2, "a_1": 3, "a_3": datetime(2026, 9, 1, tzinfo=UTC)}


def test_no_rows(sql):
    query = "SELECT session_id, start_time FROM sessions WHERE false"
    assert sql(query, "json").stdout == "[]\n"
    assert sql(query, "csv").stdout == "session_id,start_time\n"
    assert sql(query, "table").stderr == "0 rows\n"
    assert pq.read_table(io.BytesIO(sql(query, "parquet").stdout_bytes)).shape == (0, 2)


@pytest.mark.parametrize("output_format", ["table", "json", "csv"])
def test_control_codes_do_not_reach_the_terminal(sql, output_format):
    text = sql(f"""SELECT '{HOSTILE}' AS "{HOSTILE}", ['{HOSTILE}'] AS list""", output_format).stdout_bytes.decode()
    assert "한글" in text and not CONTROL_CODE.search(text)
    if output_format == "json":
        assert json.loads(text) == [{HOSTILE: HOSTILE, "list": [HOSTILE]}]


def test_csv_holds_no_formula():
    table = pa.table({"=name": ["=1+1", " @SUM(A1)", "\t-2", "+82 10", 'a,"b"\nc', None], "number": [-1.5] * 6})
    header, *rows = csv.reader(io.StringIO(as_csv(table).decode("utf-8-sig")))
    assert header == ["'=name", "number"]
    assert [row[0] for row in rows] == ["'=1+1", "' @SUM(A1)", "'\t-2", "'+82 10", 'a,"b"\nc', ""]
    assert {row[1] for row in rows} == {"-1.5"}


def test_the_table_aligns_korean(sql):
    result = sql("FROM (VALUES ('연차', 3, NULL), ('leave', 12, E'a\\nb')) AS t(name, days, note)", "table")
    assert result.stdout.splitlines() == [
        "name   days  note",
        "─────  ────  ────",
        "연차      3  NULL",
        "leave    12  a\\nb",
    ]


def test_the_table_says_when_it_cuts(sql):
    result = sql("SELECT repeat('x', 5000) FROM range(100)", "table")
    assert result.stdout.splitlines()[-1] == "x" * 1000 + "…"
    assert "--format json" in result.stderr


@settings(derandomize=True, deadline=None, max_examples=50)
@given(st.lists(st.text("a한 \n", max_size=200), min_size=1, max_size=6), st.integers(20, 120))
def test_the_table_fits_the_terminal_and_drops_no_letter(texts, width):
    lines = list(TextTable(pa.table({f"c{n}": [text] for n, text in enumerate(texts)}), width).lines())
    assert max(map(cell_len, lines)) <= width
    assert [sum(line.count(letter) for line in lines) for letter in "a한"] == ["".join(texts).count(x) for x in "a한"]


@settings(derandomize=True, deadline=None)
@given(st.datetimes())
def test_timestamps_read_back(time):
    microseconds = (time - datetime(1970, 1, 1)) // timedelta(microseconds=1)
    assert plain_values(pa.array([microseconds], pa.timestamp("us"))) == [f"{time.isoformat()}Z"]


def test_the_query_may_come_from_standard_input(sql):
    assert sql("-", "csv", input="SELECT count(*) AS 수\nFROM sessions;").stdout == "수\n3\n"


@pytest.mark.parametrize(
    ("query", "message"),
    [("SELEC 1", "syntax error"), ("SELECT verdic FROM sessions", '"verdict"'), ("DROP TABLE runs", "Only a query")],
)
def test_a_bad_query_gets_a_message(sql, query, message):
    result = sql(query, "json")
    assert (result.exit_code, result.stdout) == (1, "")
    assert result.stderr.startswith("Error: ") and message in result.stderr


@pytest.mark.parametrize("command", [["sql", "SELECT 1"], ["export"], ["prune", "--before", "1d"], ["backup", "b"]])
def test_a_missing_store_is_not_created(tmp_path, command):
    result = invoke(*command, "--db", tmp_path / "typo" / "store.duckdb")
    assert result.exit_code == 1 and "There is no store at" in result.stderr
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("output_format", ["csv", "parquet"])
def test_a_closed_pipe_is_quiet(small_path, output_format):
    query = "SELECT md5(range::VARCHAR) FROM range(50000)"
    command = [*TRACEMELON, "sql", query, "--format", output_format, "--db", small_path]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert process.stdout.read(4)
        process.stdout.close()
        assert process.stderr.read() == b""
