"""How a span ended: its errors, and why its run stopped."""

import re
from functools import lru_cache
from typing import cast

from tracemelon.queries.normal_form.fields import Fields
from tracemelon.queries.normal_form.model import NormalSpan, Stop
from tracemelon.queries.normal_form.names import CONTROL_FLOW, FAILED_STATUSES, NAMES
from tracemelon.queries.normal_form.values import as_count, as_number, as_text, as_word
from tracemelon.queries.results import cause_of, template_of
from tracemelon.queries.span import Span

_LONGEST_ERROR = 2000
_STOPS = [
    (cast(Stop, stop), re.compile(pattern, re.IGNORECASE | re.MULTILINE))
    for stop, patterns in NAMES["stops"].items()
    for pattern in patterns
]
ERROR_FIELDS = frozenset(
    {"error_type", "exception_type", "exception_message", "http_status", "automatic_status", "error_flag"}
)
LIMIT_FIELDS = frozenset({"limit_steps", "limit_seconds", "limit_tokens", "limit_cost_usd", "framework_limit_steps"})


def read_errors(row: NormalSpan, span: Span, fields: Fields) -> None:
    row.http_status = as_count(fields.get("http_status"))
    row.error_type = as_text(fields.get("error_type"))
    row.exception_type = as_text(fields.get("exception_type"))
    row.raised = row.exception_type is not None or "exception_message" in fields or None
    row.flagged_failed = (
        as_word(fields.get("automatic_status")) in FAILED_STATUSES or fields.get("error_flag") is True or None
    )
    refused = f"HTTP {row.http_status}" if (row.http_status or 0) >= 400 else None
    if not (row.is_red or row.raised or row.error_type or row.flagged_failed or refused):
        return

    explanation = fields.get("error_message")
    said = fields.get("exception_message") or span.status_message or (explanation if type(explanation) is str else "")
    message = (as_text(said) or "").partition("Traceback (most recent call last)")[0].strip()[:_LONGEST_ERROR]
    kind = (row.exception_type or "").rpartition(".")[2] or row.error_type
    if refused and kind in (None, str(row.http_status)):
        kind = refused
    row.error_text = ": ".join(filter(None, (kind, message))) if kind and kind not in message else message or None
    row.error_cause, row.error_template = _cause_and_template(row.error_type, refused, row.error_text)
    if kind and CONTROL_FLOW.search(kind):
        row.is_control_flow = True


@lru_cache(maxsize=4096)
def _cause_and_template(error_type: str | None, refused: str | None, text: str | None) -> tuple[str | None, str | None]:
    causes = (cause_of(sign) for sign in (error_type, refused, text) if sign)
    return next(filter(None, causes), None), text and template_of(text)


def read_exit_code(row: NormalSpan, fields: Fields) -> None:
    row.exit_code = as_count(str(fields["exit_code"]).removeprefix("-"))
    if row.exit_code:
        row.error_text = row.error_text or f"exit code {fields['exit_code']}"
        row.error_template = row.error_template or template_of(row.error_text)
        row.error_cause = "nonzero_exit"


def read_stop(row: NormalSpan, fields: Fields, *closing_words: str | None) -> None:
    """A tool's or a model's own errors speak of its backend's limits, so on their spans only a pause counts."""
    status = as_text(fields.get("agent_status"))
    reason = as_text(fields.get("stop_reason"))
    signs = [sign for sign in (reason, row.error_text, row.exception_type, *closing_words, status) if sign]
    if not signs:
        return
    stop, limit = _stop_in("\n".join(signs)[: 2 * _LONGEST_ERROR])
    if stop != "paused" and row.role in ("tool", "model", "request"):
        return
    row.stop = stop or ("error" if "error" in (as_word(status), as_word(reason)) else None)
    if row.stop:
        row.stop_text = signs[0][:_LONGEST_ERROR]
        row.stop_is_declared = bool(status or reason)
        row.limit_steps = row.limit_steps or limit
    if row.stop in ("paused", "interrupted"):
        row.is_control_flow = True


@lru_cache(maxsize=1024)
def _stop_in(text: str) -> tuple[Stop | None, float | None]:
    for stop, pattern in _STOPS:
        if match := pattern.search(text):
            return stop, as_number(match.groupdict().get("limit"))
    return None, None


def read_limits(row: NormalSpan, fields: Fields) -> None:
    row.limit_steps = as_number(fields.get("limit_steps")) or None
    row.limit_seconds = as_number(fields.get("limit_seconds")) or None
    row.limit_tokens = as_number(fields.get("limit_tokens")) or None
    row.limit_cost_usd = as_number(fields.get("limit_cost_usd")) or None
    if row.limit_steps is None and (steps := as_number(fields.get("framework_limit_steps"))):
        row.limit_steps, row.limit_is_frameworks = steps, True
