"""Sources the numbers of any stored run's answer, on demand."""

from collections.abc import Iterator, Sequence
from functools import partial

import msgspec

from tracemelon.queries.database import Database, fetch, sql_file
from tracemelon.queries.normal_form.messages import Message
from tracemelon.queries.normal_form.prompts import Content, PromptReader
from tracemelon.queries.policy.parse import parse_policy
from tracemelon.queries.sourcing.model import SourcedNumber, Turn
from tracemelon.queries.sourcing.passages import FARTHEST_TURN
from tracemelon.queries.sourcing.search import source_numbers


class _PromptSpan(msgspec.Struct):
    is_parent: bool
    content: str


def stored_numbers(database: Database, session_id: str, traces: Sequence[str]) -> dict[str, list[SourcedNumber]]:
    """The numbers in the answers of those runs, by trace id."""
    turns = fetch(
        database, sql_file("sourcing/turns"), Turn, session_id=session_id, traces=list(traces), reach=FARTHEST_TURN
    )
    return {
        turn.trace_id: source_numbers(turn, turns[:place], partial(_prompt, database, turn))
        for place, turn in enumerate(turns)
        if turn.trace_id in traces
    }


def _prompt(database: Database, turn: Turn) -> Iterator[Message]:
    [policy] = database.query("SELECT policy FROM store_info")["policy"].to_pylist()
    reader = PromptReader(parse_policy(policy))
    spans = fetch(
        database, sql_file("sourcing/prompt"), _PromptSpan, trace_id=turn.trace_id, span_id=turn.answer_span_id
    )
    for is_parent in (False, True):  # a wrapper may hold what the model call's own span lacks
        contents = (msgspec.json.decode(span.content, type=Content) for span in spans if span.is_parent == is_parent)
        if messages := list(reader.newest_first(contents)):
            yield from messages
            return
