"""Traces that loaded must also open, on their page and in the terminal."""

import pytest

from support.screens import open_screen, text_of
from support.stores import invoke, load_spans, opened, span, tool_span

ODD = {
    "cycle": lambda: [tool_span(1, 1, 2), span(1, 2, 3), span(1, 3, 1)],
    "its own parent": lambda: [tool_span(1, 1, 1)],
    "ends before it starts": lambda: [tool_span(1, 1, seconds=-5)],
    "ten megabytes": lambda: [tool_span(1, 1, result="lorem ips " * 10**6)],
    "30,000 deep": lambda: [(span if n % 1000 else tool_span)(1, n, n - 1) for n in range(1, 30_001)],
}


@pytest.mark.parametrize("name", ODD)
def test_opens(tmp_path, name):
    path, trace_id = tmp_path / "store.duckdb", f"{1:032x}"
    with opened(path) as store:
        assert not load_spans(store, ODD[name]()).problems
        assert "lookup" in text_of(open_screen(store, "session", id=trace_id))
    result = invoke("explain", trace_id, "--db", path)
    assert result.exit_code == 0 and "Healthy" in result.stdout
