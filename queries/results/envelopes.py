"""Takes a result out of the wrappers that frameworks and transports put around it.

A wrapper's own word that the call failed is kept. Its automatic "success" only means that nothing was raised.
"""

from typing import Any

import msgspec

from tracemelon.queries.results.decoding import as_text, decode
from tracemelon.queries.results.reading import State
from tracemelon.queries.results.sign import Sign

_MAX_LAYERS = 16
_MAX_BLOCKS = 1000

_SOLE_KEYS = {"result", "output", "toolResult", "tool_result", "functionResponse", "function_response"}
_CALL_IDS = {"tool_call_id", "toolCallId", "tool_use_id", "toolUseId", "call_id"}
_PART_TYPES = ("tool", "tool_result", "tool-result", "tool_call_response", "function_call_output", "ToolMessage")
_PART_PAYLOADS = ("content", "output", "result", "response", "data")
_MCP_KEYS = {
    "content",
    "isError",
    "is_error",
    "structuredContent",
    "structured_content",
    "_meta",
    "meta",
    "resultType",
    "status",
}
_HTTP_STATUSES = ("status", "status_code", "statusCode", "http_status")
_HTTP_BODIES = ("body", "json", "data", "text", "content", "response")
_HTTP_KEYS = {
    *_HTTP_STATUSES,
    *_HTTP_BODIES,
    "headers",
    "url",
    "ok",
    "statusText",
    "reason",
    "method",
    "isBase64Encoded",
}
_EXIT_CODES = ("exit_code", "exitCode", "returncode", "return_code", "returnCode", "exit_status", "rc", "code")
_STREAMS = ("stdout", "output", "aggregated_output", "stderr")
_TELLING_KEYS = frozenset(
    {
        "type",
        "kwargs",
        "denied",
        "name",
        "jsonrpc",
        "response_type",
        *_SOLE_KEYS,
        *_MCP_KEYS,
        *_HTTP_STATUSES,
        *_STREAMS,
        *_CALL_IDS,
    }
)


class Layer(msgspec.Struct, frozen=True, gc=False):
    """What a wrapper holds, and what it says about the call."""

    value: Any
    sign: Sign | None = None
    vouched: bool = False


def unwrap(value: Any) -> Layer:
    sign, vouched = None, False
    for _ in range(_MAX_LAYERS):
        if isinstance(value, str):
            text, value = value, decode(value)
            if value is text:
                break
            if isinstance(value, str):
                continue
        layer = _open(value)
        if layer is None:
            break
        value, sign, vouched = layer.value, layer.sign or sign, vouched or layer.vouched
    return Layer(value, sign, vouched)


def _open(value: Any) -> Layer | None:
    if isinstance(value, dict):
        if _TELLING_KEYS.isdisjoint(value):
            return None
        return _framework_wrapper(value) or _tool_message(value) or _shell_run(value) or _http_reply(value)
    if isinstance(value, list) and 0 < len(value) <= _MAX_BLOCKS:
        if all(map(_is_block, value)):
            return Layer(_join_blocks(value))
        if len(value) == 1 and isinstance(value[0], dict) and _is_tool_part(value[0]):
            return Layer(value[0])
    return None


def _framework_wrapper(wrapper: dict[str, Any]) -> Layer | None:
    if len(wrapper) == 1 and not _SOLE_KEYS.isdisjoint(wrapper):
        return Layer(*wrapper.values())
    match wrapper:
        case {"type": "text", "text": str(inner)} if _is_block(wrapper):
            return Layer(inner)
        case {"type": "json" | "text" | "content", "value": inner} if len(wrapper) == 2:  # Vercel
            return Layer(inner)
        case {"type": "error-text" | "error-json" as kind, "value": inner}:
            return Layer(inner, _says("error", "type", kind))
        case {"type": "execution-denied" as kind}:
            return Layer(wrapper, _says("rejected", "type", kind))
        case {"denied": True} if wrapper.keys() <= {"denied", "reason"}:
            return Layer(wrapper, _says("rejected", "denied", True))
        case {"lc": 1, "kwargs": {"content": _} as message}:  # LangChain
            return _tool_message(message | {"type": "tool"})
        case {"output": inner, "kwargs": dict()} | {"jsonrpc": _, "result": inner} if not wrapper.get("error"):
            return Layer(inner)
        case {"name": str(), "response": dict(inner)} if wrapper.keys() <= {"id", "name", "response"}:  # Gemini
            return Layer(inner)
        case {"tool_name": str(), "raw_input": _, "raw_output": inner, "is_error": failed}:  # LlamaIndex
            return Layer(wrapper.get("blocks") or inner, _says("error", "is_error", True)) if failed else Layer(inner)
        case {"response_type": "ERROR_HANDLED_BY_REFLECT_AND_RETRY_PLUGIN" as kind, "error_details": inner}:  # ADK
            return Layer(inner, _says("error", "response_type", kind, as_text(wrapper.get("error_type", kind))))
    return None


