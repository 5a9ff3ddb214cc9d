"""A reviewer's mark on a session, and the post-mortem to take away."""

import re
from typing import cast

import streamlit as st

from tracemelon.dashboard.review import wording
from tracemelon.dashboard.review.media import Markdown
from tracemelon.dashboard.review.post_mortem import post_mortem
from tracemelon.dashboard.server.current import current_store
from tracemelon.dashboard.ui.labels import MARK_LABELS
from tracemelon.ingest.store.interface import ReviewStatus
from tracemelon.queries.review.model import Review, Session

_LONGEST_NOTE = 4000


def show_mark_form(session: Session) -> None:
    mark, statuses = session.mark, list(MARK_LABELS)
    # A new key closes the popover, and shows what is stored rather than what was typed.
    key = f"mark {session.session_id} {mark.time if mark else ''}"
    with st.popover("Follow up", icon=":material/flag:", key=f"{key} popover"), st.form(key, border=False):
        chosen = statuses.index(mark.status) if mark else 0
        status = st.radio("This session is", statuses, chosen, MARK_LABELS.__getitem__, horizontal=True)
        note = st.text_area("Note", mark.note if mark else "", max_chars=_LONGEST_NOTE)
        with st.container(horizontal=True):
            is_saved = st.form_submit_button("Save", type="primary")
            is_removed = mark is not None and st.form_submit_button("Remove the mark")
    if is_saved or is_removed:
        current_store().set_review(session.session_id, cast(ReviewStatus, status) if is_saved else None, note.strip())
        st.rerun()


def show_download(review: Review) -> None:
    name = re.sub(r"[^\w-]+", "-", wording.identity(review))[:80]
    st.download_button(
        "Post-mortem",
        lambda: post_mortem(review, Markdown()),
        f"post-mortem-{name}.md",
        "text/markdown",
        help="This review as Markdown, with obvious secrets masked",
        on_click="ignore",
        icon=":material/download:",
    )
