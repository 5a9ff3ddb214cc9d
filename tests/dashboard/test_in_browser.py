import re
import shutil
import subprocess

import pyarrow.parquet as pq
from playwright.sync_api import expect

from support.running import TRACEMELON, running_server
from tracemelon.sample_traces import DUMPS


def menu(page, title):
    page.get_by_test_id("stSidebar").get_by_role("link", name=title).click()
    expect(page.get_by_role("heading", name=title, exact=True)).to_be_visible()


def test_from_an_upload_to_the_evidence(page, tmp_path):
    store = tmp_path / "store.duckdb"
    with running_server(store) as server:
        page.goto(server.url)
        page.locator("input[type=file]").set_input_files([DUMPS / "incident-en.jsonl", DUMPS / "experiment.jsonl.zst"])
        expect(page.get_by_text("Judged 301 sessions")).to_be_visible()

        menu(page, "Sessions")
        page.get_by_role("combobox", name="Verdict").click()
        page.get_by_role("option", name="All green, yet failed").click()
        page.keyboard.press("Escape")
        expect(page).to_have_url(f"{server.url}/sessions?verdict=silent_failure")
        page.get_by_role("row").filter(has_text="leave-12-days-en").get_by_text("came back empty").click()

        expect(page).to_have_url(re.compile(r"/session\?.*id=leave-12-days-en"))
        expect(page.get_by_text("Last December I had 12 days of leave left").first).to_be_visible()
        expect(page.get_by_text(re.compile(r'"items":\s*\[\]')).first).to_be_visible()

        menu(page, "Overview")
        expect(page).to_have_url(f"{server.url}/?verdict=silent_failure")
        subprocess.run([*TRACEMELON, "ingest", DUMPS / "incident-ko.jsonl", "--db", store], check=True)
        notice = page.get_by_role("button", name="New data")
        expect(notice).to_be_visible()
        expect(page.get_by_text("남은 연차는 12일입니다.")).to_have_count(0)
        notice.click()
        expect(page.get_by_text("남은 연차는 12일입니다.")).to_be_visible()
        expect(notice).to_have_count(0)


def test_charts_pages_history_export_and_search(page, demo_store, demo_store_path, tmp_path):
    with running_server(shutil.copy(demo_store_path, tmp_path)) as server:
        page.goto(server.url)
        page.locator(".barlayer .trace").last.locator(".point").first.click(force=True)
        expect(page).to_have_url(f"{server.url}/sessions?since=2026-10-19&until=2026-10-20&verdict=healthy")
        of_that_day = "FROM sessions WHERE start_time::DATE = '2026-10-19' AND verdict = 'healthy'"
        sessions = demo_store.query(of_that_day).num_rows
        expect(page.get_by_text(f"1 to 25 of {sessions}")).to_be_visible()

        page.get_by_role("button", name="Next page").click()
        expect(page.get_by_text(f"26 to {min(50, sessions)} of {sessions}")).to_be_visible()
        page.go_back()
        expect(page.get_by_text(f"1 to 25 of {sessions}")).to_be_visible()
        page.get_by_role("link", name="Cost").click()
        expect(page.get_by_role("link", name="Cost ↓")).to_be_visible()

        page.get_by_role("button", name="Export").click()
        with page.expect_download() as download:
            page.get_by_role("button", name="Parquet").click()
        spans = demo_store.query(f"FROM spans SEMI JOIN ({of_that_day}) USING (session_id)").num_rows
        assert pq.read_metadata(download.value.path()).num_rows == spans
        page.keyboard.press("Escape")

        page.get_by_role("link", name="Clear", exact=True).click()
        expect(page).to_have_url(f"{server.url}/sessions?sort=cost")
        page.get_by_role("textbox", name="Search").click()  # Streamlit's toolbar lies over it, and must let this pass
        page.keyboard.type("12 days")
        page.keyboard.press("Enter")
        expect(page).to_have_url(re.compile(r"/search\?q=12.*days"))
        expect(page.get_by_text("leave-12-days-en")).to_be_visible()
        expect(page.get_by_role("textbox", name="Search")).to_have_value("12 days")
        assert "Traceback" not in server.said()


def test_the_first_screen_leads_to_the_incident_in_one_click(page, demo_store_path, tmp_path):
    with running_server(shutil.copy(demo_store_path, tmp_path)) as server:
        page.goto(server.url)
        answer = page.get_by_text("You have 12 days of leave left.")
        expect(page.get_by_text("failed while their spans stayed green")).to_be_in_viewport()
        expect(answer).to_be_in_viewport()
        answer.click()
        expect(page.get_by_role("treeitem", selected=True)).to_contain_text("get_leave_balance")
        expect(page.get_by_role("treeitem", selected=True)).to_be_in_viewport()
        page.get_by_role("link", name="← Sessions").click()
        expect(page).to_have_url(f"{server.url}/sessions")
