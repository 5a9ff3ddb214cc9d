"""The review of one session or trace: /session?id=ID, with `span` or `turn` to open it there."""

import streamlit as st

from tracemelon.dashboard.review import wording
from tracemelon.dashboard.review.burn import burn_chart
from tracemelon.dashboard.review.conversation import conversation
from tracemelon.dashboard.review.follow_up import show_download, show_mark_form
from tracemelon.dashboard.review.pieces import STYLE
from tracemelon.dashboard.review.span_panel import show_span
from tracemelon.dashboard.review.story import story, title
from tracemelon.dashboard.review.waterfall import asset, show_waterfall
from tracemelon.dashboard.ui.address import change_address, page_url, sessions_url
from tracemelon.dashboard.ui.blocks import show_chart, show_empty
from tracemelon.dashboard.ui.data import ask
from tracemelon.dashboard.ui.formats import shortened
from tracemelon.dashboard.ui.markup import element, muted, stacked
from tracemelon.queries.review.loading import TURNS_PER_PAGE, load_review
from tracemelon.queries.review.model import Review, SessionReview


def show() -> None:
    any_id, span_id, turn = (st.query_params.get(name, "") for name in ("id", "span", "turn"))
    if not any_id:
        show_empty("No session is chosen", "Search for one, or pick one from the list.", ("Sessions", sessions_url()))
        return
    review = ask(load_review, any_id, span_id, int(turn) if turn.isdecimal() and len(turn) < 10 else None)
    if review is None:
        advice = (
            f"No session, trace or span has the id “{shortened(any_id, 100)}”. It may not be loaded yet, or pruned."
        )
        show_empty("Session not found", advice, ("Search for it", page_url("search", q=any_id[:200])))
        return

    st.html(STYLE)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.html(title(review))
        with st.container(horizontal=True, width="content", gap="xsmall"):
            if isinstance(review, SessionReview):
                show_mark_form(review.session)
            show_download(review)
    with st.container():
        if span_id and span_id.lower() != (review.selected.span_id or "").lower():
            st.warning("The span in this link was not found here, so the page opens as usual.")
        st.html(story(review))
    if isinstance(review, SessionReview):
        _show_explorer(review)
        _show_burn(review)
    else:
        _show_spans({review.trace.trace_id: "Trace"}, review)


def _show_spans(titles: dict[str, str], review: Review) -> None:
    show_waterfall(titles, review.selected)
    if not review.elsewhere:
        show_span(review.selected)


def _show_explorer(review: SessionReview) -> None:
    left, right = st.container(key="explorer").columns([9, 11])
    with left:
        st.html(conversation(review))
        _show_paging(review)
        st.components.v2.component("reveal", js=asset("reveal.js"))(key="reveal", data=str(review.selected))
    with right:
        _show_spans({turn.trace_id: f"Turn {turn.number:,}" for turn in review.exchanges}, review)


def _show_paging(review: SessionReview) -> None:
    page = (review.exchanges[0].number - 1) // TURNS_PER_PAGE + 1
    key = f"turns {review.session.session_id} {page}"  # so that the address, not the widget, remembers the page

    def turn_page() -> None:
        first = (st.session_state[key] - 1) * TURNS_PER_PAGE + 1
        change_address(id=review.session.session_id, turn=first, span=None)

    if shown := wording.part_shown(review):
        has_more_steps = review.steps and len(review.steps) < review.steps[0].total
        st.html(muted(shown + (" Select a span to see the steps around it." if has_more_steps else "")))
    if review.session.turns > TURNS_PER_PAGE:
        st.pagination(-(-review.session.turns // TURNS_PER_PAGE), default=page, key=key, on_change=turn_page)


def _show_burn(review: SessionReview) -> None:
    if not review.burn:
        return
    key = f"burn {review.session.session_id}"
    section = st.expander("Budget burn, step by step", wording.burn_matters(review), key=key, on_change="rerun")
    if not section.open:
        return
    cells = [*section.columns(2), *section.columns(2)]
    for cell, budget in zip(cells, review.budgets, strict=False):
        label = wording.BUDGETS[budget.name][0]
        with cell:
            st.html(stacked(element("strong", label), wording.budget_use(budget)))
            if any(getattr(point, budget.name) is not None for point in review.burn):
                show_chart(burn_chart(budget, review.burn), f"{label}, by model call, against its limit")
