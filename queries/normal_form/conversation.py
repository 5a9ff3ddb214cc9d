"""What a span adds to its conversation: the question, the results handed to the model, and the reply."""

from collections import Counter
from collections.abc import Iterator

from msgspec.structs import replace

from tracemelon.queries.normal_form.calls import ResultReader, delivered_answer, with_arguments
from tracemelon.queries.normal_form.decisions import decisions_in_messages
from tracemelon.queries.normal_form.fields import Fields
from tracemelon.queries.normal_form.messages import CallPart, Message, newest_first, read_message
from tracemelon.queries.normal_form.model import Mention, NormalSpan
from tracemelon.queries.normal_form.names import ANSWER_TOOLS, LIMIT_NOTICES, WRAPPED_QUESTION
from tracemelon.queries.normal_form.values import as_text, decoded
from tracemelon.queries.prose import approval_claim
from tracemelon.queries.span import Attributes, Event, Span

LONGEST_MESSAGE = 20_000


def history_of(name: str, attributes: Attributes, events: list[Event], fields: Fields) -> Iterator[Message]:
    """The messages that went into a span, newest first, wherever its producer put them."""
    if "input_messages" in fields:
        return newest_first(fields["input_messages"], "user")
    if "input" in fields:
        return newest_first(fields["input"], "user")
    # The older conventions record each message as an event or a log record, such as gen_ai.user.message.
    return (
        _message_of_event(event)
        for event in reversed([Event(name, None, attributes), *events])
        if event.name.startswith("gen_ai.") and event.name.endswith(".message")
    )


def _message_of_event(event: Event) -> Message:
    body = decoded(event.attributes.get("gen_ai.event.content") or event.attributes.get("log.body"))
    message = body if type(body) is dict else event.attributes
    content = decoded(message.get("content"))
    if type(content) is dict and "parts" in content:
        return read_message(content, "user")
    return read_message({"role": event.name.split(".")[1]} | message | {"content": content}, "user")


def output_of(fields: Fields) -> Message | None:
    """Everything that came out of a model call, as one message."""
    if "output_text" in fields or "output_calls" in fields:
        message = read_message({"role": "assistant", "content": decoded(fields.get("output_calls"))}, "assistant")
        message.text = as_text(fields.get("output_text")) or ""
        return message
    value = fields.get("output_messages", fields.get("output"))
    if value is None:
        return None
    messages = newest_first(value, "assistant")
    output = next(messages, None) or Message("assistant", "")
    for message in messages:
        output.text = "\n".join(filter(None, (message.text, output.text))) or output.text
        output.calls = message.calls + output.calls
        output.results = message.results + output.results
    return output


def read_input(row: NormalSpan, span: Span, fields: Fields, results: ResultReader) -> list[Mention]:
    """Reads the messages since the model last spoke: a question, results, or decisions."""
    seen: list[Message] = []
    handed: tuple[CallPart, ...] = ()
    asked: tuple[CallPart, ...] = ()
    has_approvals = False
    for message in history_of(span.name, span.attributes, span.events, fields):
        seen.append(message)
        handed = message.results + handed
        has_approvals = has_approvals or bool(message.approvals)
        if message.text or message.results or message.calls:
            row.has_input = True
        if message.speaker == "assistant":
            asked = message.calls
            break
        if message.text and message.speaker == "user" and row.question is None:
            _read_question(row, message.text)

    mentions = decisions_in_messages(seen) if has_approvals else []
    for place, part in enumerate(handed if row.role != "agent" else ()):
        request = _request_of(part, place, asked) or part
        mention = Mention("result", part.call_id or request.call_id, part.tool or request.tool)
        is_named = mention.tool or mention.call_id
        if mention.tool in ANSWER_TOOLS or not (is_named or part is handed[-1]):
            continue
        result = mention.result = results.read_handed(part.value, row.trace_id, mention)
        failed = result is not None and result.state == "error"
        if result and failed and result.text.startswith(LIMIT_NOTICES):
            mention.result = replace(result, state="cut_off")
            _read_limit_notice(row, result.text)
        if is_named or failed:  # a nameless error may be all that is left of a call that was refused
            mentions.append(mention)
    if len(handed) < len(asked) and (row.role == "model" or (row.role == "message" and asked[0].call_id)):
        answered = {mention.call_id for mention in mentions if mention.kind == "result"}
        dropped = (call for call in asked if call.call_id not in answered and call.tool not in ANSWER_TOOLS)
        mentions += [Mention("no_result", call.call_id, call.tool) for call in dropped]
    return mentions


def _read_question(row: NormalSpan, text: str) -> None:
    question = text[:LONGEST_MESSAGE]
    if question.startswith(LIMIT_NOTICES):
        _read_limit_notice(row, question)
        return
    wrapped = WRAPPED_QUESTION.match(question)
    row.question = wrapped[wrapped.lastindex or 0] if wrapped else question
    row.approval_claim = approval_claim(text)


def _read_limit_notice(row: NormalSpan, notice: str) -> None:
    if row.role == "model":  # a message's own log record comes again in every later turn
        row.stop, row.stop_text = "steps", notice


def _request_of(result: CallPart, place: int, asked: tuple[CallPart, ...]) -> CallPart | None:
    if (
        place < len(asked)
        and result.call_id in (None, asked[place].call_id)
        and result.tool in (None, asked[place].tool)
    ):
        return asked[place]
    return next((call for call in asked if result.call_id and call.call_id == result.call_id), None)


def read_output(row: NormalSpan, output: Message, results: ResultReader) -> list[Mention]:
    """Reads what the model said, and the calls that it asked for."""
    mentions, reply = [], output.text
    for call in output.calls:
        if call.tool in ANSWER_TOOLS:
            reply, output.finish_reason = delivered_answer(call.value), "delivered"
        else:
            mentions.append(with_arguments(Mention("request", call.call_id, call.tool), call.value))
    if len(mentions) > 1:
        uses = Counter(mention.call_id for mention in mentions)
        for mention in mentions:
            mention.shares_its_id = uses[mention.call_id] > 1 or None
    row.asks_for_tools = bool(mentions and not output.results) or None
    row.reply = reply and _without_scaffolding(reply.strip())[:LONGEST_MESSAGE]
    if reply and row.asks_for_tools:
        row.approval_claim = row.approval_claim or approval_claim(reply)
    for part in output.results:  # of tools that the provider ran
        result = None if part.value is None else results.read(part.value, part.tool)
        mentions.append(Mention("result", part.call_id, part.tool, at_ns=row.end_ns, result=result))
    return mentions


def _without_scaffolding(reply: str) -> str:
    """An agent that calls tools by writing text wraps its answer in reasoning, or leaves it to its code's output."""
    if not reply.startswith("Thought:"):
        return reply
    _, marker, answer = reply.rpartition("Final Answer:")
    return answer.lstrip() if marker else "" if "final_answer(" in reply else reply
