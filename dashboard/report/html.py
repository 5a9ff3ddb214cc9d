"""The document as HTML: a file that needs nothing else, or the part of it that the dashboard shows."""

from base64 import b64encode
from functools import cache
from math import ceil
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from tracemelon.dashboard.report.document import Document
from tracemelon.dashboard.ui.colours import GREEN_SPAN, RED_SPAN, VERDICT_COLOURS
from tracemelon.dashboard.ui.formats import number, percent
from tracemelon.queries.report.model import WeekTotals
from tracemelon.queries.verdicts import VERDICT_LABELS


def as_html_file(document: Document) -> str:
    return _templates().get_template("file.html.jinja").render(document=document, in_dashboard=False)


def as_html_fragment(document: Document) -> str:
    return _templates().get_template("report.html.jinja").render(document=document, in_dashboard=True)


def _axis_top(trend: list[WeekTotals]) -> float:
    """The next tenth above every interval."""
    return ceil(10 * max(week.failed.high for week in trend if week.failed)) / 10


def _svg_address(svg: str) -> str:
    return f"data:image/svg+xml;base64,{b64encode(svg.encode()).decode()}"


@cache
def _templates() -> Environment:
    templates = Environment(
        loader=FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters |= {
        "kind": lambda value: type(value).__name__,
        "number": number,
        "percent": percent,
        "axis_top": _axis_top,
        "svg_address": _svg_address,
    }
    templates.globals.update(colours=VERDICT_COLOURS, labels=VERDICT_LABELS, green=GREEN_SPAN, red=RED_SPAN, zip=zip)
    return templates
