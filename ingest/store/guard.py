"""Decides whether a query only reads the store's tables.

DuckDB's own switches are not enough: a read-only transaction still runs COPY, and with file access turned off it still
opens the store's file and the work folder. So this reads the parse tree, and allows what it knows to be harmless.
"""

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import Any

import duckdb
import msgspec

from tracemelon.queries.database import connect, quoted
from tracemelon.queries.errors import UserError

_Node = dict[str, Any]

_READING_NODES = {"SELECT_NODE", "SET_OPERATION_NODE", "RECURSIVE_CTE_NODE", "CTE_NODE"}
_CATALOG_SCHEMAS = (["information_schema"], ["pg_catalog"])
_TABLE_FUNCTIONS = {
    *("unnest", "range", "generate_series", "repeat", "json_each", "json_tree", "pg_timezone_names"),
    *("duckdb_tables", "duckdb_views", "duckdb_columns", "duckdb_functions", "duckdb_types", "duckdb_settings"),
    *("pragma_table_info", "pragma_storage_info", "pragma_database_size", "pragma_version", "test_all_types"),
}
# Their first argument names a table, and DuckDB takes a name with a dot in it for a file.
_FUNCTIONS_OF_A_TABLE = {"query_table", "detection_gaps_in", "histogram", "histogram_values"}
_FORBIDDEN_SCALARS = {"json_serialize_plan", "write_log"}  # the first binds any SQL that it is given
_TABLE_NAME = re.compile(r"[\w -]+")
_ONLY_READING = "Only a query that reads is allowed: SELECT, FROM, WITH, DESCRIBE, SUMMARIZE, PIVOT, SHOW or EXPLAIN."


@lru_cache(maxsize=1024)
def check_reads_only(sql: str) -> None:
    """Raises UserError, or DuckDB's ParserException."""
    with _parser().cursor() as parser:
        statements = parser.extract_statements(sql)
        if len(statements) != 1:
            raise UserError(f"Give one statement, not {len(statements)}.")
        select = sql if statements[0].type == duckdb.StatementType.SELECT else _as_plain_select(sql)
        [(text,)] = parser.execute(f"SELECT json_serialize_sql({quoted(select)}, skip_null := true)").fetchall()
    try:
        tree = msgspec.json.decode(text)
    except (RecursionError, msgspec.DecodeError):
        raise UserError("The query is nested too deeply.") from None
    if tree["error"]:
        raise UserError(_ONLY_READING)
    for node in _nodes(tree):
        _check(node)


@cache
def _parser() -> duckdb.DuckDBPyConnection:
    return connect(threads=1, enable_external_access=False)


def _nodes(tree: _Node) -> Iterator[_Node]:
    pending: list[Any] = [tree]
    while pending:
        item = pending.pop()
        if isinstance(item, dict):
            yield item
            pending += item.values()
        elif isinstance(item, list):
            pending += item


def _check(node: _Node) -> None:
    match node:
        case {"type": str(kind)} if kind.endswith("_NODE") and kind not in _READING_NODES:
            raise UserError(_ONLY_READING)
        case {"type": "BASE_TABLE"}:
            _check_table(node["qualified_name"]["path"])
        case {"type": "TABLE_FUNCTION", "function": function}:
            _check_table_function(function["function_name"].lower(), function.get("arguments", []))
        case {"function_name": str(name)} if name.lower() in _FORBIDDEN_SCALARS:
            raise UserError(f"{name}() is not available here.")


def _check_table(path: list[str]) -> None:
    *schema, name = path
    if not _TABLE_NAME.fullmatch(name) or (schema and schema not in _CATALOG_SCHEMAS):
        raise UserError(f"A query cannot read files, and {'.'.join(path)} is not one of the names in SHOW TABLES.")


def _check_table_function(name: str, arguments: list[_Node]) -> None:
    if name in _TABLE_FUNCTIONS:
        return None
    if name not in _FUNCTIONS_OF_A_TABLE:
        raise UserError(f"{name}() is not available here: a query can read only the store's tables and views.")
    match arguments:
        case [{"name": str(keyword)}, *_] if keyword:
            pass
        case [{"expression": {"column_names": [table]} | {"literal": {"text": table}}}, *_]:
            return _check_table([table])
    raise UserError(f"{name}() takes the name of a table first.")


def _as_plain_select(sql: str) -> str:
    """A statement with the same tables and expressions, for the two kinds whose tree DuckDB does not give out.

    EXPLAIN is dropped, and `PIVOT t ON a USING b` becomes `FROM t SELECT a, b`.
    """
    text = sql.encode()  # tokens are located in bytes
    located = duckdb.tokenize(sql)
    ends = [start for start, _ in located[1:]] + [len(text)]
    tokens = [text[start:end].decode() for (start, _), end in zip(located, ends, strict=True)]
    words = {place: token.strip().upper() for place, token in enumerate(tokens)}
    places = [place for place, (_, kind) in enumerate(located) if kind != duckdb.token_type.comment]

    for place, word in zip(places, ("EXPLAIN", "ANALYZE"), strict=False):
        if words[place] != word:
            break
        tokens[place] = " "

    clauses: list[dict[str, int]] = [{}]  # per open bracket, where its PIVOT, ON and USING are
    for place in places:
        word = words[place]
        if word == "(":
            clauses.append({})
        elif word == ")" and len(clauses) > 1:
            _rewrite_pivot(tokens, clauses.pop())
        elif word in ("PIVOT", "PIVOT_WIDER"):
            clauses[-1] = {"PIVOT": place}
        elif word in ("ON", "USING"):
            clauses[-1][word] = place
    _rewrite_pivot(tokens, clauses[0])
    return "".join(tokens)


def _rewrite_pivot(tokens: list[str], clauses: dict[str, int]) -> None:
    if "PIVOT" in clauses and "ON" in clauses:
        tokens[clauses["PIVOT"]], tokens[clauses["ON"]] = " FROM ", " SELECT "
        if clauses.get("USING", 0) > clauses["ON"]:
            tokens[clauses["USING"]] = ", "
