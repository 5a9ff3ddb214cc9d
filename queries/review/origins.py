"""Where the numbers in an answer came from, in words."""

from tracemelon.queries.review.fragments import source_passage
from tracemelon.queries.review.model import Number, Place
from tracemelon.queries.review.sentences import Name, Part, Pointer, Quote, excerpt

SOURCE_LABELS = {
    "tool_result": "tool result",
    "computed": "computed",
    "question": "question",
    "system_prompt": "system prompt",
    "earlier_result": "earlier result",
    "arguments": "call arguments",
    "earlier_turn": "earlier turn",
    "nowhere": "nowhere",
    "unknown": "source unknown",
}
UNFOUNDED = ("earlier_turn", "nowhere")


def origin(number: Number, quoting: bool = True) -> list[Part]:
    """`quoting` ends the sentence with an excerpt of the source."""
    place = Place(number.source_trace_id, number.source_span_id)
    tool = Name(number.source_tool, place) if number.source_tool else Pointer("a tool", place)
    turn = Pointer(f"turn {number.source_turn}", place)
    passage = source_passage(number)
    shown = excerpt(number.source_text or "", 160, around=len(passage.before) if passage.fragment else 0)
    held: list[Part] = [": ", Name(shown) if number.source_tool else Quote(shown)] if shown and quoting else ["."]
    said: list[Part]
    match number.source:
        case "tool_result":
            said = [" comes from the result of " if passage.fragment else " follows from the result of ", tool, *held]
        case "computed":
            said = [" was computed from ", Name(shown)]
        case "question":
            said = [" is in ", Pointer("the question", place), *held]
        case "system_prompt":
            said = [" is in ", Pointer("the system prompt", place), *held]
        case "earlier_result":
            said = [" comes from what ", tool, " returned in ", turn, *held]
        case "arguments":
            said = [" is only in the model's own arguments to ", tool, *held]
        case "earlier_turn" if number.source_trace_id == number.trace_id:
            said = [" is in no result of this turn, only in ", Pointer("an earlier message", place), *held]
        case "earlier_turn":
            said = [" is in no result of this turn. It was carried over from ", turn, *held]
        case "nowhere":
            said = [" is in nothing that the model saw: no result, question or prompt holds it or adds up to it."]
        case _:
            said = [" cannot be traced, because not all that the model saw was recorded."]
    return [Name(number.text), *said]
