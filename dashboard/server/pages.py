"""The Streamlit app, set up to make no outside request."""

from collections.abc import Sequence
from pathlib import Path

import streamlit as st
from starlette.routing import Route
from starlette.types import ASGIApp
from streamlit.web.bootstrap import load_config_options

from tracemelon.ingest.limits import MAX_UPLOAD_BYTES, MIB

_DASHBOARD = Path(__file__).parents[1]

_SETTINGS = {
    "browser.gatherUsageStats": False,
    "client.toolbarMode": "viewer",
    "client.showErrorLinks": False,
    "global.developmentMode": False,
    "logger.level": "warning",
    "runner.magicEnabled": False,
    "runner.postScriptGC": False,  # it is 60 of each rerun's 70 ms
    "server.baseUrlPath": "",
    "server.enableAgentApi": False,
    "server.fileWatcherType": "none",
    "server.headless": True,
    "server.maxUploadSize": MAX_UPLOAD_BYTES // MIB,
    "theme.base": str(_DASHBOARD / "ui" / "theme.toml"),
}


def pages(routes: Sequence[Route]) -> ASGIApp:
    load_config_options(_SETTINGS)
    return st.App(_DASHBOARD / "app.py", routes=routes)
