"""What sourcing is given, and what it finds."""

from typing import Literal

import msgspec

# From the most trustworthy to the least. "nowhere" needs everything that the model saw; otherwise it is "unknown".
Source = Literal[
    "tool_result",
    "question",
    "system_prompt",
    "earlier_result",
    "computed",
    "arguments",
    "earlier_turn",
    "nowhere",
    "unknown",
]


class Call(msgspec.Struct, gc=False):
    """An attempt that ran, as `tool_calls` holds it."""

    span_id: str
    tool: str
    outcome: str
    left_a_gap: bool
    arguments: str | None
    result: str | None
    result_characters: int | None

    @property
    def is_known_in_full(self) -> bool:
        return self.outcome == "error" if self.result is None else len(self.result) == self.result_characters


class Turn(msgspec.Struct, gc=False):
    trace_id: str
    question: str | None
    question_span_id: str | None
    answer: str | None
    answer_span_id: str | None
    calls: list[Call]


class Passage(msgspec.Struct, gc=False):
    """A text that a number may have come from."""

    source: Source
    text: str
    trace_id: str
    span_id: str | None
    tool: str | None = None
    is_data: bool = False  # a result or arguments, not prose


class SourcedNumber(msgspec.Struct, gc=False):
    text: str
    position: int  # in the answer, from 0
    value: float
    is_assertion: bool
    source: Source
    source_text: str | None = None  # the text that holds it, or the arithmetic
    source_trace_id: str | None = None
    source_span_id: str | None = None
    source_tool: str | None = None
