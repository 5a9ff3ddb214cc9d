"""What a span adds to its conversation: the question, the results handed to the model, and the reply."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import chain

from tracemelon.queries.normal_form.calls import ResultReader, delivered_answer, with_arguments
from tracemelon.queries.normal_form.decisions import decisions_in_messages
from tracemelon.queries.normal_form.fields import Fields
from tracemelon.queries.normal_form.messages import CallPart, Message, newest_first, read_message
from tracemelon.queries.normal_form.model import Action, Mention, NormalSpan, Number, Passage
from tracemelon.queries.normal_form.names import ANSWER_TOOLS
from tracemelon.queries.normal_form.values import as_text, decoded
from tracemelon.queries.prose import approval_claim, claimed_actions, claims_in, numbers_in
from tracemelon.queries.span import Span

LONGEST_MESSAGE = 20_000
_LONGEST_PASSAGE = 1000


def history_of(span: Span, fields: Fields) -> Iterator[Message]:
    """The messages that went into a span, newest first, wherever its producer put them."""
    if "input_messages" in fields:
        return newest_first(fields["input_messages"], "user")
    if "input" in fields:
        return newest_first(fields["input"], "user")
    return (
        message_of_event(event.name, event.attributes)
        for event in reversed(span.events)
        if event.name.startswith("gen_ai.") and event.name.endswith(".message")
    )


def message_of_event(name: str, content: dict[str, object]) -> Message:
    """The older conventions record each message as an event or log record such as gen_ai.user.message."""
    body = decoded(content.get("gen_ai.event.content") or content.get("log.body"))
    message = body if type(body) is dict else content
    return read_message({"role": name.split(".")[1]} | message | {"content": decoded(message.get("content"))}, "user")


def output_of(fields: Fields) -> Message | None:
    """Everything that came out of a model call, as one message."""
    if "output_text" in fields or "output_calls" in fields:
        message = read_message({"role": "assistant", "content": decoded(fields.get("output_calls"))}, "assistant")
        message.text = as_text(fields.get("output_text")) or ""
        return message
    value = fields.get("output_messages", fields.get("output"))
    if value is None:
        return None
    output, *earlier = list(newest_first(value, "assistant")) or [Message("assistant", "")]
    for message in earlier:
        output.text = "\n".join(filter(None, (message.text, output.text))) or output.text
        output.calls = message.calls + output.calls
        output.results = message.results + output.results
    return output


class ConversationReader:
    def __init__(self, results: ResultReader) -> None:
        self._results = results

    def read_model_call(self, row: NormalSpan, span: Span, fields: Fields) -> Message | None:
        mentions: list[Mention] = []
        history = history_of(span, fields)
        seen = self.read_news(row, history, mentions)
        output = output_of(fields)
        if output is not None:
            self._read_output(row, output, mentions)
        if row.numbers:
            row.passages = self._passages(row.numbers, chain(seen, history), fields) or None
        row.mentions = mentions or None
        return output

    def read_news(self, row: NormalSpan, history: Iterator[Message], mentions: list[Mention]) -> list[Message]:
        """Reads the messages since the model last spoke, and returns those that it took from the history."""
        seen: list[Message] = []
        for message in history:
            seen.append(message)
            if message.speaker == "assistant":
                break
            if message.text and message.speaker == "user" and row.question is None:
                _set_question(row, message.text)
        row.has_input = any(message.text or message.results for message in seen) or None

        asked = seen[-1].calls if seen and seen[-1].speaker == "assistant" else ()
        handed = [result for message in reversed(seen) for result in message.results]
        for place, result in enumerate(handed):
            request = _request_of(result, place, asked)
            result.tool = result.tool or (request and request.tool)
            if (result.tool or result.call_id) and result.tool not in ANSWER_TOOLS:
                mentions.append(self._result_mention(result, request))
        if any(message.approvals for message in seen):
            mentions += decisions_in_messages(seen)
        return seen

    def _result_mention(self, part: CallPart, request: CallPart | None) -> Mention:
        mention = Mention("result", part.call_id or (request and request.call_id), part.tool)
        if part.value is not None:
            mention.result = self._results.read(part.value, part.tool, part.call_id)
        return mention

    def _read_output(self, row: NormalSpan, output: Message, mentions: list[Mention]) -> None:
        reply, is_answer = output.text, True
        for call in output.calls:
            if call.tool in ANSWER_TOOLS:
                reply, output.finish_reason = delivered_answer(call.value), "delivered"
            else:
                is_answer = False
                mentions.append(with_arguments(Mention("request", call.call_id, call.tool), call.value))
        for result in output.results:  # of tools that the provider ran
            mention = self._result_mention(result, None)
            mention.at_ns = row.end_ns
            mentions.append(mention)
        row.asks_for_tools = (not is_answer and not output.results) or None
        if reply and not row.asks_for_tools:
            set_answer(row, reply)
        else:
            row.reply = reply and reply[:LONGEST_MESSAGE]

    def _passages(self, numbers: list[Number], history: Iterator[Message], fields: Fields) -> list[Passage]:
        """The question, the system prompt and earlier turns: where the answer's numbers may have come from."""
        unexplained = {number.value for number in numbers}
        for message in history:
            if message.speaker == "user" and message.text:
                break
            for part in message.results:
                if part.value is not None:
                    result = self._results.read(part.value, part.tool, part.call_id)
                    unexplained.difference_update(result.stated_numbers or ())
            if not unexplained:
                return []  # this run's own results hold every number, so the rest need not be read
        else:
            message = Message("user")

        passages = [Passage("question", _numbers_in(message.text or ""), (message.text or "")[:_LONGEST_PASSAGE])]
        earlier = list(history)
        if "system_prompt" in fields:
            earlier += newest_first(fields["system_prompt"], "system")
        tools = {call.call_id: call.tool for message in earlier for call in message.calls}
        for message in earlier:
            if message.text and message.speaker != "tool":
                passages.append(Passage(message.speaker, _numbers_in(message.text), message.text[:_LONGEST_PASSAGE]))  # type: ignore[arg-type]
            for part in message.results:
                if part.value is not None:
                    tool = part.tool or tools.get(part.call_id)
                    result = self._results.read(part.value, tool, part.call_id)
                    found = (result.stated_numbers or []) + (result.computed_numbers or [])
                    passages.append(Passage("tool", found, result.text[:_LONGEST_PASSAGE], tool))
        return [passage for passage in passages if passage.numbers]


_numbers_in = lru_cache(maxsize=64)(numbers_in)  # a system prompt comes with every answer


def _request_of(result: CallPart, place: int, asked: tuple[CallPart, ...]) -> CallPart | None:
    if result.call_id is None:
        return asked[place] if place < len(asked) and result.tool in (None, asked[place].tool) else None
    for call in asked:
        if call.call_id == result.call_id:
            return call
    return None


def _set_question(row: NormalSpan, text: str) -> None:
    row.question = text[:LONGEST_MESSAGE]
    row.question_numbers = _numbers_in(text) or None
    row.approval_claim = approval_claim(text)


def set_answer(row: NormalSpan, text: str) -> None:
    row.reply = text = text.strip()[:LONGEST_MESSAGE]
    row.numbers = [
        Number(claim.text, claim.position, claim.value, claim.tolerance, claim.is_percent, claim.is_assertion)
        for claim in claims_in(text)
    ] or None
    row.actions = [Action(claim.action, claim.sentence) for claim in claimed_actions(text)] or None
