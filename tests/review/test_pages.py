import re
import shutil

import pytest

from support.review_cases import BROKEN_TRACE
from support.running import running_server
from support.screens import html_of, open_screen, text_of
from tracemelon.queries.review.loading import load_review


@pytest.mark.parametrize(
    ("screen", "parameters", "words"),
    [
        ("session", {"id": "nope"}, "Session not found"),
        ("session", {}, "No session is chosen"),
        ("session", {"id": "long", "turn": "x"}, "Turns 41 to 45 of 45."),
        ("session", {"id": "burning"}, "Near: 920 of 1,000"),
        ("session", {"id": "unrecorded"}, "too little was recorded"),
        ("session", {"id": BROKEN_TRACE}, "9,980,000 more characters"),
        ("search", {"q": "zzzz"}, "Nothing matches “zzzz”"),
        ("search", {}, "What are you looking for?"),
    ],
)
def test_the_page_says(store, screen, parameters, words):
    assert words in text_of(open_screen(store, screen, **parameters))


@pytest.mark.parametrize(("screen", "parameters"), [("session", {"id": "hostile"}), ("search", {"q": "<img"})])
def test_trace_text_stays_text(store, screen, parameters):
    markup = html_of(open_screen(store, screen, **parameters))
    assert "&lt;img src=x" in markup
    assert not re.search("<(img|script|b)[ >]", markup)


def test_a_mark_is_stored_and_removed(own_store):
    def press(label):
        next(button for button in app.button if button.label == label).click().run()
        return load_review(own_store, "long").session.mark

    app = open_screen(own_store, "session", id="long")
    app.radio[0].set_value("false_alarm")
    app.text_area[0].set_value("Planned outage")
    mark = press("Save")
    assert (mark.status, mark.note) == ("false_alarm", "Planned outage")
    assert "Reviewer's note Planned outage" in text_of(app)
    assert press("Remove the mark") is None


@pytest.fixture(scope="module")
def server(store_path, tmp_path_factory):
    with running_server(shutil.copy(store_path, tmp_path_factory.mktemp("served") / "store.duckdb")) as server:
        yield server


def test_from_a_pasted_answer_to_the_empty_call_and_the_earlier_turn(page, server):
    from playwright.sync_api import expect

    page.goto(server.url)
    page.get_by_role("textbox", name="Search").fill("12일")
    page.keyboard.press("Enter")
    expect(page.locator(".tm-hit", has_text="Healthy").nth(9)).to_be_attached()
    page.locator(".tm-hit").first.click()

    line, span = page.locator(".tm-selected"), page.get_by_role("treeitem", selected=True)
    expect(span).to_contain_text("get_leave_balance")
    expect(line.locator("mark")).to_contain_text('"items": []')
    page.locator(".tm-diagnosis .tm-figure", has_text="earlier turn").click()
    source = page.locator(".tm-diagnosis .tm-source")
    expect(source.locator("mark")).to_be_visible()
    expect(source.locator("mark")).to_have_text("12")
    source.get_by_role("link", name="turn 1").click()
    expect(line).to_contain_text(re.compile("User.*12일"))
    expect(span).to_contain_text("chat")

    page.get_by_role("treeitem").filter(has_text="get_profile").click()
    expect(page.locator(".tm-span")).to_contain_text("get_profile")
    page.reload()
    expect(span).to_contain_text("get_profile")
    with page.expect_download() as download:
        page.get_by_role("button", name="Post-mortem").click()
    assert "` get_leave_balance ` came back empty" in download.value.path().read_text(encoding="utf-8")


def test_paging_through_a_long_session_and_marking_it(page, server):
    from playwright.sync_api import expect

    page.goto(f"{server.url}/session?id=long")
    page.get_by_role("button", name="Previous page").click()
    expect(page.get_by_text("Turns 21 to 40 of 45.")).to_be_attached()
    page.get_by_role("button", name="Follow up").click()
    page.get_by_text("Fixed", exact=True).click()
    page.get_by_role("button", name="Save").click()
    expect(page.locator(".tm-title")).to_contain_text("Fixed")


def test_a_large_trace_draws_only_the_rows_in_sight(page, server):
    from playwright.sync_api import expect

    page.goto(f"{server.url}/session?id={'a' * 32}&span={2500:016x}")
    rows, selected = page.get_by_role("treeitem"), page.get_by_role("treeitem", selected=True)
    expect(selected).to_contain_text("span 2500")
    assert rows.count() < 50
    page.get_by_role("tree").press("ArrowDown")
    expect(page.locator(".tm-span")).to_contain_text("span 2501")
    page.get_by_role("button", name="Collapse all").click()
    expect(rows).to_have_count(2)
    expect(rows.last).to_contain_text("+2,999")
