"""Finds where an object says that its data is incomplete: a flag, failed parts, a status or a warning."""

from typing import Any

from tracemelon.queries.results.fields import Roles, members, message_in, sign_at
from tracemelon.queries.results.sentences import says_partial
from tracemelon.queries.results.sign import Sign
from tracemelon.queries.results.vocabulary import status_of

_PARTIAL_ROLES = frozenset(
    {"partial_flag", "complete_flag", "cut_flag", "failed_parts", "warning", "status", "message"}
)


def read_incompleteness(body: dict[str, Any], roles: Roles) -> Sign | None:
    if _PARTIAL_ROLES.isdisjoint(roles):
        return None
    for role, keys in roles.items():
        for key in keys if role in _PARTIAL_ROLES else ():
            if role == "failed_parts" and body[key] is True:  # {"failed": true} is a flag, and counts no parts
                return sign_at("error", body, key)
            if _marks_partial(role, body[key], roles):
                others = [value for _, value in members(body, "ok_flag", "done_parts", "rows", "holder", "other")]
                nothing_worked = role == "failed_parts" and others and not any(others)
                return sign_at("error" if nothing_worked else "partial", body, key)
    return None


def _marks_partial(role: str, value: Any, roles: Roles) -> bool:
    match role:
        case "partial_flag":
            return value is True
        case "warning" | "message":
            return any(says_partial(message_in(note)) for note in (value[:10] if isinstance(value, list) else [value]))
        case _ if "identity" in roles:  # a to-do that is not complete, an invoice paid in part
            return False
        case "complete_flag" | "cut_flag":
            return value is (role == "cut_flag") and "cursor" not in roles
        case "failed_parts":
            return isinstance(value, int | list | dict) and bool(value)
    if value == "degraded":  # beside no data, it is a health check's word for something else
        return "data" in roles.get("holder", ())
    return status_of(value) == "partial" or value in (206, 207)
