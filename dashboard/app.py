"""The dashboard's entry script: the menu, the search box and the shared filters around whichever page is open."""

from pathlib import Path

import streamlit as st

from tracemelon.dashboard import ui
from tracemelon.dashboard.ui.address import as_parameters, current_selection
from tracemelon.dashboard.ui.screens import SCREENS, screen_named

ASSETS = Path(ui.__file__).parent

page = st.navigation([screen.page() for screen in SCREENS], position="hidden")
screen = screen_named(page.url_path)
st.set_page_config(f"{screen.title} · tracemelon", ASSETS / "melon.svg", layout="wide", initial_sidebar_state=210)
st.html(ASSETS / "style.css")
with st.sidebar:
    for entry in SCREENS:
        if entry.section:
            st.page_link(entry.page(), query_params=as_parameters(current_selection().shared().filters()))
    st.components.v2.component("links", js=(ASSETS / "links.js").read_text(encoding="utf-8"))()
if not screen.has_own_title:
    st.title(screen.title, anchor=False)
page.run()
