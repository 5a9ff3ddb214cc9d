"""A small store in New York's time zone, whose clocks go back on the Sunday of 2026-W44."""

import json
import re
from contextlib import closing
from datetime import date, datetime
from html.parser import HTMLParser
from urllib.parse import parse_qs, urlsplit

import pytest
from markdown_it import MarkdownIt

from support.story import Story, write_dump
from tracemelon.dashboard.report.formats import FORMATS
from tracemelon.ingest.loading import load, sources_in
from tracemelon.ingest.store.local import LocalStore
from tracemelon.queries.report.building import build_report
from tracemelon.queries.report.weeks import Week

ZONE = "America/New_York"
POLICY = f"""
[report]
time_zone = "{ZONE}"
[tools.refund]
risk_class = "financial"
[[mute]]
rule = "unanswered_call"
"""
AWKWARD = "x`` | <img src=//a.example/i> ![i](//a.example/i) </code>\n# 휴가 \x1b[31m\\|"
PRIVATE = ("PRIVATE-QUESTION", "PRIVATE-ANSWER", "PRIVATE-ARGUMENT", "kim@corp.example", "private-user", "4417")


def session(name, time, tool="lookup", answer="PRIVATE-ANSWER", tokens=(100, 20), **result):
    story = Story(name)
    story.now_ns = round(datetime.fromisoformat(time).timestamp() * 1000) * 10**6 - 1_001_000_000
    story.user("PRIVATE-QUESTION", {"user.id": "private-user"})
    call = story.ask(tool, {"key": "PRIVATE-ARGUMENT"})
    if result.pop("is_dropped", False):
        story.call("other")
    else:
        story.run(call, **result)
    story.answer(answer, tokens=tokens)
    story.end()
    return story.spans()


def many(count, name, time, **options):
    return [span for number in range(count) for span in session(f"{name}-{number}", time, **options)]


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    denied = {"returns": {"error": "Permission denied for kim@corp.example"}}
    w40, w41, w46, w47, w49, w50 = (
        f"2026-{day}T12:00Z" for day in ("09-30", "10-07", "11-11", "11-18", "12-02", "12-09")
    )
    spans = [
        *many(8, "old", w40, tool="search", **denied),
        *many(8, "fine", w41),
        *session("before", "2026-10-25T23:59:59.999-04:00"),
        *session("first", "2026-10-26T00:00:00-04:00", returns=[]),
        *session("last", "2026-11-01T23:59:59.999-05:00", raises="TimeoutError: no reply"),
        *session("after", "2026-11-02T00:00:00-05:00"),
        *many(8, "loud", w46, **denied),
        *many(8, "blind", w47, returns=[]),
        *many(3, "dismissed", w49, tool="payslips", **denied),
        *many(2, "balance", w49, tool="balance", answer="You have 4417 days.", **denied),
        *many(2, "profile", w49, tool="profile", **denied),
        *session("muted", w49, is_dropped=True),
        *session("unpriced", w49, tool="refund", tokens=None),
        *session(AWKWARD, w50, tool=AWKWARD, **denied),
        *session("new-year", "2027-01-03T23:00-05:00", tokens=None),
    ]
    folder = tmp_path_factory.mktemp("report")
    with closing(LocalStore(folder / "store.duckdb")) as store:
        store.apply_policy(POLICY)
        load(store, sources_in([write_dump(folder / "dump", spans)]))
        store.set_review("dismissed-0", "false_alarm", "")
        store.set_review("dismissed-1", "false_alarm", "")
        store.set_review("profile-0", "confirmed", "")
        yield store


def report_on(store, label, **filters):
    return build_report(store, ZONE, Week.parse(label), today=date(2027, 2, 1), **filters)


def rendered(report):
    return {name: kind.render(report, "https://traces.example/") for name, kind in FORMATS.items()}


def counts(report):
    return {verdict: count for verdict, count in report.verdicts.items() if count}


def test_sessions_at_the_edges_of_a_week_with_a_clock_change(store):
    assert [counts(report_on(store, f"2026-W{number}")) for number in (43, 44, 45, 53)] == [
        {"healthy": 1},
        {"unverified": 1, "erroring": 1},
        {"healthy": 1},
        {"healthy": 1},
    ]
    assert report_on(store, "2027-W01").sessions == 0


