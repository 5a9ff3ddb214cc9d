"""What a set of keys or columns says about the rows that have it."""

from functools import lru_cache

import msgspec

from tracemelon.ingest.readers.names import LOG, SPAN, fold, named_unit
from tracemelon.ingest.readers.times import MILLISECOND

_RESOURCE_PREFIXES = ("resource.attributes.", "resource.")


class Layout(msgspec.Struct, frozen=True):
    columns: dict[str, str]  # our field -> its key
    is_span: bool
    is_log: bool
    start_unit: int | None
    end_unit: int | None
    duration_unit: int | None
    attribute_columns: dict[str, str]  # attribute -> the key of a column that holds only it
    resource_columns: dict[str, str]
    other_columns: list[str]


@lru_cache(maxsize=512)
def layout_of(keys: tuple[str, ...]) -> Layout:
    columns = dict(SPAN.columns(keys))
    start, end, duration = (columns.get(field, "") for field in ("start", "end", "duration"))
    duration_unit = named_unit(duration)
    if (fold(start), fold(end), duration) == ("timestamp", "endtimestamp", "duration"):
        # otlp2parquet 0.12 rounds the end down to a millisecond, which can put it before the start.
        duration_unit = MILLISECOND
        del columns["end"]

    known = set(columns.values())
    others = [key for key in keys if key not in known]
    dotted = [key for key in others if "." in key and not key.startswith(_RESOURCE_PREFIXES)]
    return Layout(
        columns=columns,
        is_span=_is_span(columns),
        is_log=not (end or duration) and _is_log(LOG.columns(keys)),
        start_unit=named_unit(start),
        end_unit=named_unit(end),
        duration_unit=duration_unit,
        attribute_columns={key.removeprefix("attributes."): key for key in dotted},
        resource_columns={
            key.removeprefix("resource.").removeprefix("attributes."): key
            for key in others
            if key.startswith(_RESOURCE_PREFIXES)
        },
        other_columns=others,
    )


def _is_span(columns: dict[str, str]) -> bool:
    # An application's JSON log lines carry the ids of a span and a logger's name, and must not pass for that span.
    is_log_line = "logger_field" in columns and "end" not in columns and "duration" not in columns
    return "name" in columns and ("span_id" in columns or "context" in columns) and not is_log_line


def _is_log(columns: dict[str, str]) -> bool:
    has_time = "time" in columns or "observed" in columns
    return has_time and "attributes" in columns and ("body" in columns or "observed" in columns)
