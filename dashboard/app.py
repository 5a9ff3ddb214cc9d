"""The dashboard's entry script: the menu, the search box and the shared filters around whichever page is open."""

import streamlit as st

from tracemelon.dashboard.ui import frame
from tracemelon.dashboard.ui.blocks import show_empty
from tracemelon.dashboard.ui.data import ask
from tracemelon.dashboard.ui.filters import show_filters
from tracemelon.dashboard.ui.screens import SCREENS, screen_named
from tracemelon.queries.browse.extent import extent
from tracemelon.queries.errors import UserError
from tracemelon.queries.review.elsewhere import outdated_notice

page = st.navigation([screen.page() for screen in SCREENS], position="hidden")
screen = screen_named(page.url_path)
stored = ask(extent)
if screen.needs_data and not stored.traces:
    screen = screen_named("upload")

frame.dress(screen)
try:
    frame.show_menu()
    frame.show_header(screen)
    if notice := ask(outdated_notice):
        st.warning(notice)
    show_filters(screen.filters, stored)
    screen.show()
except UserError as error:
    show_empty("This cannot be shown", str(error), ("Start again", "?"))
