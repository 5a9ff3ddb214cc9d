"""Widgets whose value is a parameter of the address."""

from collections.abc import Mapping
from typing import TypeVar

import streamlit as st

from tracemelon.dashboard.ui.address import bound_to_address

Option = TypeVar("Option", bound=str)


def choice(parameter: str, label: str, options: Mapping[Option, str]) -> Option:
    """A row of buttons, one of which is always pressed. The first is the default."""
    first = next(iter(options))
    return optional_choice(parameter, label, options, first) or first


def optional_choice(
    parameter: str, label: str, options: Mapping[Option, str], default: Option | None = None
) -> Option | None:
    """A row of buttons. Without a default, a second click releases the pressed one."""
    chosen = next((option for option in options if option == st.query_params.get(parameter)), default)
    st.segmented_control(
        label,
        list(options),
        format_func=options.__getitem__,
        required=default is not None,
        label_visibility="collapsed",
        **bound_to_address(parameter, chosen),
    )
    return chosen


def typed_text(parameter: str, label: str, width: int) -> str:
    text = st.query_params.get(parameter, "").strip()
    st.text_input(
        label, placeholder=label, label_visibility="collapsed", width=width, **bound_to_address(parameter, text)
    )
    return text
