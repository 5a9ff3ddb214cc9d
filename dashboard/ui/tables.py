"""Tables whose text wraps and whose rows are links."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

import streamlit as st
from markupsafe import Markup

from tracemelon.dashboard.ui.address import change_address, changed_url
from tracemelon.dashboard.ui.markup import element, link
from tracemelon.queries.browse.order import Order

Row = TypeVar("Row")
PAGE_SIZE = 25


@dataclass(frozen=True)
class Column(Generic[Row]):
    title: str
    cell: Callable[[Row], str]  # plain text, which is escaped, or a piece from markup.py
    # Any of: number (right-aligned), nowrap, name (breaks anywhere), wide (takes the spare room); and for a narrow
    # table, optional (hidden) or below (a line of its own, under three other cells).
    kind: str = ""
    help: str | None = None
    sort: str | None = None  # makes its heading a link that sorts by this key; see `current_order`


def show_table(
    rows: Sequence[Row], columns: Sequence[Column[Row]], opens: Callable[[Row], str | None] | None = None
) -> None:
    """`opens` gives the address that a click on a row leads to. Links in its cells keep their own."""
    head = element("tr", *(_heading(column, columns) for column in columns))
    body = (_row(row, columns, opens(row) if opens else None) for row in rows)
    st.html(element("div", element("table", element("thead", head), element("tbody", *body)), kind="table"))


def _heading(column: Column[Row], columns: Sequence[Column[Row]]) -> Markup:
    title, direction = column.title, None
    if column.sort:
        order = current_order([each.sort for each in columns if each.sort])
        if order.sort == column.sort:
            title += "\N{NO-BREAK SPACE}" + ("↓" if order.descending else "↑")
            direction = "descending" if order.descending else "ascending"
        turned = "ascending" if direction == "descending" else None
        title = link(title, changed_url(sort=column.sort, order=turned))
    return element("th", title, kind=column.kind, title=column.help, scope="col", aria_sort=direction)


def _row(row: Row, columns: Sequence[Column[Row]], url: str | None) -> Markup:
    cells = [column.cell(row) for column in columns]
    if url:
        cells[0] = element("a", cells[0], kind="opener", href=url)
    return element("tr", *(element("td", cell, kind=column.kind) for cell, column in zip(cells, columns, strict=True)))


def current_order(sorts: Sequence[str]) -> Order:
    """The one that the URL names, else the newest first."""
    sort = st.query_params.get("sort", "")
    return Order(sort, st.query_params.get("order") != "ascending") if sort in sorts else Order()


def current_offset(total: int, page_size: int = PAGE_SIZE) -> int:
    """Of the first row on the page that the URL names, or on the nearest page that exists."""
    asked = st.query_params.get("page", "")
    page = int(asked) if asked.isdecimal() and len(asked) < 10 else 1
    return max(0, min(page - 1, (total - 1) // page_size)) * page_size


def show_pager(total: int, page_size: int = PAGE_SIZE) -> None:
    if total <= page_size:
        return
    offset = current_offset(total, page_size)
    page = offset // page_size + 1
    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption(f"{offset + 1:,} to {min(offset + page_size, total):,} of {total:,}")
        key = f"pager_{page}"  # a new widget for each page, so that it follows the URL
        pages = -(-total // page_size)
        st.pagination(pages, default=page, key=key, on_change=lambda: change_address(page=st.session_state[key]))
