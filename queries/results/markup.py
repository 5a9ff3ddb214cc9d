"""Reads text that holds a structure without being JSON: XML, an HTML error page, "key: value" lines,
or JSON among other words."""

import re

import msgspec

from tracemelon.queries.results.bodies import read_body
from tracemelon.queries.results.decoding import decode, decode_xml, leading_json, with_text
from tracemelon.queries.results.envelopes import unwrap
from tracemelon.queries.results.fields import message_in
from tracemelon.queries.results.prose import EDGE_CHARS, FIELD, telling_lines
from tracemelon.queries.results.sentences import read_message
from tracemelon.queries.results.sign import Sign
from tracemelon.queries.results.vocabulary import line_starts, role_of

_HTML = re.compile(r"<(!doctype html|html|head|body|title|h1)\b", re.IGNORECASE)
_HEADING = re.compile(r"<(?:title|h1)\b[^<>]{0,200}>\s*([^<]{1,120})<", re.IGNORECASE)
_STATUS_HEADING = re.compile(r"(?i)(http |error |status ){0,2}[45]\d\d\b(?! \w+s\b)|.*(\| |\()[45]\d\d[:)]")
_MAX_HEADING_WORDS = 5
_BODY_START = re.compile(r"""(?:^|[:\]\n]|\d\d\d(?: -)?)\s{0,9}(?=(?:\[\s*)?\{\s*["'])""")
_MAX_PREFIX_CHARS = 120


def read_markup(text: str) -> Sign | None:
    head = text[:EDGE_CHARS].lstrip()
    if head.startswith("<"):
        return _error_page(head) if _HTML.search(head, 0, 300) else _xml(text.strip())
    if "{" not in head and "\n" not in head:
        return None
    lines = telling_lines(head)
    if not lines or line_starts("log_lines").match(lines[0]) or line_starts("listings").match(lines[0]):
        return None
    sign = _json_after_prefix("\n".join(lines)) or _field_lines(lines)
    return _quoting(sign, head) if sign and sign.state != "empty" else None


def _json_after_prefix(text: str) -> Sign | None:
    start = _BODY_START.search(text, 0, _MAX_PREFIX_CHARS)
    if start is None or "{" in text[: start.start()]:
        return None
    layer = unwrap(leading_json(text[start.end() :]))
    value = with_text(layer.value)[0]
    return read_body(value) or (layer.sign and msgspec.structs.replace(layer.sign, message=message_in(value)))


def _field_lines(lines: list[str]) -> Sign | None:
    """Lines of "key: value", as a tool prints an object."""
    if len(lines) < 2 or not all(FIELD.match(line) for line in lines):
        return None
    return read_body({key: decode(value.strip()) for key, _, value in (line.partition(":") for line in lines)})


def _error_page(head: str) -> Sign | None:
    for heading in _HEADING.findall(head)[:2]:
        heading = heading.strip()
        said = read_message(heading) if len(heading.split()) <= _MAX_HEADING_WORDS else None
        if _STATUS_HEADING.match(heading) or (said and said.state == "error"):
            return Sign("error", heading)
    return None


def _xml(text: str) -> Sign | None:
    document = decode_xml(text)
    if document is None:
        return None
    ((root, content),) = document.items()
    sign = read_body(document if role_of(root) in ("error", "history") or isinstance(content, str) else content)
    return _quoting(sign, text) if sign else None


def _quoting(sign: Sign, source: str) -> Sign:
    """The body's evidence is compact JSON, which the source may spell otherwise."""
    quote = next((part for part in (sign.evidence, sign.message) if part and part in source), source)
    return msgspec.structs.replace(sign, evidence=quote)
