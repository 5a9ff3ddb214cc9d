"""The store's own names, in words."""

from tracemelon.dashboard.ui.formats import shortened, words
from tracemelon.queries.browse.coverage import advice
from tracemelon.queries.catalog import Rule, load_rules

MARK_LABELS = {"confirmed": "Confirmed", "false_alarm": "False alarm", "fixed": "Fixed"}
REVIEW_LABELS = {"none": "Not reviewed", **MARK_LABELS}

OUTCOME_LABELS = {
    "error": "Failed",
    "degraded": "Partial",
    "unverified": "Unverified",
    "ok": "OK",
    "not_run": "Not run",
}

STRATEGY_LABELS = {
    "exceptions": "Exceptions",
    "http_status": "HTTP status too",
    "empty_result": "Empty results too",
    "tracemelon": "tracemelon alone",
    "contract": "Contracts in place",
}

FAILURE_KIND_LABELS = {
    "timeout": "Timeout",
    "exception": "Exception",
    "http_error": "HTTP error",
    "body_error": "Error in the result",
    "empty_result": "Failed, and came back empty",
    "partial_result": "Partial result",
}

BUDGET_LABELS = {"steps": "Steps", "seconds": "Time", "tokens_per_turn": "Tokens per turn", "cost_usd": "Cost"}

_FROM_TRACES = ("template", "version", "user", "instrumentation", "answers_from")
_TITLES = {
    "template": "Message",
    "rule": "Finding",
    "family": "Findings about",
    "answers_from": "Wrong answer after",
    "unchecked": "Not checked for",
    "outcome": "Has a call",
    "calls": "Has a call",
    "stop_reason": "Ended",
    "decision": "Approval",
}


def rule_named(name: str) -> Rule:
    return next(rule for rule in load_rules() if rule.name == name)


def drill_down_label(name: str, value: str) -> str:
    rules = {rule.name: rule.title for rule in load_rules()}
    labels = {
        "rule": rules,
        "unchecked": rules,
        "lacks": {key: lack.title for key, lack in advice().lacks.items()},
        "spans": {"green": "All green", "red": "Some red"},
        "review": REVIEW_LABELS,
        "failure_kind": FAILURE_KIND_LABELS,
        "outcome": OUTCOME_LABELS,
        "calls": {"failed": "Failed or partial", "hidden": "Failed behind a green span"},
        "budget": BUDGET_LABELS,
    }
    shown = value if name in _FROM_TRACES else labels.get(name, {}).get(value, words(value))
    return f"{_TITLES.get(name, words(name))}: {shortened(shown, 100)}"
