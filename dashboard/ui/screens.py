"""The dashboard's pages. Each is the module of its name in dashboard/screens/, imported when it is first opened."""

from importlib import import_module

import msgspec
import streamlit as st

from tracemelon.queries.selection import SHARED_FILTERS

HOME = "overview"


class Screen(msgspec.Struct, frozen=True):
    name: str
    title: str
    icon: str
    section: str | None  # its heading in the menu; None keeps it out of the menu
    filters: tuple[str, ...] = SHARED_FILTERS  # the shared filters that it obeys, which are shown above it
    needs_data: bool = True  # with an empty store, the upload page is shown in its place
    has_own_title: bool = False

    def show(self) -> None:
        import_module(f"tracemelon.dashboard.screens.{self.name}").show()

    def page(self) -> st.Page:
        return st.Page(self.show, title=self.title, url_path=self.name, default=self.name == HOME)

    @property
    def path(self) -> str:
        return "" if self.name == HOME else self.name


SCREENS = (
    Screen("overview", "Overview", "donut_large", "Browse"),
    Screen("sessions", "Sessions", "forum", "Browse"),
    Screen("traces", "Traces", "account_tree", "Browse"),
    Screen("gaps", "Detection gaps", "visibility_off", "Improve"),
    Screen("coverage", "Coverage", "rule", "Improve"),
    Screen("budgets", "Budgets", "speed", "Audit"),
    Screen("approvals", "Approvals", "approval", "Audit"),
    Screen("checklist", "Checklist", "checklist", "Audit"),
    Screen("report", "Weekly report", "summarize", "Audit", filters=()),
    Screen("upload", "Upload", "upload", "Set up", filters=(), needs_data=False),
    Screen("policy", "Policy", "policy", "Set up", filters=(), needs_data=False),
    Screen("search", "Search", "search", None, filters=()),
    Screen("session", "Session", "forum", None, filters=(), has_own_title=True),
)


def screen_named(name: str) -> Screen:
    return next(screen for screen in SCREENS if name in (screen.name, screen.path))
