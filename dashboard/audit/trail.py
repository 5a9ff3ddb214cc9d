"""The audit trail, its filters and its export."""

from functools import partial

import msgspec
import streamlit as st
from markupsafe import Markup

from tracemelon.dashboard.audit.pieces import BAD, GOOD, SERIOUS, WARNING
from tracemelon.dashboard.server.current import current_store
from tracemelon.dashboard.ui.address import changed_url, page_url, session_url
from tracemelon.dashboard.ui.blocks import show_empty, show_note
from tracemelon.dashboard.ui.choices import choice, typed_text
from tracemelon.dashboard.ui.colours import NEUTRAL
from tracemelon.dashboard.ui.data import ask
from tracemelon.dashboard.ui.formats import duration, moment, shortened, words
from tracemelon.dashboard.ui.markup import (
    badge,
    code,
    element,
    link,
    muted,
    outcome_badge,
    rule_badge,
    sentences,
    stacked,
)
from tracemelon.dashboard.ui.tables import PAGE_SIZE, Column, current_offset, show_pager, show_table
from tracemelon.queries.audit.approvals.trail import (
    Entry,
    TrailFilter,
    count_entries,
    entries,
    trail_as_csv,
    trail_as_json,
)
from tracemelon.queries.selection import Selection

DECISIONS = {
    "approved": ("Approved", GOOD),
    "rejected": ("Rejected", SERIOUS),
    "pending": ("Pending", WARNING),
    "none": ("Not asked", BAD),
}
_BASES = {
    "inferred": "inferred from what followed",
    "standing": "under a standing approval",
    "reused": "on another call's approval",
}
_MOST_CHARACTERS = 300
_DOWNLOAD = ":material/download:"


def show_trail(selection: Selection) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        only = _filter()
        total = ask(count_entries, selection, only)
        for suffix, export, mime in (("csv", trail_as_csv, "text/csv"), ("json", trail_as_json, "application/json")):
            content = partial(export, current_store(), selection, only)
            st.download_button(
                suffix.upper(),
                content,
                f"approvals.{suffix}",
                mime,
                on_click="ignore",
                disabled=not total,
                icon=_DOWNLOAD,
            )
    if only.approver:
        everyone = link("Show every approver", changed_url(approver=None))
        show_note(f"Decided by {only.approver}.", everyone)
    if not total:
        whole = page_url("approvals", view="trail")
        show_empty(
            "No request matches", "Choose another decision, or clear the search.", ("Show the whole trail", whole)
        )
        return
    columns: list[Column[Entry]] = [
        Column("Asked (UTC)", _asker, "nowrap"),
        Column("For", _request, "wide below"),
        Column("Decision", _decision),
        Column("What then ran", _aftermath),
    ]
    page = ask(entries, selection, only, PAGE_SIZE, current_offset(total))
    show_table(page, columns, lambda entry: session_url(entry.session_id, entry.span_id))
    show_pager(total)


def _filter() -> TrailFilter:
    labels = {decision: label for decision, (label, _) in DECISIONS.items()}
    shown = choice("show", "Decision", {"all": "All", **labels, "violations": "Violations"})
    text = typed_text("text", "User, approver or argument", 230)
    approver = st.query_params.get("approver")
    return TrailFilter(shown if shown in DECISIONS else None, approver, shown == "violations", text)


def _asker(entry: Entry) -> str:
    who = [f"by {entry.agent}" if entry.agent else None, f"for {entry.user_id}" if entry.user_id else None]
    lines = (element("div", shortened(line, 24), kind="muted small") for line in who if line)
    return element("div", moment(entry.asked_time), *lines)


def _request(entry: Entry) -> str:
    risk = muted(words(entry.risk_class or "unclassified").lower())
    return Markup().join(
        [
            element("div", sentences(element("strong", entry.tool or "An unnamed call"), risk)),
            _quoted("", entry.arguments) or element("div", "Arguments not recorded", kind="muted small"),
            _quoted("Draft", entry.draft),
        ]
    )


def _decision(entry: Entry) -> str:
    label, colour = ("Always allowed", NEUTRAL) if entry.basis == "standing" else DECISIONS[entry.decision]
    details = []
    if entry.decision in ("approved", "rejected"):
        kind = f" ({entry.approver_type})" if entry.approver_type not in (None, "human") else ""
        wait = "" if entry.wait_seconds is None else f" after {duration(entry.wait_seconds)}"
        details.append(f"by {entry.approver or 'an unknown approver'}{kind}{wait}")
    if entry.basis in _BASES and entry.decision != "pending":
        details.append(_BASES[entry.basis])
    if entry.reason:
        details.append(f"“{shortened(entry.reason, _MOST_CHARACTERS)}”")
    return stacked(badge(label, colour), ", ".join(details))


def _aftermath(entry: Entry) -> str:
    changed = entry.ran_arguments if entry.ran_arguments != entry.arguments else None
    badges = [outcome_badge(entry.outcome) if entry.outcome else muted("Unknown"), *map(rule_badge, entry.violations)]
    return sentences(*badges) + _quoted("Ran with", changed)


def _quoted(label: str, text: str | None) -> Markup:
    if text is None:
        return Markup()
    return element("div", sentences(muted(label) if label else None, code(shortened(_spaced(text), _MOST_CHARACTERS))))


def _spaced(text: str) -> str:
    """JSON with a space after each comma and colon, so that a line breaks between its parts."""
    try:
        return msgspec.json.format(text, indent=0)
    except (msgspec.DecodeError, RecursionError):
        return text
