"""What surrounds every page: the style, the menu, the title, the search box and the notice of new data."""

from itertools import groupby
from pathlib import Path

import streamlit as st

from tracemelon.dashboard.server.current import current_store
from tracemelon.dashboard.ui.address import as_parameters, current_selection, go_to, sessions_url
from tracemelon.dashboard.ui.colours import VERDICT_COLOURS
from tracemelon.dashboard.ui.markup import element, link
from tracemelon.dashboard.ui.screens import SCREENS, Screen

_HERE = Path(__file__).parent
_SECONDS_BETWEEN_LOOKS = 3
_COLOUR_VARIABLES = " ".join(f"--tm-{verdict}: {colour};" for verdict, colour in VERDICT_COLOURS.items())


def dress(screen: Screen) -> None:
    st.set_page_config(f"{screen.title} · tracemelon", _HERE / "melon.svg", layout="wide", initial_sidebar_state=200)
    st.logo(_HERE / "wordmark.svg", icon_image=_HERE / "melon.svg", size="large")
    st.html(_HERE / "style.css")
    st.html(f"<style>:root {{ {_COLOUR_VARIABLES} }}</style>")
    with st.sidebar, st.container(key="links"):
        st.components.v2.component("links", js=(_HERE / "links.js").read_text(encoding="utf-8"))()


def show_menu() -> None:
    filters = as_parameters(current_selection().shared().filters())
    with st.sidebar, st.container(gap="xxsmall"):
        for section, screens in groupby(SCREENS, lambda screen: screen.section):
            if section:
                st.html(element("div", section, kind="menu-section"))
                for screen in screens:
                    st.page_link(screen.page(), icon=f":material/{screen.icon}:", query_params=filters, width="stretch")


def show_header(screen: Screen) -> None:
    with st.container(horizontal=True, vertical_alignment="center", horizontal_alignment="right", key="header"):
        if screen.has_own_title:
            st.html(link("← Sessions", sessions_url()))
        else:
            st.title(screen.title, anchor=False)
        with st.container(width="content"):
            _show_notice_of_change(current_store().version)
        _show_search_box(st.query_params.get("q", "") if screen.name == "search" else "")


@st.fragment(run_every=_SECONDS_BETWEEN_LOOKS)
def _show_notice_of_change(shown_version: int) -> None:
    """The page stays still until asked: rows must not move under someone who is reading them."""
    if current_store().version != shown_version and st.button("New data · refresh", icon=":material/refresh:"):
        st.rerun()


def _show_search_box(searched: str) -> None:
    if not st.session_state.pop("has_typed_search", False):
        st.session_state["search_box"] = searched
    text = st.text_input(
        "Search",
        key="search_box",
        on_change=lambda: st.session_state.update(has_typed_search=True),
        placeholder="Search answers, or paste an id",
        icon=":material/search:",
        label_visibility="collapsed",
        width=290,
    )
    if text.strip() != searched.strip():
        go_to("search", q=text.strip() or None)
