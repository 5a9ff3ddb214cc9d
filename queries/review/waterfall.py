"""Spans in the order of their trees. Broken traces are ordinary input: each repair leaves a warning on its span."""

from collections import defaultdict
from collections.abc import Iterator

from msgspec import Struct

from tracemelon.queries.database import Database
from tracemelon.queries.review.loading import rows


class Bar(Struct):
    trace_id: str
    span_id: str
    parent_span_id: str | None
    name: str
    is_red: bool
    start_ms: float | None
    duration_ms: float | None
    outcome: str | None  # a kind of problem, a rule, `ok` or `not_run`
    verdict: str | None  # that the outcome leads to
    depth: int = 0
    warning: str | None = None


def load_waterfall(database: Database, trace_ids: tuple[str, ...]) -> dict[str, list[Bar]]:
    traces: dict[str, list[Bar]] = {trace_id: [] for trace_id in trace_ids}
    for bar in rows(database, "waterfall", Bar, traces=list(trace_ids)):
        _repair_times(bar)
        traces[bar.trace_id].append(bar)
    return {trace_id: list(as_tree(bars)) for trace_id, bars in traces.items()}


def as_tree(bars: list[Bar]) -> Iterator[Bar]:
    """Every bar once, under its parent and with its depth set. Siblings keep their order."""
    by_id = {bar.span_id: bar for bar in bars}
    children: dict[str | None, list[Bar]] = defaultdict(list)
    for bar in bars:
        is_orphan = bar.parent_span_id is not None and bar.parent_span_id not in by_id
        if is_orphan:
            bar.warning = "Its parent span is missing."
        children[None if is_orphan else bar.parent_span_id].append(bar)

    def descend(root: Bar) -> Iterator[Bar]:
        waiting = [(root, 0)]
        while waiting:
            bar, depth = waiting.pop()
            bar.depth = depth
            yield bar
            waiting += [(child, depth + 1) for child in reversed(children.pop(bar.span_id, [])) if child is not root]

    for root in children.pop(None, []):
        yield from descend(root)
    # What no root leads to hangs from a cycle.
    for bar in bars:
        if bar.parent_span_id in children:
            root = _on_cycle_above(bar, by_id)
            root.warning = "It is its own ancestor."
            yield from descend(root)


def _on_cycle_above(bar: Bar, by_id: dict[str, Bar]) -> Bar:
    passed = set()
    while bar.span_id not in passed:
        passed.add(bar.span_id)
        bar = by_id[bar.parent_span_id or ""]
    return bar


def _repair_times(bar: Bar) -> None:
    if bar.duration_ms is None:
        bar.warning = "Its start or end was not recorded."
    elif bar.duration_ms < 0:
        bar.duration_ms, bar.warning = None, "It ends before it starts."
