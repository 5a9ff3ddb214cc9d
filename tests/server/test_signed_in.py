import pyarrow.parquet as pq
import requests
from playwright.sync_api import expect

from support.running import running_server
from support.sending import JSON, post
from tracemelon.sample_traces import DUMPS


def test_with_the_token_a_viewer_uploads_sees_received_spans_and_downloads(page, tmp_path):
    with running_server(tmp_path / "traces.duckdb", env={"TRACEMELON_TOKEN": "sesame"}) as server:
        page.goto(server.url)
        page.get_by_label("Enter the access token").fill("sesame")
        page.get_by_role("button", name="Open the dashboard").click()
        expect(page.get_by_text("1GB per file")).to_be_visible()
        page.locator("input[type=file]").set_input_files(DUMPS / "incident-en.jsonl")
        expect(page.get_by_text("Judged 1 session")).to_be_visible()

        page.goto(f"{server.url}/sessions")
        expect(page.get_by_role("button", name="Export")).to_be_visible()
        assert post(server, (DUMPS / "incident-ko.jsonl").read_bytes(), JSON | {"Authorization": "Bearer sesame"}).ok
        page.get_by_role("button", name="New data").click()
        expect(page.get_by_text("leave-12-days-ko")).to_be_visible()

        page.get_by_role("button", name="Export").click()
        with page.expect_download() as download:
            page.get_by_role("button", name="Parquet").click()
        assert pq.read_metadata(download.value.path()).num_rows == 18
        assert requests.get(download.value.url).status_code == 401
