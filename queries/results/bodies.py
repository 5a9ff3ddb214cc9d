"""Reads a structured result: an error body, a batch with failed items, or data marked as incomplete.

The hard part is to stay quiet on a record, such as a job or a log line, whose failure is not the call's.
"""

from typing import Any

from tracemelon.queries.results.batches import read_batch
from tracemelon.queries.results.emptiness import is_empty
from tracemelon.queries.results.error_marks import failing_code, failing_flag, failing_status, filled_error
from tracemelon.queries.results.fields import MAX_DEPTH, Roles, count_own_fields, members, message_in, roles_in, sign_at
from tracemelon.queries.results.prose import read_prose
from tracemelon.queries.results.sentences import says_partial, says_success
from tracemelon.queries.results.sign import Sign
from tracemelon.queries.results.vocabulary import as_words, status_of

_MAX_BRANCHES = 4
_RECORD_FIELDS = 6  # an error body has fewer: it echoes some arguments at most

_VERDICT_ROLES = frozenset({"ok_flag", "error_flag", "error", "error_code", "status", "kind", "code", "message"})
_PARTIAL_ROLES = frozenset(
    {"partial_flag", "complete_flag", "cut_flag", "failed_parts", "warning", "status", "message"}
)
_INNER_ROLES = frozenset({"header", "holder", "status", "message", "rows"})
_DOCUMENT_KEYS = ("text", "content", "body", "value")


def read_body(value: Any, depth: int = 0) -> Sign | None:
    if isinstance(value, list):
        return read_batch(value)
    if not isinstance(value, dict) or depth > MAX_DEPTH:
        return None
    roles = roles_in(value)
    if "history" in roles and not _only_names_a_record(value, roles):
        return None
    if not _VERDICT_ROLES.isdisjoint(roles) and (sign := _failure(value, roles, depth)):
        return sign
    if not _PARTIAL_ROLES.isdisjoint(roles) and (sign := _incompleteness(value, roles)):
        return sign
    return None if "identity" in roles else _inside(value, roles, depth)


def _only_names_a_record(body: dict[str, Any], roles: Roles) -> bool:
    """{"job_id": 7, "error": "no such job"} echoes its argument, and reports on no job."""
    key, *more = roles["history"]
    is_reference = as_words(key).endswith((" id", " name", " key", " number"))
    return is_reference and not more and count_own_fields(roles) <= 2 and not _has_own_state(body)


def _has_own_state(body: dict[str, Any]) -> bool:
    """Things are "failed" or "running". Calls have the status "error" or "ok", or a number."""
    states = [body.get("state"), *(status for _, status in members(body, "status"))]
    words = [state for state in states if isinstance(state, str) and state[:1].isalpha()]
    return any(status_of(word) not in ("error", "ok") for word in words)


def _failure(body: dict[str, Any], roles: Roles, depth: int) -> Sign | None:
    if _VERDICT_ROLES.intersection(roles) == {"status"}:  # the most common reply of all, kept quick
        key = failing_status(body, is_nested=depth > 0) if count_own_fields(roles) < _RECORD_FIELDS else None
        return sign_at("error", body, key) if key else None
    key = failing_flag(body)
    if key is None:
        if count_own_fields(roles) >= _RECORD_FIELDS or ("identity" in roles and _has_own_state(body)):
            return None
        key = filled_error(body)
    if key:
        return sign_at("partial" if _has_data_beside(body, key) else "error", body, key)
    if key := failing_status(body, is_nested=depth > 0):
        return sign_at("error", body, key)
    if _lists_in(body):
        return None
    if key := failing_code(body):
        return sign_at("error", body, key)
    return _bare_message(body, roles)


def _has_data_beside(body: dict[str, Any], key: str) -> bool:
    """Rows, GraphQL's data, or a count of what worked. A single object there may be the error's own details."""
    if key == "errors" and "data" in body:
        return not is_empty(body["data"])
    if isinstance(body[key], list) and any(type(done) is int and done > 0 for _, done in members(body, "done_parts")):
        return True
    return any(sign is None or sign.state == "partial" for sign in map(read_batch, _lists_in(body)))


def _lists_in(body: dict[str, Any]) -> list[list[Any]]:
    return [rows for _, rows in members(body, "rows", "holder") if isinstance(rows, list) and not is_empty(rows)]


def _bare_message(body: dict[str, Any], roles: Roles) -> Sign | None:
    """A body with little in it but a message means what the message says."""
    own_fields = count_own_fields(roles)
    if "identity" in roles or own_fields > 2:
        return None
    vouches = any(flag in (True, "true", "True") for _, flag in members(body, "ok_flag"))
    may_be_quoted = _has_own_state(body) or (own_fields > 0 and (vouches or "timestamp" in body))
    for key, value in members(body, "message"):
        match value:
            case [{"loc": _, "msg": _}, *_]:  # Pydantic's validation errors, as FastAPI sends them
                return sign_at("error", body, key)
            case str() if sign := read_prose(value):
                counts = {"error": not may_be_quoted, "empty": not own_fields}.get(sign.state, True)
                return sign_at(sign.state, body, key) if counts else None
            case str() if says_success(value):
                return None
            case str() if "help_link" in roles and not own_fields:
                return sign_at("error", body, key)
    return None


def _incompleteness(body: dict[str, Any], roles: Roles) -> Sign | None:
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
    return status_of(value) == "partial" or value in (206, 207)


def _inside(body: dict[str, Any], roles: Roles, depth: int) -> Sign | None:
    """Looks into what holds the data or the reply's header, and into lists that may be batches."""
    is_sole_field = depth > 0 and len(body) == 1  # as a GraphQL mutation is under "data"
    for role, keys in roles.items():
        if role not in _INNER_ROLES and not is_sole_field:
            continue
        for key in keys[:_MAX_BRANCHES]:
            value, sign = body[key], None
            if isinstance(value, list) and role in ("rows", "holder"):
                sign = read_batch(value)
            elif isinstance(value, dict) and role != "rows":
                sign = read_body(value, depth + 1)
            elif isinstance(value, str) and role == "holder" and count_own_fields(roles) <= 1:
                sign = read_prose(value, is_document=key.lower() in _DOCUMENT_KEYS)
            if sign and (
                sign.state != "empty"
                or (isinstance(value, dict) and not count_own_fields(roles) and not _lists_in(body))
            ):
                return sign
    return None
