"""A real Chromium. A test that uses `page` fails if the page asks anything of another host."""

import shutil
from urllib.parse import urlsplit

import pytest


@pytest.fixture
def page():
    executable = shutil.which("chromium") or shutil.which("chromium-browser")
    if executable is None:
        pytest.skip("Chromium is not on the PATH")
    from playwright.sync_api import expect, sync_playwright

    outside = []

    def refuse(route):
        outside.append(route.request.url)
        route.abort()

    expect.set_options(timeout=60_000)
    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=executable) as browser:
        page = browser.new_page(viewport={"width": 1440, "height": 900})
        page.set_default_timeout(60_000)
        page.context.route(lambda url: urlsplit(url).hostname not in ("127.0.0.1", "localhost", None), refuse)
        yield page
    assert outside == []
