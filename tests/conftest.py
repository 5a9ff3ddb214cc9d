from contextlib import closing

import pytest

from tracemelon.ingest.loading import load, sources_in
from tracemelon.ingest.store.local import LocalStore
from tracemelon.sample_traces import DUMPS, POLICY

pytest_plugins = ["support.browser", "support.judging", "support.small_store"]


def pytest_addoption(parser):
    parser.addoption("--no-skips", action="store_true", help="Fail a test that would be skipped.")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    return _failed_if_skipped((yield), item.config)


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report(collector):
    return _failed_if_skipped((yield), collector.config)


def _failed_if_skipped(report, config):
    if report.skipped and config.getoption("--no-skips"):
        report.outcome, report.longrepr = "failed", f"Nothing may be skipped: {report.longrepr}"
    return report


@pytest.fixture(scope="session")
def demo_store_path(tmp_path_factory):
    """The samples under their policy. Copy the file before changing it or serving it."""
    path = tmp_path_factory.mktemp("demo") / "demo.duckdb"
    with closing(LocalStore(path)) as store:
        store.apply_policy(POLICY.read_text(encoding="utf-8"))
        load(store, sources_in([DUMPS]))
    return path


@pytest.fixture(scope="session")
def demo_store(demo_store_path):
    with closing(LocalStore(demo_store_path, read_only=True)) as store:
        yield store
