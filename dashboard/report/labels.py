"""The store's names, in a reader's words."""

from datetime import date

from tracemelon.dashboard.ui.formats import words
from tracemelon.queries.report.weeks import Week

_LACK_LABELS = {
    "results": "Tool results not recorded",
    "arguments": "Tool arguments not recorded",
    "error_types": "Causes of errors not recorded",
    "risk_classes": "Tools without a risk class",
    "idempotency": "Tools not marked safe or unsafe to repeat",
    "model_calls": "No model call recorded",
    "messages": "Messages not recorded",
    "tokens": "Token counts not recorded",
    "limits": "No budget set",
    "token_limit": "No token limit set",
    "draft_tools": "No draft tool named by the policy",
    "roles": "Roles not known",
}


def lack_label(lack: str) -> str:
    return _LACK_LABELS.get(lack) or f"{words(lack)} not recorded"


def weekday_and_date(day: date) -> str:
    return f"{day:%A} {day.day} {day:%b %Y}"


def dates_of(week: Week) -> str:
    """As "14 to 20 Dec 2026", with the first month and year only where they differ."""
    first, last = week.monday, week.sunday
    differing = f" {first:%b %Y}" if first.year != last.year else f" {first:%b}" if first.month != last.month else ""
    return f"{first.day}{differing} to {last.day} {last:%b %Y}"
