"""A store of a few sessions, made once and copied for each test."""

import shutil

import pytest

from support.stores import load_spans, opened, run_of, span


@pytest.fixture(scope="session")
def _small_store(tmp_path_factory):
    path = tmp_path_factory.mktemp("small") / "small.duckdb"
    spans = [
        *run_of("old", 1, day=1, result='{"error": "forget-me was refused"}'),
        *run_of("long", 2, day=1),
        *run_of("long", 3, day=20),
        *run_of("new", 4, day=20, result='{"error": "연차 조회 실패"}'),
        span(5, 1, day=1, name="old health check"),
        span(6, 1, day=20, name="new health check"),
    ]
    with opened(path) as store:
        load_spans(store, spans)
        store.set_review("old", "fixed", "")
        store.set_review("new", "confirmed", "보고함")
    return path


@pytest.fixture
def small_path(_small_store, tmp_path):
    """Sessions `old` (1 September), `new` (the 20th) and `long` (both), and on each day a trace that is no session."""
    return shutil.copy(_small_store, tmp_path / "store.duckdb")


@pytest.fixture
def small_store(small_path):
    with opened(small_path) as store:
        yield store
