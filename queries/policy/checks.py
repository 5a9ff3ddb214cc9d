"""What can be wrong in a decoded policy file. Keys and types come from the model, so a new field needs nothing here."""

import re
import sys
from collections.abc import Collection, Iterator
from difflib import get_close_matches
from typing import Any, NamedTuple
from zoneinfo import available_timezones

from msgspec import inspect

from tracemelon.queries.policy.model import Policy
from tracemelon.queries.policy.quoting import toml_string

KeyPath = tuple[str | int, ...]

DOCUMENTED_ATTRIBUTES = (
    *(f"agent.budget.{name}" for name in ("steps", "seconds", "tokens_per_turn", "cost_usd")),
    *(f"agent.tool.{name}" for name in ("status", "risk_class", "idempotent")),
    *(
        f"agent.approval.{name}"
        for name in ("decision", "approver", "approver_type", "reason", "scope", "valid_seconds")
    ),
    *(f"agent.compaction.{name}" for name in ("tokens_before", "tokens_after")),
    *("agent.status", "agent.stop_reason", "error.type", "session.id", "user.id", "user.roles", "gen_ai.usage.cost"),
    *("gen_ai.conversation.id", "gen_ai.tool.name", "gen_ai.tool.call.id", "gen_ai.tool.call.arguments"),
)
_OPEN_NAMESPACES = re.compile(r"(?:gen_ai|user)(?:\.\w+)+")
_MOST_CHOICES_LISTED = 10


class Problem(NamedTuple):
    path: KeyPath
    message: str


def problems_in(document: dict[str, Any]) -> Iterator[Problem]:
    yield from _misfits(document, inspect.type_info(Policy), ())


def _misfits(value: Any, expected: inspect.Type, path: KeyPath) -> Iterator[Problem]:
    match expected:
        case inspect.UnionType(types=(present, _)):  # TOML has no null
            yield from _misfits(value, present, path)
        case inspect.StructType(fields=fields) if isinstance(value, dict):
            yield from _misfits_of_section(value, fields, path)
        case inspect.DictType(value_type=entry_type) if isinstance(value, dict):
            for key, entry in value.items():
                yield from _misfits(entry, entry_type, (*path, key))
        case inspect.VarTupleType(item_type=item_type) if isinstance(value, list):
            for index, item in enumerate(value):
                yield from _misfits(item, item_type, (*path, index))
        case inspect.LiteralType(values=choices) if isinstance(value, str):
            yield from _unless_among(value, [str(choice) for choice in choices], str(path[-1]), path)
        case inspect.StrType() if isinstance(value, str):
            yield from _misfits_of_text(value, path)
        case inspect.StrType() if isinstance(value, dict) and value and path[0] == "aliases":
            quoted = _shown(f"{path[1]}.{next(iter(value))}")
            yield Problem(path, f"a name with a dot in it needs quotes, as in {quoted}.")
        case inspect.FloatType(gt=floor) if type(value) in (int, float) and 0 <= value <= sys.float_info.max:
            if value == floor:
                yield Problem(path, f"{_dotted(path)} must be {_described(expected)}. Leave it out for no limit.")
        case inspect.BoolType() if isinstance(value, bool):
            pass
        case _:
            yield Problem(path, f"{_dotted(path)} must be {_described(expected, path)}, not {_shown(value)}.")


def _misfits_of_section(section: dict[str, Any], fields: tuple[inspect.Field, ...], path: KeyPath) -> Iterator[Problem]:
    types = {field.name: field.type for field in fields}
    for key, value in section.items():
        if key in types:
            yield from _misfits(value, types[key], (*path, key))
        elif isinstance(value, dict) and len(path) == 2 and path[0] in ("tools", "prices"):
            quoted = _dotted((path[0], f"{path[1]}.{key}"))
            yield Problem((*path, key), f"a name with a dot in it needs quotes, as in [{quoted}].")
        else:
            yield from _unless_among(key, types, "key" if path else "section", (*path, key))
    for field in fields:
        if field.required and field.name not in section:
            yield Problem(path, f"{_dotted(path)} needs the key {field.name}.")


def _misfits_of_text(text: str, path: KeyPath) -> Iterator[Problem]:
    match path:
        case ("tools", _, "failure_patterns" | "never_failure_patterns", _):
            yield from _misfits_of_pattern(text, path)
        case ("mute", _, "rule"):
            from tracemelon.queries.catalog import load_rules

            yield from _unless_among(text, [rule.name for rule in load_rules()], "rule", path)
        case ("aliases", _) if not _OPEN_NAMESPACES.fullmatch(text):
            yield from _unless_among(text, DOCUMENTED_ATTRIBUTES, "attribute", path)
        case ("report", "time_zone") if text != "UTC":
            yield from _unless_among(text, available_timezones() - {"localtime"}, "time zone", path)


def _misfits_of_pattern(pattern: str, path: KeyPath) -> Iterator[Problem]:
    try:
        re.compile(pattern)
    except (re.error, OverflowError, RecursionError) as error:
        yield Problem(path, f"{_shown(pattern)} is not a valid regular expression: {error}.")
    if not pattern:
        yield Problem(path, "an empty pattern would match every result.")


def _unless_among(word: str, choices: Collection[str], kind: str, path: KeyPath) -> Iterator[Problem]:
    if word in choices:
        return
    spellings = {choice.lower(): choice for choice in sorted(choices)}
    nearest = get_close_matches(
        word[:100].lower(), spellings, n=1, cutoff=0.6 if len(choices) <= _MOST_CHOICES_LISTED else 0
    )
    hint = f"Did you mean {_shown(spellings[nearest[0]])}?" if nearest else f"Choose from: {', '.join(choices)}."
    yield Problem(path, f"unknown {kind} {_shown(word)}. {hint}")


def _described(expected: inspect.Type, path: KeyPath = ()) -> str:
    match expected:
        case inspect.FloatType(gt=floor):
            return "a finite number, 0 or more" if floor is None else "a finite number above 0"
        case inspect.BoolType():
            return "true or false"
        case inspect.LiteralType(values=choices):
            return f"one of {', '.join(map(_shown, choices))}"
        case inspect.VarTupleType(item_type=inspect.StructType()):
            return f"written [[{_dotted(path)}]], with double brackets"
        case inspect.VarTupleType():
            return "a list in square brackets"
        case inspect.StrType():
            return "text in quotes"
        case _:
            return "a table"


def _dotted(path: KeyPath) -> str:
    return ".".join(key if re.fullmatch(r"[\w-]+", key) else _shown(key) for key in path if isinstance(key, str))


def _shown(value: Any) -> str:
    if isinstance(value, dict | list):
        return "a table" if isinstance(value, dict) else "a list"
    return toml_string(value[:80]) if isinstance(value, str) else str(value).lower()[:80]
