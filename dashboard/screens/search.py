"""What matches the search box: /search?q=TEXT. It looks through the whole store, whatever the filters."""

import streamlit as st
from markupsafe import Markup

from tracemelon.dashboard.review.pieces import STYLE, highlighted
from tracemelon.dashboard.ui.address import page_url, sessions_url
from tracemelon.dashboard.ui.blocks import show_empty
from tracemelon.dashboard.ui.data import ask
from tracemelon.dashboard.ui.formats import counted, moment, shortened
from tracemelon.dashboard.ui.labels import MARK_LABELS
from tracemelon.dashboard.ui.markup import badge, element, verdict_badge
from tracemelon.dashboard.ui.tables import PAGE_SIZE, current_offset, show_pager
from tracemelon.queries.review.search import Hit, Results, search

_WHAT_WORKS = "words from an answer or a question, a session, trace or span id, a user, a tool or an error"


def show() -> None:
    query = st.query_params.get("q", "").strip()
    if not query:
        show_empty("What are you looking for?", f"Paste {_WHAT_WORKS} into the search box.")
        return
    results = ask(search, query, 0, PAGE_SIZE)
    if not results.total:
        advice = f"Words must stand together as in the text, so try fewer. The search takes {_WHAT_WORKS}."
        show_empty(f"Nothing matches “{shortened(query, 100)}”", advice, ("Browse the sessions", sessions_url()))
        return
    if offset := current_offset(results.total):
        results = ask(search, query, offset, PAGE_SIZE)
    st.html(STYLE)
    st.html(element("div", element("p", _summary(query, results), kind="muted"), *map(_hit, results.hits)))
    show_pager(results.total)


def _summary(query: str, results: Results) -> str:
    found = f"{counted(results.total, 'match', 'matches')} for “{shortened(query, 100)}”."
    if results.suspects in (0, results.total):
        return found
    suspects = "One is suspect, and comes" if results.suspects == 1 else f"{results.suspects:,} are suspect, and come"
    return f"{found} {suspects} first."


def _hit(hit: Hit) -> Markup:
    matched = f"matches the {hit.field.replace('_', ' ')}" + (f", turn {hit.turn:,}" if (hit.turn or 1) > 1 else "")
    facts = " · ".join(filter(None, (hit.service, hit.user_id, moment(hit.start_time), matched)))
    head = element(
        "header",
        verdict_badge(hit.verdict) if hit.verdict else badge("Trace, no session"),
        badge(MARK_LABELS[hit.mark]) if hit.mark else None,
        element("strong", shortened(hit.id, 80)),
        element("span", shortened(facts, 200), kind="muted small"),
    )
    lines = {
        "Asked" if hit.verdict else "Name": highlighted(hit.question),
        "Told": highlighted(hit.answer),
        "Why": element("strong", hit.reason) if hit.verdict not in ("healthy", None) else "",
    }
    pairs = (element("dt", label) + element("dd", text) for label, text in lines.items() if text)
    url = page_url("session", id=hit.id, span=hit.span_id, turn=hit.turn)
    return element("a", head, element("dl", *pairs, kind="statements"), kind="hit", href=url)
