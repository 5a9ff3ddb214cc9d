"""Attributes as an object, as OTLP's key-value list, as pairs, as JSON text, or spread over columns."""

import base64
from collections.abc import Iterator
from decimal import Decimal
from typing import Any

from tracemelon.ingest.readers.json_text import parse
from tracemelon.ingest.readers.names import PAIR, VALUE, Row
from tracemelon.ingest.readers.problem import Unreadable, quoted
from tracemelon.ingest.readers.scalars import check_depth, finite, read_integer, read_text
from tracemelon.queries.span import Attributes

_AS_THEY_ARE = frozenset({str, int, bool, type(None)})
_NOTHING = ("[]", "{}", "[Circular]")  # the last is Gemini CLI's, for an object that the record already holds
_KEPT_WHOLE = ("metadata", "tool.parameters", "prompt_template.variables")  # one JSON value each in OpenInference


def structured(value: Any) -> Any:
    """A list or object, which tables often hold as JSON text. None if there is nothing."""
    if not value or value in _NOTHING:
        return None
    if type(value) is str:
        return parse(value.encode())
    return parse(value) if type(value) is bytes else value


def read_object(value: Any) -> Row:
    found = structured(value) or {}
    if not isinstance(found, dict):
        raise Unreadable(f"found {quoted(found)} where an object belongs")
    return found


def read_list(value: Any) -> list[Any]:
    found = structured(value) or []
    if not isinstance(found, list):
        raise Unreadable(f"found {quoted(found)} where a list belongs")
    return found


def read_attributes(value: Any, depth: int = 0) -> Attributes:
    found = structured(value)
    if isinstance(found, dict):
        if _AS_THEY_ARE.issuperset(map(type, found.values())):
            return found
        return {key: item if type(item) in _AS_THEY_ARE else plain(item, depth) for key, item in found.items()}
    return dict([_pair(item, depth) for item in read_list(found)])


def _pair(item: Any, depth: int) -> tuple[str, Any]:
    if isinstance(item, dict):
        pair = item if "key" in item else PAIR.pick(item)
        if pair.get("key") is not None or "value" in pair:
            return read_text(pair.get("key")), any_value(pair.get("value"), depth)
    elif isinstance(item, list) and len(item) == 2:
        return read_text(item[0]), plain(item[1], depth)
    raise Unreadable(f"{quoted(item)} is not an attribute")


def any_value(value: Any, depth: int = 0) -> Any:
    """OTLP's wrapped value. Anything that is not wrapped is kept as it is."""
    if not isinstance(value, dict):
        return plain(value, depth)
    if type(text := value.get("stringValue")) is str:
        return text
    columns = VALUE.columns(tuple(value))
    for kind, key in columns.items():
        if value[key] is not None:
            return _unwrapped(kind, value[key], depth)
    return None if columns or not value else plain(value, depth)


def _unwrapped(kind: str, inner: Any, depth: int) -> Any:
    if kind in ("array", "pairs"):
        check_depth(depth)
        values = read_list(inner if isinstance(inner, list) else read_object(inner).get("values"))
        if kind == "pairs":
            return read_attributes(values, depth + 1)
        return [any_value(item, depth + 1) for item in values]
    try:
        if kind == "integer" and not (isinstance(inner, float) and inner % 1):
            return read_integer(inner)
        if kind == "double":
            return finite(float(inner))
    except (Unreadable, TypeError, ValueError, OverflowError):
        pass  # a value of the wrong type is still worth keeping
    return inner == "true" if kind == "flag" and inner in ("true", "false") else plain(inner, depth)


def plain(value: Any, depth: int = 0) -> Any:
    """The value in JSON's types."""
    if type(value) in _AS_THEY_ARE:
        return value
    if isinstance(value, list):
        check_depth(depth)
        return [plain(item, depth + 1) for item in value]
    if isinstance(value, dict):
        check_depth(depth)
        return {key: plain(item, depth + 1) for key, item in value.items()}
    if isinstance(value, float | Decimal):
        return finite(float(value))
    if isinstance(value, bytes):
        return base64.b64encode(value).decode()
    return int(value) if isinstance(value, int) else str(value)


def flattened(key: str, value: Any) -> Iterator[tuple[str, Any]]:
    """The dotted keys that a dataframe folded into nested values. A dataframe's gaps are no attributes."""
    if isinstance(value, dict) and not key.endswith(_KEPT_WHOLE):
        for inner, item in value.items():
            yield from flattened(f"{key}.{inner}", item)
    elif isinstance(value, list) and value and all(isinstance(item, dict) for item in value):
        for index, item in enumerate(value):
            yield from flattened(f"{key}.{index}", item)
    elif isinstance(value, float) and value.is_integer():
        yield key, int(value)  # pandas turns a column of integers with gaps into floats
    elif value is not None and value != "NaN":
        yield key, value
