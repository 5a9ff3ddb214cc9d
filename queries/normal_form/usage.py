"""Tokens, cost and finish reason of a span."""

from typing import Any

from tracemelon.queries.normal_form.fields import Fields
from tracemelon.queries.normal_form.model import NormalSpan
from tracemelon.queries.normal_form.names import FINISH_REASONS
from tracemelon.queries.normal_form.values import as_count, as_number, as_text, as_word, decoded


def read_usage(row: NormalSpan, fields: Fields) -> None:
    get = fields.get
    row.model, row.provider = as_text(get("model")), as_text(get("provider"))
    row.input_tokens, row.output_tokens = as_count(get("input_tokens")), as_count(get("output_tokens"))
    if "response_id" in fields:
        row.response_id = as_text(fields["response_id"])
    cached = 0
    if "cache_read_tokens" in fields or "cache_write_tokens" in fields:
        row.cache_read_tokens = as_count(get("cache_read_tokens"))
        row.cache_write_tokens = as_count(get("cache_write_tokens"))
        cached = (row.cache_read_tokens or 0) + (row.cache_write_tokens or 0)

    if row.input_tokens is None:
        uncached = as_count(get("uncached_input_tokens"))
        row.input_tokens = None if uncached is None else uncached + cached
    elif cached > row.input_tokens:  # only a producer that leaves the cache out can report this
        row.input_tokens += cached
    read_cost(row, fields)


def read_cost(row: NormalSpan, fields: Fields) -> None:
    if "cost_usd" in fields and as_word(fields.get("cost_currency", "usd")) == "usd":
        row.cost_usd = as_number(fields["cost_usd"])


def finish_word(reasons: Any) -> str | None:
    """The last finish reason, as the producer spelled it."""
    if type(reasons) is str:
        reasons = decoded(reasons)
    if type(reasons) is list:
        reasons = reasons[-1] if reasons else None
    return None if reasons is None else str(reasons).lower().rpartition(".")[2]


def read_finish_reason(row: NormalSpan, fields: Fields, said_in_message: Any) -> None:
    word = "stop" if said_in_message == "delivered" else finish_word(fields.get("finish_reason", said_in_message))
    row.finish_reason = word and FINISH_REASONS.get(word, word)
    if "max_output_tokens" in fields and row.finish_reason != "tool_call":
        most = as_count(fields["max_output_tokens"])
        if most and (row.output_tokens or 0) >= most:
            row.finish_reason = "length"
