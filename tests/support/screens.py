"""Opens the dashboard's pages from its entry script, without a browser."""

import html
import re
from pathlib import Path

from streamlit.testing.v1 import AppTest
from streamlit.util import calc_hash

from tracemelon import dashboard
from tracemelon.dashboard.server.current import use_store


def open_screen(store, name, **parameters):
    use_store(store)
    app = AppTest.from_file(str(Path(dashboard.__file__).with_name("app.py")), default_timeout=120)
    app._page_hash = calc_hash(name)  # switch_page takes only pages that are files
    app.query_params.update(parameters)
    app.run()
    assert not app.exception
    return app


def html_of(app):
    return "\n".join(block.proto.body for block in app.main.get("html"))


def text_of(app):
    """What the page's tables, tiles, headings and empty states say."""
    return _text(html_of(app))


def rows_of(app):
    """The cells of every table row on the page, as text."""
    rows = (re.findall("<td.*?</td>", row, re.DOTALL) for row in html_of(app).split("<tr>"))
    return [list(map(_text, cells)) for cells in rows if cells]


def links_of(app):
    return [html.unescape(url) for url in re.findall('href="([^"]*)"', html_of(app))]


def _text(markup):
    return " ".join(html.unescape(re.sub("<[^>]*>", " ", markup)).split())
