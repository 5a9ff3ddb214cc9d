"""Rows as Arrow tables, by way of JSON lines: several times faster than building sparse, nested columns in Python."""

from collections.abc import Sequence
from functools import cache
from typing import Any

import msgspec
import pyarrow as pa
import pyarrow.json
from msgspec import inspect

_encode_lines = msgspec.json.Encoder().encode_lines


def _arrow_type(kind: inspect.Type) -> pa.DataType:
    match kind:
        case inspect.UnionType():
            return _arrow_type(next(member for member in kind.types if not isinstance(member, inspect.NoneType)))
        case inspect.StructType():
            return pa.struct([(field.name, _arrow_type(field.type)) for field in kind.fields])
        case inspect.ListType():
            return pa.list_(_arrow_type(kind.item_type))
        case inspect.BoolType():
            return pa.bool_()
        case inspect.IntType():
            return pa.int64()
        case inspect.FloatType():
            return pa.float64()
    return pa.string()


@cache
def schema_of(row_type: type[Any]) -> pa.Schema:
    return pa.schema(_arrow_type(inspect.type_info(row_type)))


def as_table(rows: Sequence[msgspec.Struct], row_type: type[msgspec.Struct]) -> pa.Table:
    lines = _encode_lines(rows)
    table = pyarrow.json.read_json(
        pa.BufferReader(lines or b"{}"),
        read_options=pyarrow.json.ReadOptions(use_threads=False, block_size=len(lines) + 2),
        parse_options=pyarrow.json.ParseOptions(explicit_schema=schema_of(row_type)),
    )
    return table.slice(0, len(rows))
