import shutil
from contextlib import closing

import pytest

from support.review_cases import load_cases
from tracemelon.ingest.store.local import LocalStore


@pytest.fixture(scope="session")
def store_path(demo_store_path, tmp_path_factory):
    """The samples, and the review's own cases."""
    folder = tmp_path_factory.mktemp("review")
    path = shutil.copy(demo_store_path, folder / "store.duckdb")
    with closing(LocalStore(path)) as store:
        load_cases(store, folder / "dump")
    return path


@pytest.fixture(scope="session")
def store(store_path):
    with closing(LocalStore(store_path, read_only=True)) as store:
        yield store


@pytest.fixture
def own_store(store_path, tmp_path):
    with closing(LocalStore(shutil.copy(store_path, tmp_path / "own.duckdb"))) as store:
        yield store
