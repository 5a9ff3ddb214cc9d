"""Names the cause behind an error type, a status code or a message."""

import re

from tracemelon.queries.results.reading import Cause

_CAUSES: dict[Cause, str] = {
    "approval_rejected": "approval.?rejected",
    "budget_exceeded": "budget.?exceeded",
    "rate_limit": r"rate.?limit|\b429\b|throttl|quota",
    "timeout": r"time.?out|timed out|\b504\b",
    "permission_denied": r"denied|forbidden|authorized|\b40[13]\b",
    "service_unavailable": r"unavailable|\b50[023]\b",
    "not_found": r"not.?found|\b404\b",
    "schema_invalid": r"invalid|validation|ToolRetryError|\b4(00|22)\b",
}


def cause_of(text: str) -> Cause | None:
    return next((cause for cause, words in _CAUSES.items() if re.search(words, text[:2000], re.I)), None)
