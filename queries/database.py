"""Opening DuckDB, and running the SQL files."""

import glob
from collections.abc import Iterable, Mapping
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol, TypeVar

import duckdb
import msgspec

if TYPE_CHECKING:
    import pyarrow as pa

RowT = TypeVar("RowT")
Parameters = Mapping[str, Any]


class Database(Protocol):
    """A store, whether this process has it open or a running server does."""

    def query(self, sql: str, parameters: Parameters | None = None) -> "pa.Table":
        """One read-only statement, with `$name` parameters."""


def connect(**settings: str | int | bool) -> duckdb.DuckDBPyConnection:
    """A database in memory that fetches no extension and sees no Python variable."""
    safe = {
        "autoinstall_known_extensions": False,
        "autoload_known_extensions": False,
        "python_enable_replacements": False,
    }
    connection = duckdb.connect(config={**safe, **settings})
    connection.execute("SET enable_progress_bar = false")
    return connection


def quoted(text: str | Path) -> str:
    """A string literal, for the statements that take no parameters: ATTACH, COPY and CREATE VIEW."""
    return "'" + str(text).replace("'", "''") + "'"


def parquet_files(paths: Iterable[Path]) -> str:
    """A table expression for exactly these files, whatever their names hold."""
    return f"read_parquet([{', '.join(quoted(glob.escape(str(path))) for path in paths)}], hive_partitioning = false)"


@cache
def sql_file(name: str, beside: str = __file__) -> str:
    """The text of <name>.sql, in queries/ or else in the folder of the module `beside`."""
    return (Path(beside).parent / f"{name}.sql").read_text(encoding="utf-8")


def fetch(database: Database, sql: str, row_type: type[RowT], **parameters: Any) -> list[RowT]:
    return msgspec.convert(database.query(sql, parameters).to_pylist(), list[row_type], strict=False)  # type: ignore[valid-type]
