"""The page, HTML, Markdown and JSON against plain SQL, on the demo's store."""

import json
import re
import shutil
from datetime import date
from pathlib import Path

import pytest
from click.testing import CliRunner
from markdown_it import MarkdownIt
from streamlit.testing.v1 import AppTest

from tracemelon.cli.main import tracemelon
from tracemelon.dashboard.server.current import use_store
from tracemelon.queries.report.building import build_report
from tracemelon.queries.verdicts import VERDICT_LABELS

WEEK = "(FROM sessions WHERE start_time >= '2026-12-14' AND start_time < '2026-12-21')"


@pytest.fixture(scope="module")
def run(demo_store_path, tmp_path_factory):
    copy = shutil.copy(demo_store_path, tmp_path_factory.mktemp("agreement"))
    return lambda *arguments: CliRunner().invoke(tracemelon, ["report", *map(str, arguments), "--db", copy])


@pytest.fixture(scope="module")
def data(run):
    return json.loads(run("--format", "json", "--week", "2026-W51").stdout)


@pytest.fixture
def report_page(demo_store):
    use_store(demo_store)
    page = AppTest.from_string("from tracemelon.dashboard.screens.report import show\nshow()", default_timeout=60)
    page.query_params["week"] = "2026-W51"
    return page.run()


def row(store, sql):
    return tuple(store.query(sql).to_pylist()[0].values())


def verdicts_by_sql(store, where="true"):
    counts = ", ".join(f"count(*) FILTER (verdict = '{verdict}')" for verdict in VERDICT_LABELS)
    return dict(zip(VERDICT_LABELS, row(store, f"SELECT {counts} FROM {WEEK} WHERE {where}"), strict=True))


def tables_in(html):
    rows = re.findall(r"<tr>(.*?)</tr>", html, re.DOTALL)
    return [[re.sub(r"<.*?>", "", cell) for cell in re.findall(r"<t[dh]\b.*?>(.*?)</t[dh]>", row)] for row in rows]


def verdicts_in(html):
    by_label = {cells[0]: cells[1] for cells in tables_in(html)}
    return {verdict: int(by_label[label]) for verdict, label in VERDICT_LABELS.items()}


def shown_on(page):
    assert not page.exception
    return page.main.get("html")[-1].proto.body


def test_every_format_counts_verdicts_as_plain_sql_does(run, data, demo_store, report_page):
    html = run("--format", "html", "--week", "2026-W51").stdout
    markdown = MarkdownIt("commonmark").enable("table").render(run("--week", "2026-W51").stdout)
    expected = verdicts_by_sql(demo_store)
    assert all(expected.values())
    assert data["verdicts"] == expected
    assert verdicts_in(html) == verdicts_in(markdown) == verdicts_in(shown_on(report_page)) == expected
    assert tables_in(shown_on(report_page)) == tables_in(html)
    assert [cells[0] for cells in tables_in(markdown)[9:]] == [cells[0] for cells in tables_in(html)]


@pytest.mark.parametrize(("column", "value"), [("service", "hr-helpdesk"), ("agent", "support")])
def test_filters(run, demo_store, report_page, column, value):
    expected = verdicts_by_sql(demo_store, f"{column} = '{value}'")
    assert (
        json.loads(run("--format", "json", "--week", "2026-W51", f"--{column}", value).stdout)["verdicts"] == expected
    )
    assert verdicts_in(shown_on(report_page.selectbox(f"report_{column}").select(value).run())) == expected


def test_the_week_picker(report_page):
    assert "the data ends on Tuesday 22 Dec 2026" in shown_on(
        report_page.selectbox("report_week").select("2026-W52").run()
    )


def test_the_other_figures_agree_with_plain_sql(data, demo_store):
    def of(table, *figures):
        return row(demo_store, f"SELECT {', '.join(figures)} FROM {table} SEMI JOIN {WEEK} USING (session_id)")

    assert (data["claimed_success"]["count"], data["usage"]["spend"]["cost_usd"]) == pytest.approx(
        of("sessions", "count(*) FILTER (red_spans = 0)", "sum(cost_usd)")
    )
    assert (data["waste"]["failed"]["cost_usd"], data["usage"]["median_seconds"]) == pytest.approx(
        of("sessions", "sum(cost_usd) FILTER (verdict IN ('erroring', 'silent_failure'))", "median(active_seconds)")
    )
    assert (data["detection_gaps"][0]["failures"], sum(tool["with_contract"] for tool in data["tools"])) == of(
        "tool_calls",
        "count(*) FILTER (outcome IN ('error', 'degraded'))",
        "count(contract_status) FILTER (outcome <> 'not_run')",
    )
    assert (data["approvals"]["approved"], data["approvals"]["longest_wait_seconds"]) == of(
        "approvals", "count(*) FILTER (decision = 'approved')", "max(wait_seconds)"
    )
    assert (data["approvals"]["median_wait_seconds"],) == of(
        "approvals", "median(wait_seconds) FILTER (approver_type = 'human')"
    )
    assert (sum(len(violation["cases"]) for violation in data["violations"]),) == of(
        "findings", "count(*) FILTER (family = 'approvals')"
    )
    assert (sum(budget["exhausted"] for budget in data["budgets"]),) == of(
        "budgets", "count(*) FILTER (state = 'exhausted')"
    )
    assert (data["fix_first"][0]["harmed"],) == of(
        "tool_calls", "count(DISTINCT session_id) FILTER (tool = 'get_leave_balance' AND outcome = 'error')"
    )


def test_the_demo_opens_on_its_last_complete_week_which_was_worse(demo_store):
    report = build_report(demo_store, "UTC", today=date(2027, 3, 1))
    assert (report.week, report.partial, report.comparison.direction) == ("2026-W51", [], "worse")
    assert (report.fix_first[0].tool, report.fix_first[0].trend, len(report.fix_first)) == (
        "get_leave_balance",
        "growing",
        5,
    )


@pytest.mark.parametrize(("name", "opening"), [("r.html", "<!doctype"), ("r.md", "# Agent"), ("r.json", "{")])
def test_the_format_follows_the_file_name(run, tmp_path, name, opening):
    assert run("-o", tmp_path / name).exit_code == 0
    assert (tmp_path / name).read_text(encoding="utf-8").startswith(opening)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("--week", "39"), "no ISO week"),
        (("--base-url", "traces"), "dashboard's address"),
        (("-o", "no/such/r"), "no/such"),
    ],
)
def test_bad_options_get_a_plain_error(run, arguments, message):
    result = run(*arguments)
    assert result.exit_code != 0
    assert message in result.stderr


def test_a_missing_store_is_not_created(tmp_path):
    result = CliRunner().invoke(tracemelon, ["report", "--db", str(tmp_path / "none.duckdb")])
    assert (result.exit_code, list(tmp_path.iterdir())) == (1, [])


def test_the_file_opens_offline_with_its_chart(run, page, tmp_path):
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    run("--week", "2026-W51", "-o", file := Path(tmp_path, "report.html"))
    page.goto(file.as_uri())
    assert requests == [file.as_uri()]
    assert page.locator("svg rect").count() == 16
    assert page.locator("script").count() == 0
