"""Reads one result."""

import re
from contextlib import suppress
from typing import Any

import msgspec

from tracemelon.queries.policy.model import ToolPolicy
from tracemelon.queries.results.causes import cause_of
from tracemelon.queries.results.reading import Reading, State

_NO_POLICY = ToolPolicy()
_STATES: dict[State, str] = {
    "paused": "requires confirmation",
    "rejected": r'call is rejected|rejected the tool call|call was denied|CONFIRMATION_FAILED|^\{"denied":true',
    "error": r'^\{.{0,40}"(errors?(_type)?":["{\[]|(ok|success)":false|status":"error)'
    r"|^[^{\[]{0,60}(error|failed|unable|sorry|denied|refused|오류)",
    "partial": r'partial":true|"complete":false|"failed":[1-9]',
    "empty": r'^(|null|\[\]|\{\}|\{"\w+":\[\]\})$',
}


def read_result(result: Any, tool: ToolPolicy = _NO_POLICY) -> Reading:
    value, flagged = _unwrap(result)
    text = value if isinstance(value, str) else msgspec.json.encode(value).decode()
    for state, pattern in _STATES.items():
        if re.search(pattern, text[:2000], re.I) or (flagged and state == "error"):
            cause = cause_of(text) if state == "error" else None
            return Reading(state, value, text, text[:200], cause=cause, has_data=state == "partial")
    return Reading("data", value, text, has_data=True)


def _unwrap(value: Any) -> tuple[Any, bool]:
    flagged = False
    for _ in range(12):
        match value:
            case str():
                with suppress(ValueError):
                    value = msgspec.json.decode(value)
                    continue
                break
            case {"content": inner} if "isError" in value or "tool_call_id" in value:
                flagged |= bool(value.get("isError")) or value.get("status") == "error"
            case {"type": "tool", "data": inner} | {"output": inner, "kwargs": _} | {"lc": 1, "kwargs": inner}:
                pass
            case [{"text": inner}] | {"type": "text", "text": inner}:
                pass
            case {"result": inner} if len(value) == 1:
                pass
            case _:
                break
        value = inner
    return value, flagged
