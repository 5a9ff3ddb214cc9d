import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tracemelon.queries.policy.model import ToolPolicy
from tracemelon.queries.results import cause_of, read_result, template_of

KEYS = """error errors ok status code message type value content text json result output kwargs data items id
name failed partial isError structuredContent tool_call_id exit_code stdout body
metadata warnings detail job_id lc error_code state"""
PIECES = [
    "{",
    "}",
    "[",
    "]",
    '"',
    "'",
    ":",
    ",",
    "\n",
    " ",
    "\\",
    "\ud83d",
    "\\ud83d",
    "\x00",
    "<a>",
    "</a>",
    "Error",
    "1",
]
TEXTS = st.text(max_size=12) | st.lists(st.sampled_from([*PIECES, *KEYS.split(), "content=", "tool"])).map("".join)
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.sampled_from([404, "error", "text", "tool"]) | TEXTS,
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(KEYS.split()) | TEXTS, inner, max_size=4)
    ),
    max_leaves=10,
)


def assert_sound(result):
    reading = read_result(result)
    evidence = reading.evidence or ""
    template = template_of(evidence)

    assert (reading.evidence is None) == (reading.state == "data")
    assert len(evidence) <= 300
    assert len(template) <= 120
    assert json.dumps([reading.text, evidence, reading.error_code, template], ensure_ascii=False).encode()


@settings(derandomize=True, deadline=None, max_examples=200)
@given(VALUES)
def test_any_value_is_read(value):
    for form in (value, json.dumps(value), repr(value), json.dumps(value)[:-3]):
        assert_sound(form)


@settings(derandomize=True, deadline=None)
@given(TEXTS)
def test_any_text_has_a_template_and_may_have_a_cause(text):
    assert len(template_of(text).encode().decode()) <= 120
    assert cause_of(text) == cause_of(f" {text} ")


@pytest.mark.parametrize("piece", ["[", '{"error":', "<a>", "{'a':", "a", "a.", " ", "\\", "1", "Error: ", "'", "-"])
def test_long_and_deep_text_is_read(piece):
    assert_sound(piece * 100_000)


@pytest.mark.parametrize("key", ["result", "error", "data"])
def test_a_deep_value_is_read(key):
    value = "bottom"
    for _ in range(5000):
        value = {key: value}

    assert_sound(value)


def test_a_number_too_long_to_write_is_read():
    assert_sound("{'error': 0x" + "f" * 5000 + "}")


def test_half_an_emoji_becomes_a_replacement_mark():
    reading = read_result('{"error": "cut \\ud83d"}')

    assert (reading.state, reading.value) == ("error", {"error": "cut \ufffd"})


def test_the_policy_adds_a_failure():
    reading = read_result([{"text": "ledger says E-17"}], ToolPolicy(failure_patterns=(r"E-\d+",)))

    assert (reading.state, reading.evidence, reading.has_data) == ("error", "E-17", False)


def test_the_policy_silences_a_failure():
    probe = ToolPolicy(failure_patterns=("found",), never_failure_patterns=("not found",))

    assert read_result({"content": "page not found", "isError": True}, probe).state == "data"
    assert read_result("Error: sealed", probe).state == "error"
