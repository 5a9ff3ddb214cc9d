"""Arrow columns as Python values: maps as dicts, times as exact nanoseconds, and no import of pandas."""

from itertools import pairwise
from typing import Any

import pyarrow as pa

from tracemelon.ingest.readers.json_text import parse
from tracemelon.ingest.readers.problem import Unreadable
from tracemelon.ingest.readers.scalars import read_text
from tracemelon.ingest.readers.times import MICROSECOND, MILLISECOND, NANOSECOND, SECOND, Nanoseconds

_UNITS = {"s": SECOND, "ms": MILLISECOND, "us": MICROSECOND, "ns": NANOSECOND}


def python_values(array: Any) -> list[Any]:
    kind, types = array.type, pa.types
    if array.null_count == len(array):
        return [None] * len(array)
    if isinstance(kind, pa.BaseExtensionType):
        values = python_values(array.storage)
        return [_json(text) for text in values] if kind.extension_name == "arrow.json" else values
    if types.is_dictionary(kind):
        words = python_values(array.dictionary)
        return [None if index is None else words[index] for index in array.indices.to_pylist()]
    if types.is_timestamp(kind) or types.is_duration(kind):
        unit = _UNITS[kind.unit]
        return [None if count is None else Nanoseconds(count * unit) for count in array.view(pa.int64()).to_pylist()]
    if types.is_struct(kind):
        return _with_nulls(array, _structs(array))
    if types.is_map(kind):
        return _with_nulls(array, _maps(array))
    if types.is_list(kind) or types.is_large_list(kind):
        entries, bounds = _entries(array)
        items = python_values(entries)
        return _with_nulls(array, [items[start:end] for start, end in bounds])
    try:
        return list(array.to_pylist())
    except UnicodeDecodeError:
        return [None if text is None else read_text(text) for text in array.cast(pa.large_binary()).to_pylist()]


def _entries(array: Any) -> tuple[Any, list[tuple[int, int]]]:
    """The entries of all the lists or maps together, and the bounds of each one among them."""
    offsets = array.offsets.to_pylist()
    first = offsets[0]
    return array.values[first : offsets[-1]], list(pairwise(offset - first for offset in offsets))


def _structs(array: Any) -> list[dict[str, Any]]:
    """A struct has every field that any row had, so a null field is one that this row lacks."""
    rows: list[dict[str, Any]] = [{} for _ in range(len(array))]
    for field, column in zip(array.type, array.flatten(), strict=True):
        name = field.name
        for row, item in zip(rows, python_values(column), strict=True):
            if item is not None:
                row[name] = item
    return rows


def _maps(array: Any) -> list[dict[str, Any]]:
    entries, bounds = _entries(array)
    keys, values = map(python_values, entries.flatten())
    if not pa.types.is_string(array.type.key_type):
        keys = list(map(read_text, keys))
    if pa.types.is_binary(array.type.item_type):  # older ClickHouse versions write text as bytes
        values = list(map(read_text, values))
    return [dict(zip(keys[start:end], values[start:end], strict=True)) for start, end in bounds]


def _with_nulls(array: Any, values: list[Any]) -> list[Any]:
    if not array.null_count:
        return values
    return [value if valid else None for value, valid in zip(values, array.is_valid().to_pylist(), strict=True)]


def _json(text: str | None) -> Any:
    try:
        return None if text is None else parse(text.encode())
    except Unreadable:
        return text
