"""Tells a result that carries no data from one that does. Zero and false are data."""

from typing import Any

from tracemelon.queries.results.fields import MAX_DEPTH, MAX_KEYS, members, roles_in

_PAYLOAD_ROLES = ("rows", "holder", "other", "identity", "history", "caption", "done_parts", "answer")
_MAX_ECHOED_ARGUMENTS = 2


def is_empty(value: Any, depth: int = 0) -> bool:
    if isinstance(value, dict):
        return not value or (depth < MAX_DEPTH and len(value) <= MAX_KEYS and _holds_nothing(value, depth))
    if isinstance(value, list):
        return not value or (depth < MAX_DEPTH and len(value) == 1 and is_empty(value[0], depth + 1))
    return value is None or (isinstance(value, str) and (not value or value.isspace()))


def _holds_nothing(body: dict[str, Any], depth: int) -> bool:
    """There is a place for data and it is blank. Paging, a status and echoed arguments do not fill it."""
    roles = roles_in(body)
    blank_roles, words = set(), 0
    for role in _PAYLOAD_ROLES:
        for key in roles.get(role, ()):
            value = body[key]
            if is_empty(value, depth + 1):
                blank_roles.add(role)
            elif role == "other" and isinstance(value, str):
                words += 1
            else:
                return False
    counts = [count for _, count in members(body, "count") if isinstance(count, int | float | list)]
    if "rows" in blank_roles or (counts and not any(counts)):
        return bool(blank_roles) and words <= _MAX_ECHOED_ARGUMENTS
    return bool(blank_roles) and not words and not any(counts)
