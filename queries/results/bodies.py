"""Reads a structured result: an error body, a batch with failed items, or data marked as incomplete.

The hard part is to stay quiet on a record, such as a job or a log line, whose failure is not the call's.
"""

from typing import Any

from msgspec.structs import replace

from tracemelon.queries.results.batches import read_batch
from tracemelon.queries.results.decoding import decode, with_text
from tracemelon.queries.results.emptiness import is_empty
from tracemelon.queries.results.error_marks import failing_code, failing_flag, failing_status, filled_error
from tracemelon.queries.results.fields import MAX_DEPTH, Roles, count_own_fields, members, roles_in, sign_at
from tracemelon.queries.results.incompleteness import read_incompleteness
from tracemelon.queries.results.prose import read_prose
from tracemelon.queries.results.sentences import announces_failure, says_failure, says_success
from tracemelon.queries.results.sign import Sign
from tracemelon.queries.results.vocabulary import as_words, status_of

_MAX_BRANCHES = 4
_RECORD_FIELDS = 6  # an error body has fewer: it echoes some arguments at most

_VERDICT_ROLES = frozenset({"ok_flag", "error_flag", "error", "error_code", "status", "kind", "code", "message"})
_INNER_ROLES = frozenset({"header", "holder", "status", "message", "rows"})
_DOCUMENT_KEYS = ("text", "content", "body", "value")


def read_body(value: Any, depth: int = 0) -> Sign | None:
    if isinstance(value, list):
        is_one_text = len(value) == 1 and isinstance(value[0], str)
        return read_prose(value[0], is_document=True) if is_one_text and not depth else read_batch(value)
    if not isinstance(value, dict) or depth > MAX_DEPTH:
        return None
    roles = roles_in(value)
    if "history" in roles and not _only_names_a_record(value, roles):
        return None
    failure = None if _VERDICT_ROLES.isdisjoint(roles) else _failure(value, roles, depth)
    incompleteness = read_incompleteness(value, roles)
    if failure and incompleteness and _holds_a_payload(value):  # the error only says why the rest is missing
        return replace(failure, state=incompleteness.state)
    if sign := failure or incompleteness:
        return sign
    return None if "identity" in roles else _inside(value, roles, depth)


def _only_names_a_record(body: dict[str, Any], roles: Roles) -> bool:
    """{"job_id": 7, "error": "no such job"} echoes its argument, and reports on no job."""
    if _own_state(body):
        return False
    key, *more = roles["history"]
    if len(more) <= 1 and failing_flag(body) and filled_error(body):
        return True
    return not more and count_own_fields(roles) <= 2 and as_words(key).endswith((" id", " name", " key", " number"))


def _own_state(body: dict[str, Any]) -> str | None:
    """Things are "failed" or "running". Calls have the status "error" or "ok", or a number."""
    states = [body.get("state"), *(status for _, status in members(body, "status"))]
    words = (state for state in states if isinstance(state, str) and state[:1].isalpha())
    return next((word for word in words if status_of(word) not in ("error", "ok")), None)


def _claims_success(body: dict[str, Any]) -> bool:
    return any(flag is True or flag in ("true", "True") for _, flag in members(body, "ok_flag")) or any(
        status_of(status) == "ok" for _, status in members(body, "status")
    )


def _failure(body: dict[str, Any], roles: Roles, depth: int) -> Sign | None:
    if _VERDICT_ROLES.intersection(roles) == {"status"}:  # the most common reply of all, kept quick
        key = failing_status(body, is_nested=depth > 0) if count_own_fields(roles) < _RECORD_FIELDS else None
        return sign_at("error", body, key) if key else None
    key = failing_flag(body)
    if key is None:
        if count_own_fields(roles) >= _RECORD_FIELDS or ("identity" in roles and _own_state(body)):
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


def _holds_a_payload(body: dict[str, Any]) -> bool:
    payloads = members(body, "rows", "holder")
    return not failing_flag(body) and any(isinstance(held, dict | list) and not is_empty(held) for _, held in payloads)


def _lists_in(body: dict[str, Any]) -> list[list[Any]]:
    return [rows for _, rows in members(body, "rows", "holder") if isinstance(rows, list) and not is_empty(rows)]


def _bare_message(body: dict[str, Any], roles: Roles) -> Sign | None:
    """A body with little in it but a message means what the message says."""
    own_fields = count_own_fields(roles)
    if "identity" in roles or own_fields > 2:
        return None
    state = _own_state(body)
    is_about_a_thing = (state and (own_fields or not says_failure(state))) or (own_fields and "timestamp" in body)
    is_an_answer = "answer" in roles or _claims_success(body)
    for key, value in members(body, "message"):
        match value:
            case [{"loc": _, "msg": _}, *_]:  # Pydantic's validation errors, as FastAPI sends them
                return sign_at("error", body, key)
            case str() if sign := read_prose(value):
                if sign.state == "error" and (is_about_a_thing or (is_an_answer and not announces_failure(value))):
                    return None
                return None if sign.state == "empty" and own_fields else sign_at(sign.state, body, key)
            case str() if says_success(value):
                return None
            case str() if "help_link" in roles and not own_fields:
                return sign_at("error", body, key)
    return None


def _inside(body: dict[str, Any], roles: Roles, depth: int) -> Sign | None:
    """Looks into what holds the data or the reply's header, and into lists that may be batches."""
    for role, keys in roles.items():
        for key in keys[:_MAX_BRANCHES] if role in _INNER_ROLES or len(body) == 1 else ():
            value, sign = body[key], None
            if isinstance(value, str):
                sign = _inner_text(value, key, roles, depth)
            elif isinstance(value, list) and role in ("rows", "holder"):
                sign = read_batch(value)
            # A sole field is a thing's name at the top, and a GraphQL mutation's under "data".
            elif isinstance(value, dict) and role != "rows" and (role in _INNER_ROLES or depth > 0):
                sign = None if _claims_success(body) and _own_state(value) else read_body(value, depth + 1)
            if sign and (sign.state != "empty" or not (count_own_fields(roles) or _lists_in(body))):
                return sign
    return None


def _inner_text(text: str, key: str, roles: Roles, depth: int) -> Sign | None:
    is_holder = key in roles.get("holder", ())
    is_document = not is_holder or key.lower() in _DOCUMENT_KEYS
    if is_document:  # some thing's content counts only alone, and behind a label such as "Error:"
        if len(roles) > 1 or not (is_holder or "other" in roles) or ":" not in text[:12]:
            return None
    elif count_own_fields(roles) > 1:
        return None
    value = with_text(decode(text))[0]
    if isinstance(value, str):
        return read_prose(value, is_document)
    sign = read_body(value, depth + 1)
    return sign and replace(sign, evidence=sign.message or sign.evidence)
