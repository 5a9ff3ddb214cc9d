"""Approval decisions, from attributes, events, log records and message parts."""

from typing import Any

from tracemelon.queries.normal_form.calls import with_arguments
from tracemelon.queries.normal_form.fields import Fields
from tracemelon.queries.normal_form.messages import Message
from tracemelon.queries.normal_form.model import Decision, Mention
from tracemelon.queries.normal_form.names import APPROVER_TYPES, DECISIONS, SCOPES
from tracemelon.queries.normal_form.values import as_number, as_text, as_word


def _bare(value: Any) -> str:
    return as_word(value).replace("_", "")


def decision_in(fields: Fields, asked_ns: int | None, decided_ns: int | None) -> Mention | None:
    word, source = _bare(fields.get("decision", fields.get("bare_decision"))), _bare(fields.get("approver_type"))
    if word not in DECISIONS:
        return None
    approver_type = APPROVER_TYPES.get(source) or APPROVER_TYPES.get(word)
    decision = Decision(
        DECISIONS[word],
        asked_ns=asked_ns,
        approver=as_text(fields.get("approver")),
        approver_type=approver_type,
        reason=as_text(fields.get("decision_reason")),
        scope=SCOPES.get(_bare(fields.get("decision_scope"))) or SCOPES.get(word) or SCOPES.get(source),
        valid_seconds=as_number(fields.get("valid_seconds")),
    )
    call_id, tool = as_text(fields.get("call_id")), as_text(fields.get("tool"))
    mention = Mention("decision", call_id, tool, at_ns=decided_ns, decision=decision)
    return with_arguments(mention, fields.get("arguments"))


def decisions_in_messages(messages: list[Message]) -> list[Mention]:
    """A response names its request, and only the request names the call."""
    parts = [part for message in reversed(messages) for part in message.approvals]
    calls = {part.approval_id: part.call_id for part in parts if part.call_id}
    return [
        Mention("decision", calls[part.approval_id], decision=Decision(DECISIONS.get(_bare(part.approved), "pending")))
        for part in parts
        if part.approval_id in calls
    ]
