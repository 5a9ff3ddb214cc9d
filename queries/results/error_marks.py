"""Finds the key by which one object says that the call failed: a flag, an error, a status or a code."""

import re
from typing import Any

from tracemelon.queries.results.fields import count_own_fields, members, message_in, roles_in
from tracemelon.queries.results.sentences import read_message, says_failure, says_success
from tracemelon.queries.results.vocabulary import status_of

_SUCCESS_CODE = re.compile(r"([A-Za-z]+[-_]?)?0+|[23]\d\d|[12]0{3,}")
_HTTP_FAILURE = re.compile(r"[45]\d\d( [A-Z].*)?")


def failing_flag(body: dict[str, Any]) -> str | None:
    for key, value in members(body, "ok_flag"):
        if value is False or value in ("false", "False", "N") or (value == 0 and message_in(body)):
            return key
    for key, value in members(body, "done_parts"):
        if value is False and "message" in roles_in(body) and "identity" not in roles_in(body):
            return key
    return next((key for key, value in members(body, "error_flag") if value is True), None)


def filled_error(body: dict[str, Any]) -> str | None:
    roles = roles_in(body)
    for key, value in members(body, "error"):
        if isinstance(value, list) and "count" in roles and "done_parts" not in roles and "rows" not in roles:
            continue  # a page of errors that the caller asked for
        # A number alone is a count of errors or a measurement.
        if _reports_error(value) or (type(value) is int and value and "message" in roles):
            return key
    for key, value in members(body, "error_code"):
        if type(value) in (str, int) and _reports_error(str(value)) and "identity" not in roles:
            return key
    return None


def failing_status(body: dict[str, Any], is_nested: bool) -> str | None:
    roles = roles_in(body)
    has_message, is_thing = "message" in roles, "identity" in roles
    # A failed call gives a reason, or nothing at all. A failed payment on file gives its amount.
    failed_counts = not is_nested and (has_message or not count_own_fields(roles))
    for key, value in members(body, "status"):
        if is_http_failure(value) and (has_message or (not is_thing and count_own_fields(roles) <= 2)):
            return key
    for key in (*roles.get("status", ()), "result") if not is_thing else ():
        value = body.get(key)
        if status_of(value) == "error" or (status_of(value) == "failed" and failed_counts):
            return key
        if value is False and has_message and key != "result":
            return key
    if count_own_fields(roles) > 2 or "timestamp" in body:
        return None
    kinds = (*roles.get("kind", ()), "name") if has_message else roles.get("kind", ())
    return next((key for key in kinds if status_of(body.get(key)) == "error"), None)


def failing_code(body: dict[str, Any]) -> str | None:
    """Every API has its own codes, so one counts only where nothing else in the body speaks for success."""
    roles = roles_in(body)
    stands_alone = not count_own_fields(roles)
    for key, value in members(body, "code"):
        code = str(value)[:80] if type(value) in (str, int) else "0"
        if _means_success(code) or not ("message" in roles or (stands_alone and key.lower() != "code")):
            continue
        message = message_in(body)
        said = read_message(message)
        if (said and said.state == "empty") or says_success(message):
            continue
        is_number = code.lstrip("-").isdigit() and code != "1"
        if is_http_failure(code) or (is_number and stands_alone) or says_failure(code):
            return key
    return None


def is_http_failure(status: Any) -> bool:
    return type(status) in (str, int) and _HTTP_FAILURE.fullmatch(str(status)[:80]) is not None


def _reports_error(value: Any) -> bool:
    if isinstance(value, str):
        return value.strip() not in ("", "-") and not _means_success(value)
    if isinstance(value, dict):
        codes = [str(code) for _, code in members(value, "code", "error_code") if type(code) in (str, int)]
        return any(map(_reports_error, codes)) if any(codes) else any(value.values())
    if isinstance(value, list):
        return any(value) and not _is_logged_error(value[0])
    return value is True


def _is_logged_error(error: Any) -> bool:
    return isinstance(error, dict) and ("history" in roles_in(error) or "timestamp" in error or "count" in error)


def _means_success(code: str) -> bool:
    return status_of(code) == "ok" or _SUCCESS_CODE.fullmatch(code[:80]) is not None
