"""Names the cause behind an error type, a status code or a message."""

import re
from functools import lru_cache

from tracemelon.queries.results.reading import Cause
from tracemelon.queries.results.vocabulary import as_words, phrases

_MAX_CHARS = 600

# "Invalid API key" is about permission and "user not found: invalid id" about absence, so the order matters.
_BY_PRECEDENCE: tuple[Cause, ...] = (
    "approval_rejected",
    "budget_exceeded",
    "rate_limit",
    "timeout",
    "permission_denied",
    "service_unavailable",
    "not_found",
    "schema_invalid",
    "nonzero_exit",
)
_BY_CODE: dict[str, Cause] = {
    **dict.fromkeys(("400", "422", "-32600", "-32602", "-32700"), "schema_invalid"),
    **dict.fromkeys(("401", "403", "407"), "permission_denied"),
    **dict.fromkeys(("404", "410", "-32601"), "not_found"),
    **dict.fromkeys(("408", "504", "524"), "timeout"),
    **dict.fromkeys(("500", "502", "503", "529"), "service_unavailable"),
    "402": "budget_exceeded",
    "429": "rate_limit",
}

# Three digits are a status only where the words around them say so: "order 404" is none.
HTTP_STATUS = re.compile(
    r"(?:^|(?i:\b(?:http(?:/[\d.]+)?|status|code|error|returned|responded with)[\W_]{0,3}))([45]\d\d)\b(?![.,-]\d)"
    r"|\b([45]\d\d) (?=Bad |Unauth|Forbidden|Not |Too Many|Internal |Service |Gateway |Client Error|Server Error"
    r"|Conflict|Unprocessable)"
)
_EXCEPTION_NAME = re.compile(r"\b[A-Z]\w{1,60}(?:Error|Exception)\b")


def cause_of(text: str) -> Cause | None:
    """For an error type, an exception's name, an HTTP status or a message. None when it fits no cause."""
    return _cause_of(text[:_MAX_CHARS].strip())


def code_of(message: str) -> str | None:
    """The HTTP status or the exception that a message names."""
    name = _EXCEPTION_NAME.search(message, 0, _MAX_CHARS)
    return _http_status(message[:_MAX_CHARS]) or (name[0] if name else None)


@lru_cache(maxsize=4096)
def _cause_of(text: str) -> Cause | None:
    # A URL's words, such as /auth/ or ?timeout=5, say nothing about the failure.
    words = as_words(re.sub(r"://\S+", " ", text))
    said = next((cause for cause in _BY_PRECEDENCE if phrases("causes", cause).search(words)), None)
    coded = _BY_CODE.get(_http_status(text) or text)
    # APIs send a spent quota as 403, and spent credit as 429.
    return said if said in ("budget_exceeded", "rate_limit") else coded or said


def _http_status(text: str) -> str | None:
    status = HTTP_STATUS.search(text)
    return (status[1] or status[2]) if status else None
