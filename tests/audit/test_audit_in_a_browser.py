import json
import shutil
from urllib.parse import parse_qs, urlsplit

import pytest
from playwright.sync_api import expect

from support.running import running_server


@pytest.fixture(scope="module")
def url(demo_store_path, tmp_path_factory):
    with running_server(shutil.copy(demo_store_path, tmp_path_factory.mktemp("served"))) as server:
        yield server.url


def finding_opened(page, store, rule):
    """The rule's finding on the span that the page's address names, once the review shows it."""
    page.wait_for_url("**/session?*")
    address = {name: values[0] for name, values in parse_qs(urlsplit(page.url).query).items()}
    sql = "FROM findings JOIN rules ON name = rule WHERE session_id = $id AND span_id = $span AND rule = $rule"
    [finding] = store.query(sql, address | {"rule": rule}).to_pylist()
    expect(page.get_by_text(finding["message"]).first).to_be_visible()
    return finding


def test_reaches_an_overrun_from_the_budgets_page(page, url, demo_store):
    page.goto(f"{url}/budgets")
    expect(page.get_by_text("Why runs end")).to_be_visible()
    expect(page.locator(".js-plotly-plot")).to_have_count(2)  # rows move until the charts are drawn
    page.get_by_role("row").filter(has_text="Overrun").get_by_role("link", name="conv-").first.click()
    assert "with a limit of 10 steps" in finding_opened(page, demo_store, "budget_overrun")["message"]


def test_reaches_an_unapproved_refund_from_the_approvals_page(page, url, demo_store):
    page.goto(f"{url}/approvals")
    page.get_by_role("row").filter(has_text="ran with no approval").get_by_role("link").first.click()
    assert finding_opened(page, demo_store, "missing_approval")["tool"] == "issue_refund"


def test_exports_the_filtered_trail(page, url, demo_store):
    page.goto(f"{url}/approvals")
    page.get_by_role("link", name="waiting for a decision").click()
    expect(page.get_by_role("button", name="JSON")).to_be_enabled()
    expect(page.locator("[data-test-script-state=notRunning]")).to_be_attached()
    with page.expect_download() as download:
        page.get_by_role("button", name="JSON").click()
    pending = demo_store.query("SELECT session_id FROM approvals WHERE decision = 'pending'")[0].to_pylist()
    assert sorted(row["session_id"] for row in json.loads(download.value.path().read_bytes())) == sorted(pending)


def test_an_uploaded_policy_is_checked_and_put_in_the_editor(page, url):
    def upload(text):
        file = {"name": "mine.toml", "mimeType": "text/plain", "buffer": text.encode()}
        page.locator("input[type=file]").set_input_files(file)

    page.goto(f"{url}/policy")
    page.get_by_role("button", name="Upload a file").click()
    upload("[budgets]\nsteps = -1\n")
    expect(page.get_by_role("alert")).to_contain_text("mine.toml, line 2")
    upload("[budgets]\nsteps = 7\n")
    expect(page.get_by_role("textbox", name="Policy, in TOML")).to_have_value("[budgets]\nsteps = 7\n")
