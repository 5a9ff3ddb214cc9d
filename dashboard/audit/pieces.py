"""Small things that several of these pages use."""

from collections.abc import Mapping
from typing import TypeVar

import streamlit as st
from markupsafe import Markup

from tracemelon.dashboard.ui.address import bound_to_address, page_url, sessions_url
from tracemelon.dashboard.ui.colours import VERDICT_COLOURS
from tracemelon.dashboard.ui.formats import counted
from tracemelon.dashboard.ui.markup import code, element, link
from tracemelon.queries.browse.coverage import advice

Option = TypeVar("Option", bound=str)

BAD, SERIOUS, WARNING = VERDICT_COLOURS["erroring"], "#e07b39", VERDICT_COLOURS["degraded"]
GOOD, UNSURE = VERDICT_COLOURS["healthy"], VERDICT_COLOURS["unverified"]


def choice(parameter: str, label: str, options: Mapping[Option, str]) -> Option:
    """A row of buttons whose choice is kept in the address. The first is the default."""
    chosen = next((option for option in options if option == st.query_params.get(parameter)), next(iter(options)))
    st.segmented_control(
        label,
        list(options),
        format_func=options.__getitem__,
        required=True,
        label_visibility="collapsed",
        **bound_to_address(parameter, chosen),
    )
    return chosen


def show_note(*parts: str | None) -> None:
    if any(parts):
        st.html(element("div", sentences(*parts), kind="muted small"))


def sentences(*parts: str | None) -> Markup:
    return Markup(" ").join(filter(None, parts))


def with_code(text: str) -> Markup:
    """Our own sentence, whose backticks mark attribute names."""
    return Markup().join(code(part) if place % 2 else part for place, part in enumerate(text.split("`")))


def muted_note(count: int, noun: str = "finding") -> str | None:
    if not count:
        return None
    return Markup("Left out: {} that {} mutes.").format(counted(count, noun), link("the policy", page_url("policy")))


def lacks_note(lacks: Mapping[str, int]) -> str | None:
    """What is missing, each leading to the sessions that lack it."""
    links = [
        link(f"{advice().lacks[lack].title.lower()} in {counted(sessions, 'session')}", sessions_url(lacks=lack))
        for lack, sessions in lacks.items()
    ]
    return Markup("Missing: {}.").format(Markup(", ").join(links)) if links else None
