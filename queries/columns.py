"""Python values on their way into DuckDB, without pa.array(): it imports pandas, which takes 0.7 s."""

from array import array
from collections.abc import Sequence
from functools import cache
from itertools import accumulate
from typing import Any

import msgspec
import pyarrow as pa
from msgspec import inspect


def utf8_column(texts: Sequence[bytes], validity: pa.Buffer | None = None) -> pa.Array:
    offsets = array("q", accumulate(map(len, texts), initial=0))
    buffers = [validity, pa.py_buffer(offsets), pa.py_buffer(b"".join(texts))]
    return pa.Array.from_buffers(pa.large_string(), len(texts), buffers)


def text_column(texts: Sequence[str | None]) -> pa.Array:
    return utf8_column([text.encode() if text else b"" for text in texts], _validity(texts))


def integer_column(numbers: Sequence[int | None]) -> pa.Array:
    values = array("q", [number or 0 for number in numbers])
    return pa.Array.from_buffers(pa.int64(), len(numbers), [_validity(numbers), pa.py_buffer(values)])


def _validity(values: Sequence[object]) -> pa.Buffer:
    bits = "".join(["0" if value is None else "1" for value in reversed(values)])
    return pa.py_buffer(int(bits or "0", 2).to_bytes(len(values) // 8 + 1, "little"))


@cache
def json_structure(row_type: type[msgspec.Struct]) -> str:
    """What DuckDB's from_json needs in order to read that struct's JSON."""
    return msgspec.json.encode(_structure(inspect.type_info(row_type))).decode()


def _structure(kind: inspect.Type) -> Any:
    match kind:
        case inspect.UnionType():
            return _structure(next(member for member in kind.types if not isinstance(member, inspect.NoneType)))
        case inspect.StructType():
            return {field.name: _structure(field.type) for field in kind.fields}
        case inspect.ListType():
            return [_structure(kind.item_type)]
    return {inspect.BoolType: "BOOLEAN", inspect.IntType: "BIGINT", inspect.FloatType: "DOUBLE"}.get(
        type(kind), "VARCHAR"
    )
