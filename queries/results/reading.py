"""What reading a tool's result tells."""

from typing import Any, Literal

import msgspec

State = Literal[
    "data",  # it returned something, and nothing in it reports a failure
    "empty",  # it carries no data: [], {"items": []}, "No results found", null, ""
    "partial",  # data, marked as incomplete
    "error",  # it reports that the call failed
    "paused",  # no result: the harness says that the call waits for approval
    "rejected",  # no result: the harness says that a person or a policy refused the call
]

# Recovery and the retry rules turn on these.
Cause = Literal[
    "schema_invalid",
    "not_found",
    "nonzero_exit",
    "permission_denied",
    "budget_exceeded",
    "approval_rejected",
    "rate_limit",
    "timeout",
    "service_unavailable",
]


class Reading(msgspec.Struct, frozen=True, gc=False):
    state: State
    value: Any  # the result without its envelopes: JSON's types
    text: str  # the same, as text or compact JSON
    # for every state but "data": the deciding fragment, quoted from `text` where it is there
    evidence: str | None = None
    error_code: str | None = None  # the result's own code: "QUOTA", "403", "ValueError"
    cause: Cause | None = None
    has_data: bool = False  # an error body carries none; a batch with one failed item does
    vouched: bool = False  # an exit code of 0 or an HTTP 204 stands behind it
