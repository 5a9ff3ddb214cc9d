"""Judges whole sessions in a scratch database. The store and Spark both call this, a bucket of sessions at a time."""

from collections.abc import Sequence
from pathlib import Path

import duckdb

from tracemelon.queries.catalog import load_rules
from tracemelon.queries.columns import json_structure
from tracemelon.queries.database import connect, parquet_files, quoted, sql_file
from tracemelon.queries.judgement.answers import read_answers
from tracemelon.queries.judgement.lookups import load_lookups
from tracemelon.queries.judgement.tables import RESULT_TABLES
from tracemelon.queries.normal_form.model import NormalSpan
from tracemelon.queries.policy.model import Policy

_UNHELPFUL = "compressed_materialization,common_subplan"  # on tables this small they cost 8% of the time


def judge(normal_form: Sequence[Path], policy: Policy, out: Path) -> None:
    """Reads Parquet files of the normal form with a `session_id` column, and writes `out/<table>.parquet`."""
    out.mkdir(parents=True, exist_ok=True)
    with connect(threads=1, temp_directory=str(out / "spill"), disabled_optimizers=_UNHELPFUL) as connection:
        _load(connection, normal_form)
        _run_layers(connection, "macros", "spans", "model_members", "model_calls", "usage")
        _run_layers(connection, "mentions", "ledger", "calls", "inner_spans", "executions", "decisions", "attempts")
        load_lookups(connection, policy)
        _run_layers(connection, "outcomes", "tool_calls", "traces", "endings", "reds", "stops", "runs")
        _run_layers(connection, "costs", "spending", "compactions", "steps", "overruns", "budgets")
        _run_layers(connection, "gates", "permissions", "commits", "doubts")
        read_answers(connection, policy)
        _run_rules(connection)
        _run_layers(connection, "findings", "problems", "verdicts", "coverage")
        _write_results(connection, out)


def _load(connection: duckdb.DuckDBPyConnection, normal_form: Sequence[Path]) -> None:
    _run(connection, "input", f"CREATE VIEW _input AS FROM {parquet_files(normal_form)}")
    _run(connection, "input", f"CREATE MACRO _structure() AS {quoted(json_structure(NormalSpan))}")


def _run_layers(connection: duckdb.DuckDBPyConnection, *layers: str) -> None:
    for layer in layers:
        _run(connection, layer, sql_file(f"judgement/layers/{layer}"))


def _run_rules(connection: duckdb.DuckDBPyConnection) -> None:
    for rule in load_rules():
        _run(connection, rule.name, f"INSERT INTO _fired BY NAME SELECT '{rule.name}' AS rule, * FROM ({rule.sql})")


def _write_results(connection: duckdb.DuckDBPyConnection, out: Path) -> None:
    for table in RESULT_TABLES:
        rows, target = sql_file(f"judgement/results/{table}"), quoted(out / f"{table}.parquet")
        _run(connection, table, f"COPY ({rows}) TO {target} (COMPRESSION lz4_raw, DICTIONARY_SIZE_LIMIT 0)")


def _run(connection: duckdb.DuckDBPyConnection, name: str, sql: str) -> None:
    try:
        connection.execute(sql)
    except duckdb.Error as error:
        error.add_note(f"in {name}.sql")
        raise
