"""Picks our fields out of a span's attributes.

Spans of one producer share their keys, so the choice is made once per set of keys and kept as a plan.
"""

import re
from collections import defaultdict
from collections.abc import Mapping
from functools import lru_cache
from typing import Any, NamedTuple

from tracemelon.queries.normal_form.names import BLANK_WHEN_OFF, JSON_ENCODED_PREFIXES, NAMES, UNRECORDED
from tracemelon.queries.normal_form.values import decoded, recorded
from tracemelon.queries.span import Attributes, Event

Fields = dict[str, Any]
Leaves = list[tuple[tuple[str, ...], str]]  # the path of each leaf inside one message, and the attribute that holds it

_SESSION = NAMES["session"]
_SESSION_KEY, _NO_SESSION_KEY = re.compile(_SESSION["pattern"]), re.compile(_SESSION["never"])
_PATTERNS = {field: re.compile(pattern) for field, pattern in NAMES["patterns"].items()}
_FLATTENED = {prefix: field for field, prefixes in NAMES["flattened"].items() for prefix in prefixes}
_FLATTENED_KEY = re.compile(rf"({'|'.join(map(re.escape, _FLATTENED))})\.(\d{{1,9}})\.(.+)", re.ASCII)
_UNLISTED_RANK = 1000

# A session key is three fields, so that a trace can prefer the standard names whichever span carries them.
SESSION_FIELDS = ("conversation_id", "session_id", "framework_session_id")


class _Source(NamedTuple):
    rank: int
    field: str
    path: tuple[str, ...]  # inside the attribute's JSON


class _Plan(NamedTuple):
    plain: list[tuple[str, str]]  # field and attribute, the best attribute of a field last
    encoded: list[tuple[str, str, tuple[str, ...]]]  # field, attribute and path, the best first
    flattened: list[tuple[str, list[Leaves]]]


class FlattenedMessages(NamedTuple):
    attributes: Attributes
    messages: list[Leaves]


def _listed_sources() -> dict[str, list[_Source]]:
    session_names = [[_SESSION["keys"][0]], _SESSION["keys"][1:], _SESSION["nested"]]
    sources = defaultdict(list)
    for field, names in (NAMES["fields"] | dict(zip(SESSION_FIELDS, session_names, strict=True))).items():
        for rank, name in enumerate(names):
            key, *path = name.split(" > ")
            sources[key].append(_Source(rank, field, tuple(path)))
    return sources


_LISTED = _listed_sources()


class FieldPicker:
    def __init__(self, aliases: Mapping[str, str]) -> None:
        self._aliases = aliases
        self._plan = lru_cache(maxsize=2048)(self._make_plan)
        self._sources = lru_cache(maxsize=65536)(self._find_sources)

    def pick(self, attributes: Attributes) -> Fields:
        """Only the fields that were recorded are present."""
        plan = self._plan(tuple(attributes))
        fields = {
            field: value
            for field, key in plan.plain
            if (value := attributes[key]) is not None
            and not (type(value) is str and len(value) < 20 and value in UNRECORDED)
        }
        if plan.encoded:
            _pick_encoded(plan, attributes, fields)
        for field, messages in plan.flattened:
            fields.setdefault(field, FlattenedMessages(attributes, messages))
        return fields

    def pick_with_events(self, attributes: Attributes, events: list[Event]) -> Fields:
        """An event's attribute is named `event:attribute`. The conventions' details event speaks for its span."""
        merged = {}
        for event in events:
            if event.name == "gen_ai.client.inference.operation.details":
                merged.update(event.attributes)
            for key, value in event.attributes.items():
                merged[f"{event.name}:{key}"] = value
        return self.pick(merged | attributes)

    def _find_sources(self, key: str) -> list[_Source]:
        name = self._aliases.get(key, key)
        sources = list(_LISTED.get(name, ()))
        unlisted = [field for field, pattern in _PATTERNS.items() if pattern.search(name)]
        if not sources and _SESSION_KEY.search(name) and not _NO_SESSION_KEY.search(name):
            unlisted.append(SESSION_FIELDS[-1])
        return sources + [_Source(_UNLISTED_RANK, field, ()) for field in unlisted]

    def _make_plan(self, keys: tuple[str, ...]) -> _Plan:
        plan = _Plan([], [], [])
        for source, key in sorted((source, name) for name in keys for source in self._sources(name)):
            is_outranked = any(field == source.field for field, *_ in plan.encoded)  # plain ones are picked first
            if source.path or key.startswith(JSON_ENCODED_PREFIXES) or key in BLANK_WHEN_OFF or is_outranked:
                plan.encoded.append((source.field, key, source.path))
            else:
                plan.plain.insert(0, (source.field, key))

        leaves: dict[str, dict[int, Leaves]] = defaultdict(lambda: defaultdict(list))
        for match in filter(None, map(_FLATTENED_KEY.fullmatch, keys)):
            leaves[_FLATTENED[match[1]]][int(match[2])].append((tuple(match[3].split(".")), match[0]))
        plan.flattened.extend((field, [found[at] for at in sorted(found)]) for field, found in leaves.items())
        return plan


def _pick_encoded(plan: _Plan, attributes: Attributes, fields: Fields) -> None:
    documents: dict[str, Any] = {}
    for field, key, path in plan.encoded:
        if field in fields:
            continue
        if key not in documents:
            documents[key] = decoded(attributes[key])
        value = documents[key]
        for step in path:
            value = _child(value, step)
        if recorded(value) is not None and not (value == {} and key in BLANK_WHEN_OFF):
            fields[field] = value


def _child(value: Any, step: str) -> Any:
    if type(value) is list and step.isdigit():
        return value[int(step)] if int(step) < len(value) else None
    return value.get(step) if type(value) is dict else None
