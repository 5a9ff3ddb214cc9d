from contextlib import closing

import pytest

from support.running import running_server
from tracemelon.ingest.store.local import LocalStore


@pytest.fixture(autouse=True)
def no_proxy(monkeypatch):
    monkeypatch.setenv("no_proxy", "*")


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    """Shared, so each test looks only at traces of its own."""
    with running_server(tmp_path_factory.mktemp("served") / "traces.duckdb") as running:
        yield running


@pytest.fixture
def store(tmp_path):
    with closing(LocalStore(tmp_path / "traces.duckdb")) as opened:
        yield opened
