"""Policy: see the stored one, edit or upload another, apply it, and see what changed."""

import re

import streamlit as st

from tracemelon.dashboard.audit.policy_changes import show_change
from tracemelon.dashboard.server.current import current_store
from tracemelon.dashboard.ui.blocks import show_note
from tracemelon.dashboard.ui.formats import counted, shortened
from tracemelon.dashboard.ui.quoting import literal
from tracemelon.queries.audit.policy_change import Change, change_between, snapshot
from tracemelon.queries.errors import UserError
from tracemelon.queries.policy.draft import draft_policy
from tracemelon.queries.policy.parse import parse_policy
from tracemelon.queries.policy.seen import seen_tools

_TEXT, _UPLOAD, _REFUSAL, _APPLIED = "policy-text", "policy-upload", "policy-refusal", "policy-applied"
_EXAMPLE = '[budgets]\nsteps = 25\n\n[tools.issue_refund]\nrisk_class = "financial"'


def show() -> None:
    stored = current_store().policy_source()
    st.session_state.setdefault(_TEXT, stored)
    show_note("The policy sets limits, risk classes, roles, prices and mutes. Every page and command judges by it.")
    with st.container(horizontal=True, gap="xsmall"):
        wants_to_apply = st.button("Apply", type="primary")
        st.button("Start from the draft", on_click=lambda: _edit(draft_policy(seen_tools(current_store()))))
        st.button("Back to the stored policy", on_click=lambda: _edit(current_store().policy_source()))
        with st.popover("Upload a file"):
            st.file_uploader("A policy in TOML", key=_UPLOAD, max_upload_size=2, on_change=_take_upload)
        st.download_button(
            "Download",
            current_store().policy_source,
            "policy.toml",
            help="The stored policy",
            on_click="ignore",
            disabled=not stored,
        )
    progress, outcome = st.container(), st.empty()
    with st.container(key="policy-editor"):
        text = st.text_area("Policy, in TOML", key=_TEXT, height=520, placeholder=_EXAMPLE)
    if wants_to_apply and text != stored:
        with progress:
            _apply(text)
    with outcome.container():
        _show_outcome(text, stored, wants_to_apply)


def _show_outcome(text: str, stored: str, wants_to_apply: bool) -> None:
    if refusal := st.session_state.pop(_REFUSAL, None):
        _show_refusal(*refusal)
    elif text != stored:
        st.info("This text is not applied yet.")
    elif applied := st.session_state.pop(_APPLIED, None):
        _show_applied(*applied)
    elif not stored:
        st.info("No policy is stored yet. Start from the draft, which lists the tools seen.")
    elif wants_to_apply:
        st.info("This is the stored policy already.")


def _edit(text: str) -> None:
    st.session_state[_TEXT] = text


def _take_upload() -> None:
    """A good file goes into the editor, to be read before it is applied."""
    if file := st.session_state[_UPLOAD]:
        try:
            parse_policy(file.getvalue(), file.name)
            _edit(file.getvalue().decode("utf-8-sig"))
        except UserError as error:
            st.session_state[_REFUSAL] = str(error), file.getvalue().decode("utf-8-sig", "replace")


def _apply(text: str) -> None:
    store = current_store()
    try:
        parse_policy(text, "Policy")
        previous, before = store.policy_source(), snapshot(store)
        doing = f"Judging {counted(len(before.verdicts), 'session')} again. Until that ends, pages use the old policy."
        with st.spinner(doing, show_time=True):
            store.apply_policy(text)
            st.session_state[_APPLIED] = previous, change_between(before, snapshot(store))
    except UserError as error:
        st.session_state[_REFUSAL] = str(error), text
    else:
        st.rerun()


def _show_applied(previous: str, change: Change) -> None:
    st.success(f"Applied. It holds for {counted(change.sessions, 'stored session')}, and for all that arrive.")
    if previous:
        st.button("Put the previous policy back in the editor", on_click=_edit, args=(previous,))
    if change.sessions:
        show_change(change)


def _show_refusal(message: str, text: str) -> None:
    st.error(f"Refused. The stored policy stays as it was.\n\n{literal(message)}")
    if place := re.search(r", line (\d+): ", message):
        st.code(_lines_around(int(place[1]), text), language=None)


def _lines_around(wrong: int, text: str) -> str:
    """The editor shows no line numbers."""
    near = list(enumerate(text.split("\n"), 1))[max(0, wrong - 3) : wrong + 2]
    return "\n".join(f"{'>' if number == wrong else ' '} {number:4}  {shortened(line, 200)}" for number, line in near)
