"""Links from a report into the dashboard."""

from datetime import datetime
from urllib.parse import quote, urlencode

from tracemelon.dashboard.report.document import Link, Name, Text
from tracemelon.queries.report.building import selection_of
from tracemelon.queries.report.model import Case, Report
from tracemelon.queries.report.weeks import Week


class Links:
    def __init__(self, report: Report, base_url: str) -> None:
        self._base = quote(base_url.rstrip("/"), safe=":/%@[]")
        self._week = selection_of(Week(report.first_day), report.time_zone, report.service, report.agent)

    def session(self, case: Case) -> Link:
        query = urlencode({"id": case.session_id} | ({"span": case.span_id} if case.span_id else {}))
        return Link(Name(case.session_id), f"{self._base}/session?{query}")

    def sessions(self, label: str, **filters: str | None) -> Link:
        """To the week's sessions that match. A None leaves the report's own filter as it is."""
        selection = self._week.but(**{name: value for name, value in filters.items() if value is not None})
        parameters = {
            name: value.isoformat().removesuffix("T00:00:00") if isinstance(value, datetime) else value
            for name, value in selection.filters().items()
        }
        return Link(label, f"{self._base}/sessions?{urlencode(parameters, doseq=True)}")

    def count(self, count: int, **filters: str | None) -> Text:
        return self.sessions(f"{count:,}", **filters) if count else "0"
