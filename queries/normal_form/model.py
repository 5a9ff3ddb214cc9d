"""The normal form's rows. None means that the trace did not record it."""

from typing import Literal

import msgspec

Role = Literal["agent", "model", "tool", "request", "message", "embedding", "other"]
Stop = Literal["paused", "interrupted", "error", "steps", "seconds", "tokens_per_turn", "cost_usd", "budget"]


class Row(msgspec.Struct, gc=False, omit_defaults=True):
    pass


class Result(Row):
    """A tool's result, read."""

    state: str  # a reading's, or cut_off: a framework's limit kept the call from running
    text: str  # cut to a length that pages can show; the span keeps all of it
    digest: int
    characters: int
    has_data: bool
    vouched: bool | None = None
    evidence: str | None = None
    error_code: str | None = None
    cause: str | None = None
    template: str | None = None
    approval_claim: str | None = None


class Decision(Row):
    decision: str  # approved, rejected, pending or paused
    asked_ns: int | None = None
    approver: str | None = None
    approver_type: str | None = None
    reason: str | None = None
    scope: str | None = None
    valid_seconds: float | None = None


class Mention(Row):
    """What one span says about one tool call. The ledger joins the mentions of a call."""

    # no_result: a prompt holds only its request
    kind: Literal["request", "execution", "result", "no_result", "decision"]
    call_id: str | None = None
    tool: str | None = None
    arguments: str | None = None  # canonical JSON, cut like a result's text
    arguments_digest: int | None = None
    shares_its_id: bool | None = None  # with another request of the same reply
    at_ns: int | None = None  # where it is not the span's start
    result: Result | None = None
    decision: Decision | None = None


class Compaction(Row):
    at_ns: int | None
    tokens_before: int | None = None
    tokens_after: int | None = None


class NormalSpan(Row):
    trace_id: str
    span_id: str
    parent_span_id: str | None
    name: str
    start_ns: int | None
    end_ns: int | None
    role: Role
    is_log: bool | None = None
    is_entry: bool | None = None  # a server's or consumer's span: a run's root even when its caller is not in the dump
    service: str | None = None
    service_version: str | None = None
    instrumentation: str | None = None
    session_key: str | None = None
    session_key_rank: int | None = None
    user_id: str | None = None
    user_roles: list[str] | None = None
    agent: str | None = None

    is_red: bool | None = None
    is_control_flow: bool | None = None  # a pause or a hand-off: no failure, whatever its colour
    raised: bool | None = None
    flagged_failed: bool | None = None
    error_type: str | None = None
    exception_type: str | None = None
    error_text: str | None = None
    error_cause: str | None = None
    error_template: str | None = None
    http_status: int | None = None
    exit_code: int | None = None
    request_target: str | None = None

    stop: Stop | None = None
    stop_text: str | None = None
    stop_is_declared: bool | None = None  # by an attribute, as opposed to an error
    limit_steps: float | None = None
    limit_is_frameworks: bool | None = None
    limit_seconds: float | None = None
    limit_tokens: float | None = None
    limit_cost_usd: float | None = None
    compactions: list[Compaction] | None = None
    runs_compacted: bool | None = None

    model: str | None = None
    provider: str | None = None
    response_id: str | None = None
    input_tokens: int | None = None  # cached tokens included
    output_tokens: int | None = None
    cache_read_tokens: int | None = None
    cache_write_tokens: int | None = None
    cost_usd: float | None = None
    finish_reason: str | None = None
    asks_for_tools: bool | None = None

    has_input: bool | None = None
    question: str | None = None  # only on the span where it is the newest message
    approval_claim: str | None = None
    reply: str | None = None  # "" when the output was recorded and holds no text
    answers_with_results: bool | None = None

    tool: str | None = None
    is_mcp_client: bool | None = None
    is_mcp: bool | None = None
    contract_status: str | None = None
    risk_class: str | None = None
    idempotent: bool | None = None
    mentions: list[Mention] | None = None
