"""Python values on their way into DuckDB, without pa.array(): it imports pandas, which takes 0.7 s."""

from array import array
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import accumulate
from typing import Any, cast

import msgspec
import pyarrow as pa
from msgspec import inspect


def utf8_column(texts: Sequence[bytes]) -> pa.Array:
    return _strings(map(len, texts), b"".join(texts), None)


def text_column(texts: Sequence[str | None]) -> pa.Array:
    if not any(texts) and "" not in texts:
        return pa.nulls(len(texts), pa.large_string())
    validity = _validity(texts)
    present = cast(Sequence[str], texts) if validity is None else [text or "" for text in texts]
    joined = "".join(present)
    return _strings(map(len, present if joined.isascii() else map(str.encode, present)), joined.encode(), validity)


def integer_column(numbers: Sequence[int | None]) -> pa.Array:
    validity = _validity(numbers)
    values = array("q", cast(Sequence[int], numbers) if validity is None else [number or 0 for number in numbers])
    return pa.Array.from_buffers(pa.int64(), len(numbers), [validity, pa.py_buffer(values)])


def _strings(sizes: Iterable[int], joined: bytes, validity: pa.Buffer | None) -> pa.Array:
    offsets = array("q", list(accumulate(sizes, initial=0)))
    buffers = [validity, pa.py_buffer(offsets), pa.py_buffer(joined)]
    return pa.Array.from_buffers(pa.large_string(), len(offsets) - 1, buffers)


def _validity(values: Sequence[object]) -> pa.Buffer | None:
    if all(values):
        return None
    bits = "".join(["0" if value is None else "1" for value in reversed(values)])
    return pa.py_buffer(int(bits, 2).to_bytes(len(values) // 8 + 1, "little"))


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
