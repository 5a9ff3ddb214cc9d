"""Chat messages in every dialect, as one shape.

The dialects are those of the GenAI conventions, OpenAI (chat and responses), Anthropic, Bedrock, Gemini, LangChain,
OpenInference and the Vercel AI SDK. They differ in names more than in structure, so one reader takes them all.
"""

from collections.abc import Iterator
from typing import Any

import msgspec

from tracemelon.queries.normal_form.fields import FlattenedMessages, Leaves
from tracemelon.queries.normal_form.names import OBJECT_REPR, PART_KINDS, SPEAKERS, TEXT_KEYS, UNRECORDED
from tracemelon.queries.normal_form.values import as_text, as_word, decoded, recorded
from tracemelon.queries.span import Attributes

_DEEPEST_WRAPPING = 6
# Keys under which a request, a response or a graph's state keeps its messages.
_MESSAGE_LISTS = (
    "messages",
    "contents",
    "choices",
    "generations",
    "candidates",
    "output",
    "outputs",
    "input",
    "inputs",
    "input_args",
)
_CALL_KEYS = ("toolUse", "function_call", "functionCall", "tool_call")
_RESULT_KEYS = ("toolResult", "function_response", "functionResponse", "tool_call_result")

_split_list = msgspec.json.Decoder(list[msgspec.Raw]).decode
_decode = msgspec.json.Decoder().decode


class CallPart(msgspec.Struct, gc=False):
    """A request for a tool call, or its result."""

    call_id: str | None
    tool: str | None
    value: Any


class ApprovalPart(msgspec.Struct, gc=False):
    approval_id: str | None
    call_id: str | None
    approved: Any  # None in a request


class Message(msgspec.Struct, gc=False):
    speaker: str
    text: str | None = None  # None when it was withheld
    finish_reason: Any = None
    calls: tuple[CallPart, ...] = ()
    results: tuple[CallPart, ...] = ()
    approvals: tuple[ApprovalPart, ...] = ()


def newest_first(value: Any, speaker: str) -> Iterator[Message]:
    """Reads lazily: every model call repeats the whole history, and most callers need only its end."""
    if type(value) is FlattenedMessages:
        for leaves in reversed(value.messages):
            yield read_message(_unflatten(leaves, value.attributes), speaker)
        return
    for item in reversed(_message_list(value)):
        try:
            yield read_message(_decode(item) if type(item) is msgspec.Raw else item, speaker)
        except (msgspec.DecodeError, RecursionError):
            yield Message(speaker)


def _message_list(value: Any) -> list[Any]:
    if type(value) is str and value.startswith("[{"):
        try:
            return _split_list(value)
        except (msgspec.DecodeError, RecursionError):
            return [None]  # cut short by an attribute limit: something was said, and we cannot tell what
    value = decoded(value)
    for _ in range(_DEEPEST_WRAPPING):
        if type(value) is list and len(value) == 1 and type(value[0]) is list:
            value = value[0]
        elif type(value) is dict and "role" not in value and (key := _first_key(value, _MESSAGE_LISTS)):
            value = value[key]
    return value if type(value) is list else [value]


def _first_key(node: dict[str, Any], keys: tuple[str, ...]) -> str | None:
    for key in keys:
        if node.get(key) is not None:
            return key
    return None


def _first(node: dict[str, Any], *keys: str) -> Any:
    for key in keys:
        if (value := node.get(key)) is not None:
            return value
    return None


def _unflatten(leaves: Leaves, attributes: Attributes) -> Any:
    tree: dict[str, Any] = {}
    for path, key in leaves:
        node = tree
        for step in path[:-1]:
            if type(child := node.get(step)) is not dict:
                child = node[step] = {}
            node = child
        node[path[-1]] = attributes[key]
    return tree


def _items(value: Any) -> list[Any]:
    """A list, also where flattening has turned it into {"0": ..., "1": ...}."""
    if type(value) is list:
        return value
    if type(value) is dict and "0" in value:
        return [value[key] for key in sorted(value, key=lambda key: (len(key), key))]
    return [] if value is None else [value]


def read_message(raw: Any, speaker: str) -> Message:
    if type(raw) is not dict:
        text = as_text(recorded(raw))
        return Message(speaker, None if text and OBJECT_REPR.match(text) else text)
    if type(parts := raw.get("parts")) is not list or type(role := raw.get("role")) is not str:
        return _read_message_with_content(raw, speaker)
    message = Message(SPEAKERS.get(role) or SPEAKERS.get(role.lower(), speaker), "", raw.get("finish_reason"))
    for part in parts:
        _read_part(part, message)
    if message.speaker == "tool" and message.text and not message.results:
        message.results = (CallPart(_label(raw.get("tool_call_id")), _label(raw.get("name")), message.text),)
    return message