def test_every_week_agrees_with_plain_sql(store):
    sql = f"""
        SELECT strftime(start_time AT TIME ZONE 'UTC' AT TIME ZONE '{ZONE}', '%G-W%V') AS week, count(*) AS sessions
        FROM sessions GROUP BY ALL
    """
    trend = report_on(store, "2026-W47").trend + report_on(store, "2027-W02").trend
    assert {week.week: week.sessions for week in trend if week.sessions} == {
        row["week"]: row["sessions"] for row in store.query(sql).to_pylist()
    }


def test_unverified_is_no_success(store):
    report = report_on(store, "2026-W47")
    assert (report.claimed_success.count, report.found_success.count) == (8, 0)


def test_failures_that_only_went_out_of_sight_are_no_improvement(store):
    report = report_on(store, "2026-W47")
    assert (report.comparison.failed.movement, report.comparison.direction) == ("down", "unclear")
    assert "may hide failures" in rendered(report)["md"]


def test_a_better_week_names_the_failure_that_is_gone(store):
    report = report_on(store, "2026-W41")
    assert report.comparison.direction == "better"
    assert [(failure.tool, failure.trend) for failure in report.changed_failures] == [("search", "gone")]


def test_small_counts_make_no_real_change(store):
    assert report_on(store, "2026-W44").comparison.direction == "no_real_change"


def test_a_first_week_says_that_it_is_partial_and_has_no_predecessor(store):
    text = rendered(report_on(store, "2026-W40"))["md"]
    assert "No week before it to compare with" in text
    assert "This week is partial: the data begins on Wednesday 30 Sep 2026." in text
    assert "**New**" not in text


@pytest.mark.parametrize("filters", [{}, {"agent": "nobody"}])
def test_a_week_without_data_says_so(store, filters):
    texts = rendered(report_on(store, "2026-W49" if filters else "2026-W42", **filters))
    assert "No sessions in this week" in texts["html"]
    assert "%" not in texts["md"]
    assert list(json.loads(texts["json"])["verdicts"].values()) == [0] * 5


def test_the_ranking_respects_reviews_and_mutes_while_verdicts_stay_plain(store):
    report = report_on(store, "2026-W49")
    assert counts(report) == {"silent_failure": 8, "healthy": 1}
    assert (report.failed.count, report.reviews.false_alarms["silent_failure"]) == (6, 2)
    assert [(f.tool, f.harmed, f.wrong_answers, f.confirmed, f.false_alarms) for f in report.fix_first] == [
        ("profile", 2, 0, 1, 0),
        ("balance", 2, 2, 0, 0),
        ("payslips", 1, 0, 0, 2),
    ]
    assert [failure.example.session_id for failure in report.fix_first[::2]] == ["profile-0", "dismissed-2"]
    text = rendered(report)["md"]
    assert "That leaves out 2 false alarms marked by reviewers." in text
    assert "Findings muted by the policy: Call without a result (1)." in text


def test_an_unknown_cost_is_not_zero(store):
    assert "(1 of unknown cost)" in rendered(report_on(store, "2026-W49"))["md"]
    assert "The week cost an unknown amount." in rendered(report_on(store, "2026-W53"))["md"]
    assert report_on(store, "2026-W53").usage.spend.cost_usd is None


def test_nothing_private_is_in_any_format(store):
    for text in rendered(report_on(store, "2026-W49")).values():
        assert "Permission denied for" in text
        assert "unpriced" in text  # the session with a violation
        assert [secret for secret in PRIVATE if secret in re.sub(r"span(=|_id\": \")\w+|\.\d+", "", text)] == []


class Elements(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.links, self.text = [], [], ""
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.links += [value for name, value in attributes if name in ("href", "src")]

    def handle_data(self, data):
        self.text += data


@pytest.mark.parametrize("name", ["html", "md"])
def test_names_from_traces_stay_text(store, name):
    text = rendered(report_on(store, "2026-W50", service=AWKWARD))[name]
    page = Elements(text if name == "html" else MarkdownIt("commonmark").enable("table").render(text))
    assert page.tags.count("h1") == 1
    assert not {"img", "script", "link", "iframe"} & set(page.tags)
    assert {urlsplit(link).netloc for link in page.links} == {"traces.example"}
    assert [AWKWARD] in [parse_qs(urlsplit(link).query).get("id") for link in page.links]
    assert "x`` | <img src=//a.example/i> ![i](//a.example/i) </code> # 휴가" in page.text
    assert "\x1b" not in text
