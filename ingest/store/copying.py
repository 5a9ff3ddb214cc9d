"""Copies a store into a new file, whole for a backup or without its old sessions for pruning.

Deleting rows in place would neither shrink the file nor wipe their text from it.
"""

from datetime import datetime
from pathlib import Path

from duckdb import DuckDBPyConnection

from tracemelon.ingest.store.file import WRITABLE
from tracemelon.ingest.store.interface import Pruned
from tracemelon.queries.database import Database, fetch, quoted, sql_file
from tracemelon.queries.judgement.tables import key_of


def count_expired(database: Database, before: datetime) -> Pruned:
    """What pruning would delete."""
    sql = f"WITH expired AS ({sql_file('expired', beside=__file__)}) {sql_file('count_expired', beside=__file__)}"
    return fetch(database, sql, Pruned, before=before)[0]


def copy_store(cursor: DuckDBPyConnection, target: Path, leave_out_before: datetime | None = None) -> None:
    """The caller keeps writers out."""
    tables = cursor.execute(
        "SELECT table_name, list(column_name) FROM duckdb_columns() SEMI JOIN duckdb_tables() USING (table_oid) "
        "WHERE database_name = 'store' GROUP BY ALL"
    ).fetchall()
    if leave_out_before:
        expired = sql_file("expired", beside=__file__)
        cursor.execute(f"CREATE TEMP TABLE expired AS {expired}", {"before": leave_out_before})
    name = f'"{target.parent.name}"'  # unique, in case a failure leaves it attached
    cursor.execute(f"ATTACH {quoted(target)} AS {name} ({WRITABLE})")
    try:
        cursor.execute(f"COPY FROM DATABASE store TO {name} (SCHEMA)")
        for table, columns in tables:
            kept = _not_expired(table, columns) if leave_out_before else "true"
            cursor.execute(f"INSERT INTO {name}.{table} FROM store.{table} WHERE {kept}")
        cursor.execute(f"CHECKPOINT {name}")
    finally:
        cursor.execute(f"DETACH {name}")
    target.chmod(0o600)


def _not_expired(table: str, columns: list[str]) -> str:
    if table == "loaded_files":  # a file whose spans are gone can be loaded again
        return "false"
    key = "trace_id" if table in ("records", "elsewhere") else key_of(table)
    return f"NOT EXISTS (FROM expired WHERE expired.{key} = {table}.{key})" if key in columns else "true"
