"""Reads one result: opens its envelopes, looks for a sign of failure, and lets the policy have the last word."""

import re
from typing import Any

from tracemelon.queries.policy.model import ToolPolicy
from tracemelon.queries.results.bodies import read_body
from tracemelon.queries.results.causes import cause_of, code_of
from tracemelon.queries.results.decoding import with_text
from tracemelon.queries.results.emptiness import is_empty
from tracemelon.queries.results.envelopes import unwrap
from tracemelon.queries.results.fields import code_in, message_in
from tracemelon.queries.results.markup import read_markup
from tracemelon.queries.results.prose import exits_with_zero, read_prose
from tracemelon.queries.results.reading import Cause, Reading
from tracemelon.queries.results.sentences import read_approval
from tracemelon.queries.results.sign import Sign

_EVIDENCE_CHARS = 300
_PATTERN_CHARS = 100_000  # how far the policy's patterns search
_NO_POLICY = ToolPolicy()


def read_result(result: Any, tool: ToolPolicy = _NO_POLICY) -> Reading:
    """What a tool's result, as text or as a decoded JSON value, says about the call."""
    layer = unwrap(result)
    value, text = with_text(layer.value)
    is_text = isinstance(value, str)
    sign = (read_markup(text) or read_prose(text)) if is_text else read_body(value)
    if layer.sign:
        sign = _with_envelope(layer.sign, sign, value, text)
    if sign and sign.state == "error":
        sign = read_approval(sign.message or text, sign.evidence) or sign
    if tool.failure_patterns or tool.never_failure_patterns:
        sign = _with_policy(tool, sign, text)

    vouched = layer.vouched or (is_text and exits_with_zero(text))
    if sign is None:
        if is_empty(value):
            return Reading("empty", value, text, text[:_EVIDENCE_CHARS], vouched=vouched)
        return Reading("data", value, text, has_data=True, vouched=vouched)
    evidence = sign.evidence[:_EVIDENCE_CHARS]
    if sign.state not in ("error", "partial"):
        refusal: Cause | None = "approval_rejected" if sign.state == "rejected" else None
        return Reading(sign.state, value, text, evidence, cause=refusal, vouched=vouched)
    words = sign.message or (evidence if is_text else "")
    code = sign.code or code_of(words)
    cause = sign.cause or cause_of(f"{code} {words}" if code and words else code or words)
    return Reading(sign.state, value, text, evidence, code, cause, sign.state == "partial" and not is_empty(value))


def _with_envelope(outer: Sign, inner: Sign | None, value: Any, text: str) -> Sign:
    """The envelope decides that the call failed, and its content says how."""
    if outer.state != "error":
        return outer
    if inner and inner.state in ("paused", "rejected"):
        return inner
    if inner and inner.state == "error":
        return Sign("error", inner.evidence, inner.message, outer.code or inner.code, outer.cause or inner.cause)
    evidence = outer.evidence if is_empty(value) else text.strip()
    return Sign("error", evidence, message_in(value), outer.code or code_in(value), outer.cause)


def _with_policy(tool: ToolPolicy, sign: Sign | None, text: str) -> Sign | None:
    text = text[:_PATTERN_CHARS]
    if any(re.search(pattern, text) for pattern in tool.never_failure_patterns):
        return None if sign and sign.state in ("error", "partial") else sign
    if sign and sign.state in ("error", "paused", "rejected"):
        return sign
    for pattern in tool.failure_patterns:
        if match := re.search(pattern, text):
            return Sign("error", match[0] or text, match[0])
    return sign
