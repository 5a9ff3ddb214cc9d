"""The formats that a report is written in, by their file endings."""

from collections.abc import Callable
from typing import NamedTuple

import msgspec

from tracemelon.dashboard.report.html import as_html_file
from tracemelon.dashboard.report.markdown import as_markdown
from tracemelon.dashboard.report.writing import write
from tracemelon.queries.report.model import Report


class Format(NamedTuple):
    label: str
    media_type: str
    render: Callable[[Report, str], str]  # given the dashboard's address


FORMATS = {
    "html": Format("HTML", "text/html", lambda report, url: as_html_file(write(report, url))),
    "md": Format("Markdown", "text/markdown", lambda report, url: as_markdown(write(report, url))),
    "json": Format(
        "JSON", "application/json", lambda report, url: msgspec.json.format(msgspec.json.encode(report)).decode() + "\n"
    ),
}
