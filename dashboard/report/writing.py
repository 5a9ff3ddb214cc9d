"""The report's data as a document, in the order that it is read."""

from tracemelon.dashboard.report import failures, sections
from tracemelon.dashboard.report.document import Document
from tracemelon.dashboard.report.links import Links
from tracemelon.dashboard.report.opening import headline_and_colour, opening, scope
from tracemelon.queries.report.model import Report

_SECTIONS = (
    sections.at_a_glance,
    failures.fix_first,
    sections.verdicts,
    failures.changes,
    sections.detection_gaps,
    sections.budgets,
    sections.approvals,
    sections.cost_and_latency,
    sections.unchecked,
)


def write(report: Report, base_url: str) -> Document:
    links = Links(report, base_url)
    headline, colour = headline_and_colour(report)
    written = [section(report, links) for section in _SECTIONS] if report.sessions else []
    return Document(f"Agent reliability, {report.week}", scope(report), headline, colour, opening(report), written)
