"""How budgets and their standings are named, coloured and measured."""

from tracemelon.dashboard.audit.pieces import BAD, SERIOUS, WARNING
from tracemelon.dashboard.ui.colours import ACCENT, NEUTRAL
from tracemelon.dashboard.ui.formats import UNKNOWN, dollars, number
from tracemelon.queries.audit.budgets.use import Budget

UNITS: dict[Budget, str] = {
    "steps": "model calls in a run",
    "seconds": "seconds of a run, less waits for approval",
    "tokens_per_turn": "tokens in and out of one model call",
    "cost_usd": "US dollars for a session",
}
STANDINGS = {
    "overrun": ("Overrun", BAD),
    "exhausted": ("Exhausted", SERIOUS),
    "near": ("Near the limit", WARNING),
    "within": ("Within", ACCENT),
    "muted": ("Muted", NEUTRAL),
    "no_limit": ("No limit set", NEUTRAL),
}


def amount(budget: Budget, value: float | None) -> str:
    if value is None:
        return UNKNOWN
    if budget == "seconds":
        return f"{value:,.1f} s" if value < 10 else f"{value:,.0f} s"
    return dollars(value) if budget == "cost_usd" else number(value)
