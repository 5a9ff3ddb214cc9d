"""Text to values and back: JSON, Python reprs, XML, and JSON that was cut off."""

import ast
import json
import re
import warnings
from typing import TYPE_CHECKING, Any

import msgspec

if TYPE_CHECKING:
    from xml.etree.ElementTree import Element

# Parsing a repr or XML costs a hundred times what JSON does, and failures are short.
_SLOW_PARSE_LIMIT = 64_000
_UNWRITABLE = "(a value too deep or too large to write as JSON)"
_CONSTANTS = {"null": None, "None": None, "true": True, "True": True, "false": False, "False": False}
_NUMBER = re.compile(r"-?(0|[1-9]\d{0,17})(\.\d{0,8}[1-9]|\.0)?", re.ASCII)
_CONSTRUCTOR = re.compile(r"[A-Z]\w{0,60}\(\w+=")
_MESSAGE_FIELDS = re.compile(r"(content|meta)=(['\"\[{]|None)")
_STRING_OR_FIELD_GAP = re.compile(r"""('(?:[^'\\]|\\.)*+'?|"(?:[^"\\]|\\.)*+"?)|(?<!,) (?=\w+=)""")
_JSON_TOKEN = re.compile(r'"(?:[^"\\]|\\.)*+"?|[\[\]{},]')
_decode_json = msgspec.json.Decoder().decode
_encode_json = msgspec.json.Encoder().encode


def decode(text: str) -> Any:
    """The value that the text spells, or the text itself."""
    bare = text.strip()
    if bare.startswith(("{", "[", '"')):
        try:
            return _decode_json(bare)
        except (ValueError, RecursionError):
            return _decode_leniently(bare, text)
    if bare in _CONSTANTS:
        return _CONSTANTS[bare]
    if _NUMBER.fullmatch(bare):
        return _decode_json(bare)
    if _CONSTRUCTOR.match(bare):
        return _decode_repr(bare, text)
    if _MESSAGE_FIELDS.match(bare) and len(bare) <= _SLOW_PARSE_LIMIT:
        fields = _STRING_OR_FIELD_GAP.sub(lambda match: match[1] or ", ", bare)
        return _decode_repr(f"Message({fields})", text)
    return text


def with_text(value: Any) -> tuple[Any, str]:
    """The value and its text, both fit for UTF-8."""
    if isinstance(value, str):
        text = value if value.isascii() else whole_characters(value)
        return text, text
    try:
        return value, _encode_json(value).decode()
    except (ValueError, TypeError, RecursionError):
        pass
    try:
        value = json.loads(whole_characters(json.dumps(value, ensure_ascii=False, default=str, skipkeys=True)))
        return value, _encode_json(value).decode()
    except (ValueError, RecursionError):
        return _UNWRITABLE, _UNWRITABLE


def as_text(value: Any) -> str:
    return with_text(value)[1]


def whole_characters(text: str) -> str:
    """Half an emoji becomes a replacement mark."""
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def leading_json(text: str) -> Any:
    """The object or array that the text opens with. One that is cut off is closed after its last whole member."""
    closers, whole = "", ""
    for token in _JSON_TOKEN.finditer(text):
        mark = token[0]
        if mark in "{[":
            closers = ("}" if mark == "{" else "]") + closers
        elif mark in "}]":
            closers = closers[1:]
            if not closers:
                whole = text[: token.end()]
                break
        elif mark == ",":
            whole = text[: token.start()] + closers
        elif token.end() == len(text) and text[: token.start()].rstrip().endswith(":"):
            whole = text.rstrip('\\"') + '"' + closers
    value = decode(whole)
    return None if isinstance(value, str) else with_text(value)[0]


def decode_xml(text: str) -> dict[str, Any] | None:
    """Elements and attributes as keys, without namespaces."""
    from xml.etree import ElementTree  # slow to import, and few tools answer in XML

    if len(text) > _SLOW_PARSE_LIMIT or "<!ENTITY" in text:
        return None
    try:
        root = ElementTree.fromstring(text)
        return {_local_name(root.tag): _from_element(root)}
    except (ElementTree.ParseError, ValueError, LookupError, RecursionError):
        return None


def _decode_leniently(source: str, otherwise: str) -> Any:
    try:
        return json.loads(source, strict=False)  # NaN, half an emoji, a raw line break
    except (ValueError, RecursionError):
        return _decode_repr(source, otherwise) if source.endswith(("}", "]")) else otherwise


def _decode_repr(source: str, otherwise: str) -> Any:
    if len(source) > _SLOW_PARSE_LIMIT:
        return otherwise
    try:
        with warnings.catch_warnings(action="ignore"):
            return _from_syntax(ast.parse(source, mode="eval").body)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return otherwise


def _from_syntax(node: ast.expr) -> Any:
    """Nothing is evaluated: a constructor's keywords become keys, and any other call stays as written."""
    match node:
        case ast.Constant(value=str() | int() | float() | None as value):
            return value
        case ast.UnaryOp(op=ast.USub(), operand=ast.Constant(value=int() | float() as number)):
            return -number
        case ast.Name(id=name) if name in _CONSTANTS:
            return _CONSTANTS[name]
        case ast.List(elts=items) | ast.Tuple(elts=items) | ast.Set(elts=items):
            return [_from_syntax(item) for item in items]
        case ast.Dict(keys=keys, values=values):
            return {
                as_text(_from_syntax(key)): _from_syntax(value) for key, value in zip(keys, values, strict=True) if key
            }
        case ast.Call(args=[], keywords=[_, *_] as fields):
            return {field.arg: _from_syntax(field.value) for field in fields if field.arg}
        case ast.Call() | ast.Constant() | ast.Name(id="nan" | "inf"):
            return ast.unparse(node)
    raise ValueError("not a repr")


def _from_element(element: "Element") -> Any:
    text = (element.text or "").strip()
    fields: dict[str, Any] = {_local_name(name): value for name, value in element.attrib.items()}
    children: dict[str, list[Any]] = {}
    for child in element:
        children.setdefault(_local_name(child.tag), []).append(_from_element(child))
    fields |= {name: values[0] if len(values) == 1 else values for name, values in children.items()}
    if not fields:
        return _CONSTANTS.get(text, text)
    return fields | {"text": text} if text else fields


def _local_name(tag: str) -> str:
    return tag.rpartition("}")[2]
