"""Judges whole sessions in a scratch database. The store and Spark both call this, a bucket of sessions at a time."""

import glob
from collections.abc import Sequence
from pathlib import Path

import duckdb

from tracemelon.queries.catalog import load_rules
from tracemelon.queries.database import connect, quoted, sql_file
from tracemelon.queries.judgement.lookups import load_lookups
from tracemelon.queries.judgement.tables import RESULT_TABLES
from tracemelon.queries.policy.model import Policy

_BEFORE_LOOKUPS = ("macros", "spans", "model_calls", "mentions")
_BEFORE_RULES = (
    *("costs", "ledger", "executions", "decisions", "attempts", "outcomes", "tool_calls"),
    *("runs", "reds", "stops", "steps", "budgets", "gates", "commits", "number_sources", "answer_numbers"),
)
_AFTER_RULES = ("findings", "problems", "coverage")


def judge(normal_spans: Sequence[Path], policy: Policy, out: Path) -> None:
    """Reads Parquet files of the normal form with a `session_id` column, and writes `out/<table>.parquet`."""
    out.mkdir(parents=True, exist_ok=True)
    with connect(threads=1, temp_directory=str(out / "spill")) as connection:
        connection.read_parquet([glob.escape(str(path)) for path in normal_spans], hive_partitioning=False).create(
            "_normal"
        )
        _run_layers(connection, _BEFORE_LOOKUPS)
        load_lookups(connection, policy)
        _run_layers(connection, _BEFORE_RULES)
        connection.execute(
            "CREATE TABLE _fired (rule VARCHAR, n INTEGER, tool VARCHAR, cause_n INTEGER, message VARCHAR)"
        )
        for rule in load_rules():
            _run(connection, rule.name, f"INSERT INTO _fired BY NAME SELECT '{rule.name}' AS rule, * FROM ({rule.sql})")
        _run_layers(connection, _AFTER_RULES)
        for table in RESULT_TABLES:
            target = quoted(out / f"{table}.parquet")
            _run(connection, table, f"COPY ({sql_file(f'judgement/results/{table}')}) TO {target}")


def _run_layers(connection: duckdb.DuckDBPyConnection, layers: Sequence[str]) -> None:
    for layer in layers:
        _run(connection, layer, sql_file(f"judgement/layers/{layer}"))


def _run(connection: duckdb.DuckDBPyConnection, name: str, sql: str) -> None:
    try:
        connection.execute(sql)
    except duckdb.Error as error:
        error.add_note(f"in {name}.sql")
        raise
