"""Hands the answer rules what only Python can read: the sources of numbers, and claims that something was done."""

from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from itertools import groupby
from typing import Any

import msgspec
from duckdb import DuckDBPyConnection

from tracemelon.queries.judgement.lookups import load_table
from tracemelon.queries.normal_form.messages import Message
from tracemelon.queries.normal_form.prompts import Content, PromptReader
from tracemelon.queries.policy.model import Policy
from tracemelon.queries.prose import claimed_actions
from tracemelon.queries.sourcing import Call, Turn, is_plainly_sourced, source_numbers

_decode_content = msgspec.json.Decoder(Content).decode


class _DoubtfulNumbers(msgspec.Struct):
    """The numbers that one answer states as fact, with only an earlier turn or nothing behind them."""

    run: int
    source: str
    numbers: str
    source_text: str | None


class _ClaimedAction(msgspec.Struct):
    run: int
    action: str
    sentence: str


def read_answers(connection: DuckDBPyConnection, policy: Policy) -> None:
    load_table(connection, "_doubtful_numbers", _DoubtfulNumbers, list(_doubtful_numbers(connection, policy)))
    answers = connection.execute("FROM _answers_to_read").fetchall()
    actions = [_ClaimedAction(run, it.action, it.sentence) for run, answer in answers for it in claimed_actions(answer)]
    load_table(connection, "_claimed_actions", _ClaimedAction, actions)


def _doubtful_numbers(connection: DuckDBPyConnection, policy: Policy) -> Iterator[_DoubtfulNumbers]:
    answers = connection.execute("FROM _answers_to_skim").fetchall()
    doubted = {run for run, answer, results in answers if not is_plainly_sourced(answer, results)}
    if not doubted:
        return

    def rows_of(macro: str) -> list[tuple[Any, ...]]:
        return connection.execute(f"FROM {macro}(?::INTEGER[])", [str(list(doubted))]).fetchall()

    calls, prompts = defaultdict(list), defaultdict(list)
    for run, *columns in rows_of("_calls_up_to"):
        calls[run].append(Call("", *columns))
    for run, content in rows_of("_prompts_of"):
        prompts[run].append(content)
    reader = PromptReader(policy)

    def prompt(run: int) -> Iterator[Message]:
        return reader.newest_first(map(_decode_content, prompts[run]))

    for _, rows in groupby(rows_of("_turns_up_to"), key=lambda row: row[0]):
        earlier: list[Turn] = []
        for _, run, question, answer in rows:
            turn = Turn("", question, None, answer, None, calls[run])
            numbers = source_numbers(turn, earlier, partial(prompt, run)) if run in doubted else []
            for source in ("earlier_turn", "nowhere"):
                if stated := [number for number in numbers if number.is_assertion and number.source == source]:
                    yield _DoubtfulNumbers(run, source, ", ".join(it.text for it in stated), stated[0].source_text)
            earlier.append(turn)