def _read_message_with_content(wrapped: dict[str, Any], speaker: str) -> Message:
    raw = _unwrap(wrapped)
    label = raw.get("role") or raw.get("type")
    message = Message(SPEAKERS.get(as_word(label), speaker), "", wrapped.get("finish_reason"))
    key = _first_key(raw, ("parts", "contents", "content"))
    content = raw[key] if key else None
    if key is None and "role" not in raw:
        _read_part(raw, message)  # a bare part, as the Responses API and Bedrock's events list them
    elif message.speaker == "tool" and not _holds_results(content):
        if key == "contents" and (text := read_message({key: content}, "assistant").text) != "":
            content = text  # of flattened parts; a picture has none, and is data all the same
        value = raw if raw.get("status") == "error" else recorded(content)
        message.results = (CallPart(_label(raw.get("tool_call_id") or raw.get("id")), _label(raw.get("name")), value),)
    else:
        for part in _items(content):
            _read_part(part, message)
    if "tool_calls" in raw:
        known = {call.call_id for call in message.calls}
        calls = (_call(part) for part in _items(raw["tool_calls"]) if type(part) is dict)
        message.calls += tuple(call for call in calls if call.call_id not in known)
    return message


def _unwrap(raw: dict[str, Any]) -> dict[str, Any]:
    for key in ("message", "kwargs", "data", "content"):
        inner = raw.get(key)
        if type(inner) is dict and "role" not in raw and (key != "content" or "parts" in inner):
            raw = inner
    return raw


def _holds_results(content: Any) -> bool:
    return type(content) is list and any(
        type(part) is dict
        and (PART_KINDS.get(str(part.get("type"))) in ("result", "approval") or _first_key(part, _RESULT_KEYS))
        for part in content
    )


def _read_part(part: Any, message: Message) -> None:
    if type(part) is not dict:
        _add_text(part, message)
        return
    if type(label := part.get("type")) is not str:
        _read_untyped_part(part, message)
        return
    kind = PART_KINDS.get(label)
    if kind == "call":
        message.calls += (_call(part),)
    elif kind == "result":
        value = part["response"] if "response" in part else _first(part, "result", "output", "content", "error")
        message.results += (_result(part, part if part.get("is_error") else value),)
    elif kind == "text":
        _add_text(_first(part, "content", "text", "refusal"), message)
    elif kind == "approval":
        ids = _first(part, "approval_id", "approvalId"), _first(part, "tool_call_id", "toolCallId")
        message.approvals += (ApprovalPart(_label(ids[0]), _label(ids[1]), part.get("approved")),)


def _read_untyped_part(part: dict[str, Any], message: Message) -> None:
    if "toolName" in part or _first_key(part, _CALL_KEYS):
        message.calls += (_call(part),)
    elif (key := _first_key(part, _RESULT_KEYS)) and type(inner := part[key]) is dict:
        named = origin if type(origin := inner.get("origin")) is dict else inner
        message.results += (_result(named, inner.get("response", inner.get("result", part))),)
    elif type(inner := part.get("message_content")) is dict:
        _read_part(inner, message)
    elif not part.get("thought") and "reasoningContent" not in part:
        _add_text(_first(part, *TEXT_KEYS.get(message.speaker, ("text", "content"))), message)


def _add_text(text: Any, message: Message) -> None:
    text = recorded(text)
    if text is None:
        message.text = message.text or None
    elif text != "":
        message.text = f"{message.text}\n{as_text(text)}" if message.text else as_text(text)


def _call(part: dict[str, Any]) -> CallPart:
    named = part
    if "name" not in part:
        if (key := _first_key(part, _CALL_KEYS)) and type(part[key]) is dict:
            named = part = part[key]
        if type(part.get("function")) is dict:
            named = part["function"]
    arguments = named["arguments"] if "arguments" in named else _first(named, "args", "input")
    return CallPart(_call_id(part), _tool(named), recorded(arguments))


def _result(part: dict[str, Any], value: Any) -> CallPart:
    return CallPart(_call_id(part), _tool(part), recorded(value))


def _tool(part: dict[str, Any]) -> str | None:
    return _label(part.get("name") or part.get("toolName") or part.get("tool_name"))


def _call_id(part: dict[str, Any]) -> str | None:
    get = part.get
    return _label(get("call_id") or get("id") or get("toolCallId") or get("toolUseId") or get("tool_use_id"))


def _label(value: Any) -> str | None:
    """An id or a name."""
    if type(value) is str:
        return value if value and value not in UNRECORDED else None
    return None if value is None else as_text(value)
