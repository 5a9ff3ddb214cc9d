import json
import shutil
from contextlib import closing
from urllib.parse import parse_qs, urlsplit

import pytest

from support.screens import html_of, links_of, open_screen, rows_of, text_of
from tracemelon.dashboard.ui.screens import SCREENS
from tracemelon.ingest.store.local import LocalStore
from tracemelon.sample_traces import DUMPS, POLICY

BROWSING = ["overview", "sessions", "gaps", "coverage"]


@pytest.fixture(scope="module")
def blank_store(tmp_path_factory):
    with closing(LocalStore(tmp_path_factory.mktemp("blank") / "store.duckdb")) as store:
        yield store


@pytest.fixture
def new_store(tmp_path):
    with closing(LocalStore(tmp_path / "store.duckdb")) as store:
        yield store


def count(store, rest):
    return store.query(f"SELECT count(*) AS n FROM {rest}")["n"][0].as_py()


def follow(store, url):
    parts = urlsplit(url)
    return open_screen(store, parts.path.removeprefix("./"), **parse_qs(parts.query))


def upload(store, *files):
    app = open_screen(store, "overview")
    app.file_uploader[0].set_value([(name, content, "application/octet-stream") for name, content in files]).run()
    assert not app.exception
    return app


@pytest.mark.parametrize("screen", SCREENS, ids=lambda screen: screen.name)
def test_every_page_opens_with_the_search_box(demo_store, screen):
    app = open_screen(demo_store, screen.name)
    assert app.text_input(key="search_box").value == ""
    assert screen.has_own_title or app.title[0].value == screen.title
    assert "This cannot be shown" not in text_of(app)


@pytest.mark.parametrize("screen", SCREENS, ids=lambda screen: screen.name)
def test_an_empty_store_opens_on_upload(blank_store, screen):
    assert open_screen(blank_store, screen.name).title[0].value == ("Policy" if screen.name == "policy" else "Upload")


@pytest.mark.parametrize("name", BROWSING)
def test_filters_that_match_nothing_say_so_and_stay_in_sight(demo_store, name):
    app = open_screen(demo_store, name, service="retired")
    assert "No session matches these filters" in text_of(app)
    assert app.multiselect(key="address_service").value == ["retired"]


def test_the_overview_counts_only_healthy_sessions_as_success(demo_store):
    triage = "sessions WHERE service = 'it-triage'"
    sessions, green = count(demo_store, triage), count(demo_store, f"{triage} AND red_spans = 0")
    healthy = count(demo_store, f"{triage} AND verdict = 'healthy'")
    assert count(demo_store, f"{triage} AND verdict = 'unverified'") > healthy
    text = text_of(open_screen(demo_store, "overview", service="it-triage"))
    assert f"Success as the spans claim it {green / sessions:.0%}" in text
    assert f"Success as tracemelon finds it {healthy / sessions:.0%}" in text


def test_the_overview_leads_to_the_incident_and_to_the_sessions_behind_its_headline(demo_store):
    app = open_screen(demo_store, "overview")
    silent = count(demo_store, "sessions WHERE verdict = 'silent_failure'")
    assert f"{silent} of {count(demo_store, 'sessions'):,} sessions failed while" in text_of(app)
    assert "./session?id=leave-12-days-en" in links_of(app)
    headline = next(url for url in links_of(app) if url.startswith("./sessions"))
    assert f"{silent} sessions" in text_of(follow(demo_store, headline))


def test_a_filter_goes_to_the_address_and_returns_to_the_first_page(demo_store):
    app = open_screen(demo_store, "sessions", page="3", sort="cost")
    app.multiselect(key="address_verdict").select("degraded").run()
    assert app.query_params == {"sort": "cost", "verdict": "degraded"}
    assert {row[0] for row in rows_of(app)} == {"Degraded"}


def test_a_drill_down_is_shown_and_removed_alone(demo_store):
    app = open_screen(demo_store, "sessions", rule="stale_value", service="hr-helpdesk")
    assert "Finding: Stale number" in text_of(app)
    assert len(rows_of(app)) == count(demo_store, "findings WHERE rule = 'stale_value'")
    assert "?service=hr-helpdesk" in links_of(app)


def test_a_healthy_session_shows_the_rule_that_it_broke_in_the_list_and_on_its_page(demo_store):
    app = open_screen(demo_store, "sessions", rule="approval_mismatch", verdict="healthy")
    assert rows_of(app)
    assert all(row[1].endswith("Ran with other arguments") for row in rows_of(app))
    review = text_of(follow(demo_store, next(url for url in links_of(app) if url.startswith("./session?"))))
    assert "Healthy Ran with other arguments" in review
    assert "OK Ran with other arguments" in review


