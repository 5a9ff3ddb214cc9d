from datetime import datetime

import pytest
from opentelemetry.sdk.trace import TracerProvider

from tracemelon.dashboard.browse.recipe import contract_recipe
from tracemelon.dashboard.ui import formats
from tracemelon.dashboard.ui.markup import link, stacked
from tracemelon.dashboard.ui.quoting import literal


@pytest.mark.parametrize(
    ("part", "whole", "shown"),
    [(0, 5, "0%"), (1, 1000, "<1%"), (999, 1000, ">99%"), (5, 5, "100%"), (0, 0, "–"), (None, 5, "–")],
)
def test_a_percentage_never_rounds_a_failure_away(part, whole, shown):
    assert formats.percent(part, whole) == shown


@pytest.mark.parametrize(
    ("since", "until", "shown"),
    [
        ("2026-12-14", "2026-12-15", "14 Dec 2026"),
        ("2026-12-14", "2026-12-21", "14 Dec – 20 Dec 2026"),
        ("2026-12-28", "2027-01-04", "28 Dec 2026 – 3 Jan 2027"),
        ("2026-12-14T09:00", "2026-12-14T10:00", "14 Dec, 09:00 – 14 Dec 2026, 10:00"),
    ],
)
def test_a_period_names_its_last_day(since, until, shown):
    assert formats.period(datetime.fromisoformat(since), datetime.fromisoformat(until)) == shown


def test_trace_text_stays_text():
    assert literal("a ``b``\n\n![c](d)") == "``` a ``b`` ![c](d) ```"
    assert stacked("<b>a</b>", None) == "<div>&lt;b&gt;a&lt;/b&gt;</div>"
    assert link("a", './?q="b"') == '<a href="./?q=&#34;b&#34;">a</a>'


@pytest.mark.parametrize(
    ("error", "status", "cause"),
    [(None, "ok", None), (PermissionError, "denied", "permission_denied"), (KeyError, "error", "KeyError")],
)
def test_the_recipe_runs_and_marks_the_span(error, status, cause):
    def get_leave():
        if error:
            raise error
        return []

    names = {"hr_get_leave": get_leave}
    exec(contract_recipe("hr.get-leave"), names)
    with TracerProvider().get_tracer("test").start_as_current_span("tool") as span:
        assert names["hr_get_leave_with_contract"]()["status"] == status
    assert (span.attributes["agent.tool.status"], span.attributes.get("error.type")) == (status, cause)
    assert span.status.is_ok == (error is None)


@pytest.mark.parametrize("tool", ["import", "3d_render", "연차 조회", ""])
def test_a_tool_name_that_is_no_identifier_is_left_out_of_the_recipe(tool):
    assert contract_recipe(tool) == contract_recipe("my_tool")
