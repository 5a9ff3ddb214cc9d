"""Success as the spans claim it, beside success as it was."""

from tracemelon.dashboard.ui.blocks import show_no_sessions


def show() -> None:
    show_no_sessions()
