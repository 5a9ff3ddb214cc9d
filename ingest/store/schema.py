"""Creates a store's tables, and brings an older store up to this format."""

from pathlib import Path

import msgspec
from duckdb import DuckDBPyConnection

from tracemelon.queries.catalog import load_rules
from tracemelon.queries.database import sql_file
from tracemelon.queries.errors import UserError

FORMAT_VERSION = 1
# The SQL that takes a store from each version to the next.
MIGRATIONS: dict[int, str] = {}


def format_version(cursor: DuckDBPyConnection, path: Path) -> int | None:
    """None for a file with no tables yet."""
    tables = {name for (name,) in cursor.execute("SHOW TABLES").fetchall()}
    if not tables:
        return None
    if "store_info" not in tables:
        raise UserError(f"{path} is a DuckDB file, but not a tracemelon store. Choose another file with --db.")
    [(version,)] = cursor.execute("SELECT format_version FROM store_info").fetchall()
    if version > FORMAT_VERSION:
        raise UserError(
            f"{path} was written by a newer tracemelon (store format {version}; this one reads up to "
            f"{FORMAT_VERSION}). Upgrade tracemelon to open it."
        )
    return int(version)


def bring_up_to_date(cursor: DuckDBPyConnection, version: int | None) -> None:
    if version is None:
        cursor.execute(sql_file("schema", beside=__file__))
        cursor.execute(f"INSERT INTO store_info VALUES ({FORMAT_VERSION}, '', NULL)")
        return
    for step in range(version, FORMAT_VERSION):
        cursor.execute(MIGRATIONS[step])
        cursor.execute(f"UPDATE store_info SET format_version = {step + 1}, judged_by = NULL")


def recreate_derived_tables(cursor: DuckDBPyConnection) -> None:
    cursor.execute(sql_file("judgement/schema"))
    rules = [msgspec.structs.replace(rule, sql="") for rule in load_rules()]
    cursor.execute(sql_file("judgement/rules"), {"rules": msgspec.json.encode(rules).decode()})
    cursor.execute(sql_file("judgement/views"))