def _tool_message(message: dict[str, Any]) -> Layer | None:
    """MCP's result, and the tool message or part of LangChain, Anthropic, Bedrock, OpenAI and Vercel."""
    if not (_is_tool_part(message) or _is_mcp_result(message)):
        return None
    sign = next((_says("error", key, True) for key in ("isError", "is_error") if message.get(key) is True), None)
    if message.get("status") == "error":
        sign = _says("error", "status", "error")
    structured = message.get("structuredContent") or message.get("structured_content")
    if structured and not (sign and message.get("content")):
        return Layer(structured, sign)
    payload = _first_key(message, _PART_PAYLOADS)
    return Layer(message[payload], sign) if payload else None


def _is_tool_part(message: dict[str, Any]) -> bool:
    if message.get("error"):
        return False
    return (
        message.get("type") in _PART_TYPES
        or message.get("role") == "tool"
        or ("content" in message and not _CALL_IDS.isdisjoint(message))
    )


def _is_mcp_result(message: dict[str, Any]) -> bool:
    if not message.keys() <= _MCP_KEYS or message.get("status") not in (None, "success", "error"):
        return False
    content = message.get("content")
    has_blocks = isinstance(content, list) and all(map(_is_block, content[:_MAX_BLOCKS]))
    return has_blocks or not message.keys().isdisjoint(("isError", "is_error", "structuredContent"))


def _shell_run(run: dict[str, Any]) -> Layer | None:
    streams = [run[key] for key in _STREAMS if isinstance(run.get(key), str)]
    if not streams:
        return None
    holder = run["metadata"] if isinstance(run.get("metadata"), dict) else run
    key = _first_key(holder, _EXIT_CODES)
    if key is None or type(holder[key]) is not int or (key == "code" and "stdout" not in run):
        return None
    if holder[key] == 0:
        return Layer(next(filter(None, streams), ""), vouched=True)
    code = as_text(holder[key])
    return Layer("\n".join(filter(None, streams)), Sign("error", f'"{key}":{code}', code=code, cause="nonzero_exit"))


def _http_reply(reply: dict[str, Any]) -> Layer | None:
    key, body = _first_key(reply, _HTTP_STATUSES), _first_key(reply, _HTTP_BODIES)
    if key is None or not reply.keys() <= _HTTP_KEYS:
        return None
    status = reply[key]
    if not isinstance(status, int) or not 200 <= status < 600 or reply.get("ok") is (status >= 400):
        return None
    if body is None and status != 204:
        return None
    sign = _says("error", key, status, str(status)) if status >= 400 else None
    return Layer(reply[body] if body else "", sign, vouched=status == 204)


def _is_block(block: Any) -> bool:
    if not isinstance(block, dict):
        return False
    if isinstance(block.get("text"), str):
        is_typed = block.get("type") in ("text", "input_text", "output_text")
        return len(block) == 1 or (
            is_typed and block.keys() <= {"type", "text", "id", "annotations", "meta", "_meta", "cache_control"}
        )
    return len(block) == 1 and "json" in block


def _join_blocks(blocks: list[dict[str, Any]]) -> Any:
    """A server sends a list as one block for each item, and prose as paragraphs."""
    contents = [block.get("text", block.get("json")) for block in blocks]
    if len(contents) == 1:
        return contents[0]
    values = [decode(content) if isinstance(content, str) else content for content in contents]
    return "\n".join(map(as_text, contents)) if any(isinstance(value, str) for value in values) else values


def _first_key(fields: dict[str, Any], keys: tuple[str, ...]) -> str | None:
    for key in keys:
        if key in fields:
            return key
    return None


def _says(state: State, key: str, value: Any, code: str | None = None) -> Sign:
    return Sign(state, as_text({key: value})[1:-1], code=code)
