"""Reads a policy file, or refuses it with its line and the nearest valid spelling."""

import re
import tomllib
from bisect import bisect_left
from functools import reduce
from operator import getitem
from typing import Any

import msgspec

from tracemelon.queries.errors import UserError
from tracemelon.queries.policy.checks import KeyPath, problems_in
from tracemelon.queries.policy.model import Policy

MAX_POLICY_CHARACTERS = 2_000_000
_TOML_ERROR = re.compile(r"(?P<cause>.*) \(at (?:line (?P<line>\d+), column \d+|end of document)\)", re.DOTALL)
# Strings and comments are tokens so that the brackets and line ends inside them count for nothing.
_TOKEN = re.compile(
    r'''"""(?:\\.|[^\\])*?"{3,5}|\'\'\'.*?'{3,5}|"(?:\\.|[^"\\])*"|'[^']*'|#[^\n]*|[][{}\n]''', re.DOTALL
)


def parse_policy(source: bytes | str, name: str = "policy") -> Policy:
    """`name` is what messages call the file."""
    text = _text_of(source, name)
    try:
        document = tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        place = _TOML_ERROR.fullmatch(str(error))
        line = place["line"] if place and place["line"] else text.rstrip().count("\n") + 1
        raise UserError(f"{name}, line {line}: this is not valid TOML: {place['cause'] if place else error}.") from None
    except (RecursionError, ValueError):
        raise UserError(f"{name} holds a value that is too long or nested too deeply.") from None
    for problem in problems_in(document):
        raise UserError(f"{name}, line {_line_of(problem.path, text)}: {problem.message}")
    return msgspec.convert(document, Policy)


def _text_of(source: bytes | str, name: str) -> str:
    if len(source) > MAX_POLICY_CHARACTERS:
        raise UserError(f"{name} is too large for a policy: the limit is {MAX_POLICY_CHARACTERS // 10**6} MB.")
    try:
        return source.decode("utf-8-sig") if isinstance(source, bytes) else source.removeprefix("\ufeff")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise UserError(f"{name}, line {line}: this is not UTF-8 text. Save the file as UTF-8.") from None


def _line_of(path: KeyPath, text: str) -> int:
    """tomllib keeps no positions, so find the first statement after which the document has the key."""
    ends, depth = [0], 0
    for token in _TOKEN.finditer(text):
        depth += (token[0] in ("[", "{")) - (token[0] in ("]", "}"))
        if token[0] == "\n" and depth == 0:
            ends.append(token.end())
    ends.append(len(text))
    statement = bisect_left(ends, True, key=lambda end: _has(tomllib.loads(text[:end]), path))
    return text.count("\n", 0, ends[statement - 1]) + 1


def _has(document: Any, path: KeyPath) -> bool:
    try:
        reduce(getitem, path, document)
    except LookupError:
        return False
    return True
