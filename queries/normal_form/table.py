"""The normal form as it is staged and shuffled: each row as JSON, beside the few columns that route it."""

from collections.abc import Sequence

import msgspec
import pyarrow as pa

from tracemelon.queries.columns import integer_column, text_column, utf8_column
from tracemelon.queries.normal_form.normaliser import Normaliser
from tracemelon.queries.normal_form.prompts import Content
from tracemelon.queries.span import Span

_encode = msgspec.json.Encoder().encode


def normal_form(spans: Sequence[Span], normaliser: Normaliser) -> pa.Table:
    """`content` is empty but where judging may need the whole prompt."""
    rows = list(map(normaliser.normalise, spans))
    contents = [
        _encode(Content(span.name, span.attributes, span.events))
        if row.role == "message" or (row.has_input and not row.asks_for_tools)
        else b""
        for span, row in zip(spans, rows, strict=True)
    ]
    return pa.table(
        {
            "trace_id": text_column([row.trace_id for row in rows]),
            "span_id": text_column([row.span_id for row in rows]),
            "is_log": integer_column([span.is_log for span in spans]),
            "start_ns": integer_column([row.start_ns for row in rows]),
            "end_ns": integer_column([row.end_ns for row in rows]),
            "session_key": text_column([row.session_key for row in rows]),
            "session_key_rank": integer_column([row.session_key_rank for row in rows]),
            "row": utf8_column(list(map(_encode, rows))),
            "content": utf8_column(contents),
        }
    )
