"""Pages, `report` and `explain` on a store of a million spans, and an upload."""

import json
import shutil
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from statistics import median
from urllib.parse import quote

import inputs
from bench import SMALL_SPANS, Bench, say, say_ratio
from playwright.sync_api import Page, sync_playwright
from processes import TRACEMELON, Use, measure, memory_with_workers, serving, tracemelon
from tabs import open_tab

from tracemelon.dashboard.ui.screens import SCREENS
from tracemelon.ingest.store.opening import open_store

_SUSPECT = """
SELECT session_id, service, tools[1] AS tool, regexp_extract(final_answer, '\\S+ \\S+') AS words
FROM sessions WHERE verdict = 'silent_failure' AND words <> '' AND tool IS NOT NULL ORDER BY hash(session_id) LIMIT 1
"""
_IN_THE_MENU = [screen for screen in SCREENS if screen.section]
_IS_DRAWN = """async title => {
    const isDone = () => document.querySelector('[data-test-script-state=notRunning]')
        && !document.querySelector('[data-stale=true]')
        && document.querySelector('h1')?.textContent.includes(title)
        && [...document.querySelectorAll('.stPlotlyChart')].every(chart => chart.querySelector('.main-svg'));
    do await new Promise(requestAnimationFrame); while (!isDone());
    await new Promise(requestAnimationFrame);
}"""

_IS_LOADED = """async () => {
    while (!document.body.textContent.includes('new spans')) await new Promise(done => setTimeout(done, 50));
}"""


def pages(bench: Bench) -> None:
    """Every view is timed after a write, which empties the dashboard's cache."""
    store = _with_a_long_trace(bench)
    [suspect] = json.loads(tracemelon("sql", _SUSPECT, "--format", "json", "--db", store))
    session, service, tool, words = map(quote, suspect.values())
    addresses = [
        *(screen.path for screen in _IN_THE_MENU),
        *(f"?service={service}&verdict=silent_failure", f"sessions?tool={tool}", f"gaps?tool={tool}"),
        *(f"search?q={words}", f"search?q={session}", f"session?id={session}", "session?id=deep"),
    ]
    with serving(store) as server, open_store(store) as remote:

        def uncached_ms(view: Callable[[], None], before: Callable[[], None] = lambda: None) -> str:
            times = []
            for _ in range(1 + bench.repeats):  # the first imports the page
                before()
                remote.set_review("none", None, "")
                times.append(_seconds(view))
            return f"{median(times[1:]) * 1000:,.0f} ms"

        with open_tab(server.url) as show:
            for address in addresses:
                say(f"On the server: /{address[:40]}", uncached_ms(partial(show, address)))
        with _browser(server.url) as page:
            for screen in _IN_THE_MENU:
                leave = partial(_click, page, "Policy" if screen.title == "Upload" else "Upload")
                say(f"Click to paint: {screen.title}", uncached_ms(partial(_click, page, screen.title), leave))
            say("Address to paint: a trace of 30,000 spans", uncached_ms(partial(_open_long_trace, page, server.url)))
    for command in (("report",), ("explain", suspect["session_id"]), ("explain", "deep")):
        seconds = median(measure(*TRACEMELON, *command, "--db", store).seconds for _ in range(bench.repeats))
        say(f"tracemelon {' '.join(command)[:40]}", f"{seconds * 1000:,.0f} ms")


def upload(bench: Bench) -> None:
    """From choosing the file to the verdicts on the page. The browser shares the cores with the server."""
    dump = bench.dump(SMALL_SPANS)

    def in_a_browser() -> Use:
        with serving(bench.new_store()) as server, _browser(server.url) as page:
            page.evaluate(_IS_DRAWN, "Upload")
            began = time.perf_counter()
            page.locator("input[type=file]").set_input_files(dump)
            page.evaluate(_IS_LOADED)
            return Use(time.perf_counter() - began, memory_with_workers(server.process))

    times = bench.in_turns(in_a_browser, partial(bench.ingest_anew, dump))
    say_ratio("Upload: time against the command line", *times)


def _with_a_long_trace(bench: Bench) -> Path:
    shutil.copyfile(bench.large[0], store := bench.new_store())
    bench.ingest(inputs.as_json(inputs.long_trace(30_000), bench.folder / "long trace"), store)
    return store


@contextmanager
def _browser(url: str) -> Iterator[Page]:
    with (
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=shutil.which("chromium")) as browser,
    ):
        page = browser.new_page(viewport={"width": 1440, "height": 900})
        page.set_default_timeout(300_000)
        page.goto(url)
        yield page


def _click(page: Page, title: str) -> None:
    page.get_by_test_id("stSidebar").get_by_role("link", name=title).dispatch_event("click")
    page.evaluate(_IS_DRAWN, title)


def _open_long_trace(page: Page, url: str) -> None:
    page.goto(f"{url}/session?id=deep")
    page.get_by_role("treeitem").first.wait_for()


def _seconds(work: Callable[[], None]) -> float:
    began = time.perf_counter()
    work()
    return time.perf_counter() - began
