import os
import random
import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime

from support.stores import column, contents, contents_of, load_spans, opened, run_of, span
from tracemelon.ingest.store.interface import Pruned
from tracemelon.ingest.store.paths import size_on_disk

SEPTEMBER_10 = datetime(2026, 9, 10)


def test_deletes_whole_old_sessions_and_traces_and_nothing_else(small_store):
    before = contents(small_store)
    assert small_store.prune(SEPTEMBER_10) == Pruned(sessions=1, other_traces=1, spans=3, reviews=1)

    gone = ('"session_id":"old"', f'"trace_id":"{1:032x}"', f'"trace_id":"{5:032x}"')
    kept = {table: [row for row in rows if not any(mark in row for mark in gone)] for table, rows in before.items()}
    assert contents(small_store) == kept | {"loaded_files": []}
    assert column(small_store, "SELECT runs FROM sessions WHERE session_id = 'long'") == [2]
    assert column(small_store, "SELECT max(failures) FROM detection_gaps") == [1]
    assert small_store.version == 1 and small_store.is_up_to_date()


def test_with_nothing_old_the_file_is_left_alone(small_store):
    inode = small_store.path.stat().st_ino
    assert small_store.prune(datetime(2026, 9, 1)) == Pruned()
    assert small_store.path.stat().st_ino == inode and small_store.loaded_files()


def test_gives_the_disk_back_and_the_file_loads_again(small_path):
    noise = random.Random(0)
    bulky = [span(100 + n, 1, blob=noise.randbytes(20_000).hex()) for n in range(100)]
    with opened(small_path) as store:
        load_spans(store, bulky)
    size = size_on_disk(small_path)
    with opened(small_path) as store:
        store.prune(SEPTEMBER_10)
        assert size_on_disk(small_path) < size - 1_500_000
        assert small_path.stat().st_mode & 0o777 == 0o600 or os.name != "posix"
        assert load_spans(store, bulky).merged.new_spans == 100


def test_readers_go_on_meanwhile_and_later_writes_last(small_path):
    done = threading.Event()

    def watch(store):
        seen = set()
        while not done.is_set():
            seen.update(column(store, "SELECT count(*) FROM sessions"))
        return seen

    with opened(small_path) as store, ThreadPoolExecutor() as threads:
        watchers = [threads.submit(watch, store) for _ in range(3)]
        try:
            store.prune(SEPTEMBER_10)
        finally:
            done.set()
        assert all(watcher.result() <= {2, 3} for watcher in watchers)
        load_spans(store, run_of("later", 9, day=21))
    assert len(contents_of(small_path)["sessions"]) == 3
