import json
from contextlib import closing
from random import Random

import pyarrow.parquet as pq
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from support.judging import ingest
from support.policies import SHOP
from support.story import DATA, Story, write_dump
from tracemelon.ingest.store.local import LocalStore
from tracemelon.queries.judgement.judge import judge
from tracemelon.queries.judgement.tables import RESULT_TABLES
from tracemelon.queries.normal_form.names import NAMES
from tracemelon.queries.normal_form.normaliser import Normaliser
from tracemelon.queries.normal_form.table import normal_form
from tracemelon.queries.policy.model import Policy
from tracemelon.queries.span import Event, Scope, Span


def improvised(name):
    story, rng = Story(name), Random(name)
    for _ in range(rng.randint(1, 3)):
        story.user(attributes={"agent.budget.steps": 4})
        for _ in range(rng.randint(0, 5)):
            call = story.ask(rng.choice(["lookup", "refund"]))
            if rng.random() < 0.3:
                story.decide(call, rng.choice(["approved", "rejected", "pending"]))
            for _ in range(rng.choice([0, 1, 1, 1, 2])):
                with story.running(call, rng.choice([DATA, [], {"error": "timeout"}, None])):
                    story.request(rng.choice([200, 200, 503]))
            if rng.random() < 0.1:
                story.compact()
        story.answer(f"There are {rng.randint(11, 13)} left.")
    story.end()
    return story


def judged_in_batches(folder, batches):
    folder.mkdir()
    with closing(LocalStore(folder / "store.duckdb")) as store:
        store.apply_policy(SHOP)
        for number, batch in enumerate(batches):
            ingest(store, write_dump(folder / str(number), batch))
        return {table: store.query(f"FROM {table} ORDER BY ALL").to_pylist() for table in RESULT_TABLES}


@pytest.mark.parametrize("seed", range(2))
def test_any_order_batching_and_repeats_give_the_same_rows(tmp_path, seed):
    spans = [span for number in range(40) for span in improvised(f"{seed}-{number}").spans()]
    rng = Random(seed)
    shuffled = rng.sample(spans, len(spans)) + rng.sample(spans, 100)
    at_once = judged_in_batches(tmp_path / "at once", [spans])
    assert all(at_once.values())
    assert judged_in_batches(tmp_path / "in batches", [shuffled[start::3] for start in range(3)]) == at_once


KEYS = sorted({name.partition(" > ")[0] for names in NAMES["fields"].values() for name in names})
LEAVES = [
    "0.role",
    "0.content",
    "0.message.role",
    "0.message.content",
    "0.message.tool_calls.0.tool_call.id",
    "0.tool_calls",
]
KEYS += [
    "session.id",
    "log.body",
    *(f"{prefix}.{leaf}" for prefixes in NAMES["flattened"].values() for prefix in prefixes for leaf in LEAVES),
]
CONTENT_KEYS = [
    "gen_ai.input.messages",
    "gen_ai.output.messages",
    "input.value",
    "output.value",
    "gen_ai.tool.call.arguments",
]
OPERATIONS = [names[0] for names in NAMES["roles"].values()]
INNER_KEYS = [
    "role",
    "parts",
    "content",
    "type",
    "id",
    "name",
    "tool_calls",
    "function",
    "arguments",
    "response",
    "messages",
    "text",
    "args",
    "kwargs",
    "message",
    "toolResult",
    "function_call",
    "status",
    "error",
    "0",
]
WORDS = [
    "user",
    "assistant",
    "tool",
    "text",
    "tool_call",
    "tool_call_response",
    "final_answer",
    "approved",
    "1e999",
    "-1",
    "[{",
    "12 days",
    "",
]

values = st.recursive(
    st.none()
    | st.booleans()
    | st.integers(-(2**63), 2**63 - 1)
    | st.floats(allow_nan=False, allow_infinity=False)
    | st.sampled_from(WORDS)
    | st.text(max_size=8),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(INNER_KEYS), inner, max_size=4),
    max_leaves=10,
)
attributes = st.dictionaries(
    st.sampled_from(KEYS) | st.sampled_from(CONTENT_KEYS), values | values.map(json.dumps), max_size=8
)


def span_of(operation, attributes, is_log=False, number=0):
    events = [Event("gen_ai.tool.message", 2, attributes)] if number % 2 else []
    attributes = {"gen_ai.operation.name": operation} | attributes
    parent = f"{number // 2:016x}" if number else None
    return Span(
        "a" * 32,
        f"{number:016x}",
        parent,
        operation,
        1,
        1 + number,
        9 + number,
        0,
        None,
        attributes,
        events,
        [],
        {},
        Scope(),
        is_log=is_log,
    )


@settings(derandomize=True, deadline=None, max_examples=200, database=None)
@given(st.sampled_from(OPERATIONS), attributes, st.booleans(), st.integers(0, 1))
def test_the_normal_form_takes_any_value_under_a_known_key(operation, attributes, is_log, number):
    span = span_of(operation, attributes, is_log, number)
    [row] = normal_form([span], Normaliser(Policy()))["row"].to_pylist()
    assert json.loads(row)["span_id"] == span.span_id


def test_each_result_file_fills_exactly_its_tables_columns(tmp_path, demo_store):
    normal = normal_form([span_of("chat", {})], Normaliser(Policy()))
    pq.write_table(normal.append_column("session_id", [["s"]]), tmp_path / "normal.parquet")
    judge([tmp_path / "normal.parquet"], Policy(), tmp_path)
    filled = {table: set(pq.read_schema(tmp_path / f"{table}.parquet").names) for table in RESULT_TABLES}
    assert filled == {table: set(demo_store.query(f"FROM {table} LIMIT 0").column_names) for table in RESULT_TABLES}
