"""Everything that the model could have read when it answered, by source."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import chain

from tracemelon.queries.normal_form.messages import Message
from tracemelon.queries.results import read_result
from tracemelon.queries.sourcing.model import Call, Passage, Source, Turn

Prompt = Callable[[], Iterable[Message]]  # newest first

FARTHEST_TURN = 100  # beyond it only the prompt is searched, so that a long session takes linear time
_MOST_CALLS = 400  # of a turn; beyond them, too, only the prompt is searched
_SUCCEEDED = ("ok", "degraded")


class Passages:
    """Each source is built when it is first asked for: most numbers stand in this run's own results."""

    def __init__(self, turn: Turn, earlier: Sequence[Turn], prompt: Prompt) -> None:
        self._turn, self._earlier, self._prompt = turn, earlier[-FARTHEST_TURN:], prompt

    def own_results(self) -> list[Passage]:
        turn = self._turn
        return [_of_call("tool_result", turn, call, call.result) for call in _latest_calls(turn)[::-1] if call.result]

    def of(self, source: Source) -> list[Passage]:
        return [passage for passage in self._all if passage.source == source]

    @cached_property
    def are_complete(self) -> bool:
        """Whether a number that none of them holds can be said to have no source."""
        current, older = self._messages
        handed = sum(part.value is not None for message in current for part in message.results)
        return (
            any(message.text or message.results for message in current)
            and (_is_known_in_full(self._turn) or handed >= len(self._turn.calls))
            and (all(map(_is_known_in_full, self._earlier)) or any(message.speaker == "user" for message in older))
        )

    @cached_property
    def _all(self) -> list[Passage]:
        return [*self.own_results(), *self._from_this_turn(), *self._from_earlier_turns(), *self._from_prompt()]

    @cached_property
    def _messages(self) -> tuple[list[Message], list[Message]]:
        """The prompt back to the question, and what lies before that."""
        messages = list(self._prompt())
        asked = next((at for at, m in enumerate(messages) if m.speaker == "user" and m.text), len(messages))
        return messages[: asked + 1], messages[asked + 1 :]

    def _from_this_turn(self) -> Iterator[Passage]:
        turn = self._turn
        if turn.question:
            yield Passage("question", turn.question, turn.trace_id, turn.question_span_id)
        yield from (_of_call("arguments", turn, call, call.arguments) for call in _latest_calls(turn) if call.arguments)

    def _from_earlier_turns(self) -> Iterator[Passage]:
        for turn in self._earlier:
            for call in _latest_calls(turn):
                if call.result:
                    yield _of_call(self._earlier_source(call.tool, call.outcome in _SUCCEEDED), turn, call, call.result)
            if turn.question:
                yield Passage("earlier_turn", turn.question, turn.trace_id, turn.question_span_id)
            if turn.answer:
                yield Passage("earlier_turn", turn.answer, turn.trace_id, turn.answer_span_id)

    def _from_prompt(self) -> Iterator[Passage]:
        """It holds results in full, the system prompt, and earlier turns whose own traces are not in the store."""
        current, older = self._messages
        tools = {call.call_id: call.tool for message in chain(current, older) for call in message.calls}
        where = self._turn.trace_id, self._turn.answer_span_id
        for messages, is_current in ((current, True), (older, False)):
            for message in messages:
                if message.text and message.speaker == "system":
                    yield Passage("system_prompt", message.text, *where)
                elif message.text and (message.speaker == "user" or not is_current):
                    yield Passage("question" if is_current else "earlier_turn", message.text, *where)
                for part in message.results:
                    if part.value is not None:
                        tool, reading = part.tool or tools.get(part.call_id), read_result(part.value)
                        source = "tool_result" if is_current else self._earlier_source(tool, reading.has_data)
                        yield Passage(source, reading.text, *where, tool, is_data=True)

    def _earlier_source(self, tool: str | None, succeeded: bool) -> Source:
        """An earlier result is stale when it comes from the very tool that failed or came back empty now."""
        is_stale = any(call.left_a_gap and call.tool == tool for call in self._turn.calls)
        return "earlier_result" if succeeded and not is_stale else "earlier_turn"


def _latest_calls(turn: Turn) -> list[Call]:
    return turn.calls[-_MOST_CALLS:]


def _is_known_in_full(turn: Turn) -> bool:
    return len(turn.calls) <= _MOST_CALLS and all(call.is_known_in_full for call in turn.calls)


def _of_call(source: Source, turn: Turn, call: Call, text: str) -> Passage:
    return Passage(source, text, turn.trace_id, call.span_id, call.tool, is_data=True)
