"""Picks out an object's fields by their role in vocabulary/keys.toml."""

from functools import lru_cache
from itertools import islice
from typing import Any

from tracemelon.queries.results.decoding import as_text
from tracemelon.queries.results.reading import State
from tracemelon.queries.results.sign import Sign
from tracemelon.queries.results.vocabulary import role_of

MAX_KEYS = 200
MAX_DEPTH = 5
_WHOLE_BODY_CHARS = 300

Roles = dict[str, tuple[str, ...]]


def roles_in(body: dict[str, Any]) -> Roles:
    """The object's keys under each role. Shared between objects of one shape, so never changed."""
    return _roles_of(tuple(body) if len(body) <= MAX_KEYS else tuple(islice(body, MAX_KEYS)))


def members(body: dict[str, Any], *wanted: str) -> list[tuple[str, Any]]:
    """The keys and values that have one of these roles, in the order of the roles."""
    roles = roles_in(body)
    return [(key, body[key]) for role in wanted if role in roles for key in roles[role]]


def count_own_fields(roles: Roles) -> int:
    """How many fields describe some thing, and not the call."""
    return len(roles.get("other", ())) + len(roles.get("identity", ())) + len(roles.get("reference", ()))


def sign_at(state: State, body: dict[str, Any], key: str) -> Sign:
    """Quotes a short error body whole; of any other, the member that explains most."""
    message = message_in(body) if state != "partial" else ""
    evidence = as_text(body)
    if len(evidence) > _WHOLE_BODY_CHARS or state == "partial":
        explaining = (name for name, value in members(body, "error", "message") if message_in(value) == message)
        quoted = next(explaining, key) if message else key
        evidence = as_text({quoted: body[quoted]})[1:-1]
    return Sign(state, evidence, message or message_in(body[key]), code_in(body))


def message_in(value: Any, depth: int = 0) -> str:
    """The words that explain an error, however deep its object keeps them."""
    if isinstance(value, str):
        return value
    if depth < MAX_DEPTH and isinstance(value, list) and value:
        return message_in(value[0], depth + 1)
    if depth < MAX_DEPTH and isinstance(value, dict):
        explaining = members(value, "error", "message", "caption", "holder")[:5]
        found = [message for _, inner in explaining if (message := message_in(inner, depth + 1))]
        return next((message for message in found if " " in message), found[0] if found else "")
    return ""


def code_in(value: Any, depth: int = 0) -> str | None:
    """The error's own name or number: "QUOTA", "403", "card_error"."""
    if depth < MAX_DEPTH and isinstance(value, list) and value:
        return code_in(value[0], depth + 1)
    if depth >= MAX_DEPTH or not isinstance(value, dict):
        return None
    for inner in [*(inner for _, inner in members(value, "error")[:3]), value.get("extensions")]:
        if code := code_in(inner, depth + 1):
            return code
    for _, code in members(value, "error_code", "code", "error", "status", "kind"):
        if type(code) in (str, int) and _is_code(str(code)):
            return str(code)
    return None


def _is_code(word: str) -> bool:
    generic = word.lower() in ("error", "fail", "failed", "failure", "success", "ok", "0", "200")
    return 0 < len(word) <= 64 and word.isascii() and not generic and not any(mark in word for mark in " /@\n")


@lru_cache(maxsize=4096)
def _roles_of(keys: tuple[str, ...]) -> Roles:
    roles: Roles = {}
    for key in keys:
        role = role_of(key)
        roles[role] = (*roles.get(role, ()), key)
    return roles
