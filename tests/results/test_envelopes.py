import json

import pytest

from tracemelon.queries.results import read_result

LANGCHAIN = {"lc": 1, "type": "constructor", "id": ["langchain", "schema", "messages", "ToolMessage"]}

ENVELOPES = {
    "json string": json.dumps,
    "mcp": lambda text: {"content": [{"type": "text", "text": text}], "isError": False},
    "mcp structured": lambda text: {"content": [], "structuredContent": {"result": text}},
    "mcp repr": lambda text: (
        f"meta=None content=[TextContent(type='text', text={text!r}, annotations=None)] isError=False"
    ),
    "langchain": lambda text: {"type": "tool", "data": {"content": text, "tool_call_id": "a", "status": "success"}},
    "langchain str": lambda text: f"content={text!r} name='go' tool_call_id='a'",
    "langchain repr": lambda text: f"ToolMessage(content={text!r}, tool_call_id='a')",
    "openllmetry": lambda text: {"output": LANGCHAIN | {"kwargs": {"content": text}}, "kwargs": {}},
    "strands": lambda text: [{"text": text}],
    "bedrock": lambda text: {"toolResult": {"toolUseId": "a", "status": "success", "content": [{"json": text}]}},
    "adk": lambda text: {"result": text},
    "vercel": lambda text: {"type": "tool-result", "toolCallId": "a", "output": {"type": "text", "value": text}},
    "anthropic": lambda text: [{"type": "tool_result", "tool_use_id": "a", "content": text}],
    "openai": lambda text: {"type": "text", "text": text},
    "http": lambda text: {"status": 200, "headers": {}, "body": text},
    "shell": lambda text: {"exit_code": 0, "stdout": text, "stderr": ""},
}


@pytest.mark.parametrize("envelope", ENVELOPES)
@pytest.mark.parametrize(
    ("result", "state", "text"),
    [
        ('{"days": 3, "who": "김"}', "data", '{"days":3,"who":"김"}'),
        ("{'ok': False}", "error", '{"ok":false}'),
        ("[]", "empty", "[]"),
        ("It's sunny.", "data", "It's sunny."),
    ],
)
def test_a_result_reads_the_same_in_any_envelope(envelope, result, state, text):
    wrapped = ENVELOPES[envelope](result)

    for form in (wrapped, json.dumps(wrapped)):
        reading = read_result(form)
        assert (reading.state, reading.text) == (state, text)


@pytest.mark.parametrize(
    ("wrapped", "code", "cause"),
    [
        ({"content": [{"type": "text", "text": "sealed"}], "isError": True}, None, None),
        ({"type": "tool", "data": {"content": "sealed", "tool_call_id": "a", "status": "error"}}, None, None),
        ("content='sealed' tool_call_id='a' status='error'", None, None),
        ({"type": "tool_result", "tool_use_id": "a", "content": "sealed", "is_error": True}, None, None),
        ({"type": "error-text", "value": "sealed"}, None, None),
        ({"statusCode": 429, "body": "sealed"}, "429", "rate_limit"),
        ({"returncode": 2, "stdout": "", "stderr": "sealed"}, "2", "nonzero_exit"),
        (
            {
                "response_type": "ERROR_HANDLED_BY_REFLECT_AND_RETRY_PLUGIN",
                "error_type": "TimeoutError",
                "error_details": "sealed",
            },
            "TimeoutError",
            "timeout",
        ),
    ],
)
def test_an_envelope_keeps_its_error_flag(wrapped, code, cause):
    reading = read_result(wrapped)

    assert (reading.state, reading.evidence, reading.error_code, reading.cause) == ("error", "sealed", code, cause)


@pytest.mark.parametrize(
    ("wrapped", "vouched"),
    [
        ({"exit_code": 0, "stdout": ""}, True),
        ({"status": 204}, True),
        ({"status": 200, "body": ""}, False),
        ({"content": [], "tool_call_id": "a", "status": "success"}, False),
    ],
)
def test_only_an_exit_code_or_a_204_vouches_for_an_empty_result(wrapped, vouched):
    reading = read_result(wrapped)

    assert (reading.state, reading.vouched) == ("empty", vouched)


def test_one_block_for_each_item_is_a_list():
    blocks = [{"type": "text", "text": '{"id": 1}'}, {"type": "text", "text": '{"id": 2}'}]

    assert read_result({"content": blocks}).value == [{"id": 1}, {"id": 2}]