def test_a_call_that_said_too_little_leads_to_its_fix(demo_store):
    assert "./gaps?tool=get_leave_balance" in links_of(open_screen(demo_store, "session", id="leave-12-days-en"))
    unrecorded = "SELECT min(session_id) FROM sessions WHERE service = 'it-triage' AND verdict = 'unverified'"
    app = open_screen(demo_store, "session", id=demo_store.query(unrecorded)[0][0].as_py())
    assert "./coverage?service=it-triage" in links_of(app)


@pytest.mark.parametrize(("page", "rows"), [("999999", None), ("0", 25), ("two", 25)])
def test_a_page_that_does_not_exist_shows_the_nearest(demo_store, page, rows):
    last = (count(demo_store, "sessions") - 1) % 25 + 1
    assert len(rows_of(open_screen(demo_store, "sessions", page=page, sort="nonsense"))) == (rows or last)


@pytest.mark.parametrize("since", ["yesterday", "9999-12-31"])
def test_a_bad_time_in_the_address_is_explained(demo_store, since):
    assert "“since” in the address is not a time" in text_of(open_screen(demo_store, "sessions", since=since))


def test_the_review_filter_follows_the_store(demo_store_path, tmp_path):
    with closing(LocalStore(shutil.copy(demo_store_path, tmp_path / "store.duckdb"))) as store:
        assert rows_of(open_screen(store, "sessions", review="fixed")) == []
        store.set_review("leave-12-days-en", "fixed", "")
        assert [row[0] for row in rows_of(open_screen(store, "sessions", review="fixed"))] == [
            "All green, yet failed Fixed"
        ]
        assert "leave-12-days-en" not in html_of(open_screen(store, "overview"))


def test_gaps_show_a_range_where_calls_are_unverified(demo_store):
    app = open_screen(demo_store, "gaps")
    known = count(demo_store, "tool_calls WHERE outcome IN ('error', 'degraded')")
    unverified = count(demo_store, "tool_calls WHERE outcome = 'unverified'")
    assert f"{known} to {known + unverified} failed" in text_of(app)
    assert rows_of(app)[0][0] == "Timeout"
    assert "def get_leave_balance_with_contract" in app.code[0].value
    assert "depend on your mix" in app.main.caption[1].value
    assert "by construction" in app.main.caption[1].value


def test_gaps_never_claim_everything_without_a_contract(demo_store):
    rows = rows_of(open_screen(demo_store, "gaps", tool="search_handbook"))
    assert [row[2] for row in rows if row[0].startswith("tracemelon")] == ["All that are known"]


def test_coverage_names_what_is_lacking_and_the_switch(demo_store):
    app = open_screen(demo_store, "coverage")
    lacking = count(demo_store, "sessions WHERE 'results' IN lacks")
    assert f"Tool results missing from {lacking} of {count(demo_store, 'sessions'):,} sessions in it-triage" in text_of(
        app
    )
    assert "CAPTURE_MESSAGE_CONTENT=SPAN_ONLY" in app.code[0].value


def test_upload_loads_the_good_file_and_names_the_bad(new_store):
    app = upload(new_store, ("good.jsonl", (DUMPS / "incident-en.jsonl").read_bytes()), ("<b>.json", b'{"a": 1}'))
    good, bad = rows_of(app)
    assert good[:3] == ["good.jsonl", "Loaded", "9"]
    assert bad[:3] == ["<b>.json", "Refused", "0"]
    assert "accepted are OTLP" in bad[3]
    assert count(new_store, "spans") == 9


def test_a_trace_that_is_no_session_can_be_browsed(new_store):
    span = {"traceId": "a" * 32, "spanId": "b" * 16, "name": "GET /health", "startTimeUnixNano": 1797 * 10**15}
    upload(new_store, ("web.json", json.dumps({"resourceSpans": [{"scopeSpans": [{"spans": [span]}]}]}).encode()))
    assert "No agent sessions yet" in text_of(open_screen(new_store, "overview"))
    app = open_screen(new_store, "traces", kind="no_session")
    assert [row[:3] for row in rows_of(app)] == [[f"GET /health {'a' * 32}", "", "No session"]]
    assert f"./session?id={'a' * 32}" in links_of(app)


@pytest.mark.parametrize("own_policy", ["", "[budgets]\nsteps = 7\n"])
def test_the_samples_bring_their_policy_only_to_a_store_without_one(new_store, own_policy):
    if own_policy:
        new_store.apply_policy(own_policy)
    app = open_screen(new_store, "overview")
    app.button[0].click().run()
    assert "sessions failed while their spans stayed green" in text_of(app)
    assert new_store.policy_source() == (own_policy or POLICY.read_text(encoding="utf-8"))
