"""Reads a list of outcomes, one for each item that a call worked on."""

from typing import Any

from msgspec.structs import replace

from tracemelon.queries.results.error_marks import failing_flag, filled_error, is_http_failure
from tracemelon.queries.results.fields import count_own_fields, members, roles_in, sign_at
from tracemelon.queries.results.sign import Sign
from tracemelon.queries.results.vocabulary import status_of

_MAX_ITEMS = 1000
_MAX_OWN_FIELDS = 4  # an outcome names its item; a record describes it
_OUTCOME_ROLES = frozenset({"ok_flag", "error_flag", "error", "error_code", "status"})


def read_batch(items: list[Any]) -> Sign | None:
    """Partial when some items failed, an error when all did."""
    items = items[:_MAX_ITEMS]
    failures = [(item, key) for item in items if isinstance(item, dict) and (key := _failing_key(item))]
    if not failures:
        return None
    sign = sign_at("error", *failures[0])
    return sign if len(failures) == len(items) else replace(sign, state="partial")


def _failing_key(item: dict[str, Any]) -> str | None:
    roles = roles_in(item)
    if _OUTCOME_ROLES.isdisjoint(roles):
        return None
    if "history" in roles or "timestamp" in item or count_own_fields(roles) > _MAX_OWN_FIELDS:
        return None
    if key := filled_error(item):
        return key
    # Without an explanation, a list of things whose status is "failed" is just a list.
    if roles.keys().isdisjoint(("message", "holder", "error_code")):
        return failing_flag(item) if "other" not in roles else None
    statuses = members(item, "status")
    failed = (key for key, status in statuses if status_of(status) in ("error", "failed") or is_http_failure(status))
    return failing_flag(item) or next(failed, None)
