"""The URL is the only record of what is selected, so any view can be bookmarked or sent to a colleague."""

from contextlib import suppress
from datetime import UTC, datetime, time
from typing import Any
from urllib.parse import urlencode

import streamlit as st

from tracemelon.dashboard.ui.screens import screen_named
from tracemelon.queries.errors import UserError
from tracemelon.queries.selection import MANY_VALUED, Selection


def current_selection() -> Selection:
    """The shared filters, and any drill-downs in the URL."""
    found: dict[str, Any] = {}
    for name in Selection.__struct_fields__:
        if values := [value for value in st.query_params.get_all(name) if value]:
            found[name] = tuple(dict.fromkeys(values)) if name in MANY_VALUED else values[-1]
    for name in found.keys() & {"since", "until"}:
        found[name] = _time(name, found[name])
    return Selection(**found)


def change_address(**changes: Any) -> None:
    """Sets parameters of the open page, and returns to the first page of its table. None removes one."""
    st.query_params.from_dict(_changed(changes))


def page_url(page: str, selection: Selection | None = None, /, **parameters: Any) -> str:
    """A link that carries the selection (the shared filters unless one is given), with parameters added or replaced."""
    filters = (current_selection().shared() if selection is None else selection).filters()
    query = urlencode(as_parameters(filters | parameters), doseq=True)
    return f"./{screen_named(page).path}?{query}".removesuffix("?")


def sessions_url(selection: Selection | None = None, /, **filters: Any) -> str:
    """The sessions behind a number: `sessions_url(rule="tool_loop")`."""
    return page_url("sessions", selection, **filters)


def session_url(session_or_trace_id: str, span_id: str | None = None) -> str:
    return page_url("session", id=session_or_trace_id, span=span_id)


def changed_url(**changes: Any) -> str:
    """A link that does what `change_address` does."""
    return "?" + urlencode(_changed(changes), doseq=True)


def bound_to_address(name: str, value: Any) -> dict[str, Any]:
    """The arguments that make a widget show `value`, and write what is chosen to the URL's parameter `name`."""
    key = f"address_{name}"
    st.session_state[key] = value
    return {"key": key, "on_change": lambda: change_address(**{name: st.session_state[key] or None})}


def go_to(page: str, /, **parameters: Any) -> None:
    """Leaves for another page at once, with the shared filters. For a widget's result; elsewhere, use a link."""
    filters = current_selection().shared().filters()
    st.switch_page(screen_named(page).page(), query_params=as_parameters(filters | parameters))


def as_parameters(values: dict[str, Any]) -> dict[str, list[str]]:
    listed = {name: value if isinstance(value, (list, tuple)) else [value] for name, value in values.items()}
    return {name: list(map(_text, items)) for name, items in listed.items() if items and items[0] is not None}


def _changed(changes: dict[str, Any]) -> dict[str, list[str]]:
    kept = {name: st.query_params.get_all(name) for name in st.query_params}
    return as_parameters(kept | {"page": None} | changes)


def _text(value: object) -> str:
    if isinstance(value, datetime):
        return (value.date() if value.time() == time() else value).isoformat()
    return str(value)


def _time(name: str, text: str) -> datetime:
    with suppress(ValueError):
        parsed = datetime.fromisoformat(text)
        if 1000 < parsed.year < 9000:  # leaves room to add and subtract
            return parsed.astimezone(UTC).replace(tzinfo=None) if parsed.tzinfo else parsed
    raise UserError(f"“{name}” in the address is not a time such as 2026-12-14 or 2026-12-14T09:30.")
