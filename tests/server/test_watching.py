import gzip
from unittest.mock import Mock

import pytest

from support.dump_formats import exported, frames
from support.running import running_server, wait_for
from support.sending import encoded, new_trace, record_count, stored
from tracemelon.ingest.receiver.watching import Watcher


@pytest.fixture
def poll(store, tmp_path):
    """Gives the number of records stored. The store itself lies in the watched folder."""
    watcher = Watcher(store, [tmp_path])

    def polled():
        watcher.poll()
        return record_count(store)

    return polled


def append(file, content):
    with file.open("ab") as out:
        out.write(content)


@pytest.mark.parametrize("record", [exported, lambda spans: frames([encoded(spans)])], ids=["json", "frames"])
def test_follows_a_file_through_half_a_record_and_a_rotation(poll, tmp_path, caplog, record):
    live, second = tmp_path / "traces.out", record(new_trace())
    append(live, record(new_trace()) + second[:100])
    assert poll() == 3
    append(live, second[100:])
    live.rename(tmp_path / "traces-1.out")
    append(live, record(new_trace()))
    assert poll() == 9
    assert caplog.text == ""


def test_a_file_that_was_emptied_and_has_outgrown_its_old_size_is_read_from_the_start(poll, tmp_path):
    (live := tmp_path / "traces.jsonl").write_bytes(exported(new_trace(2)))
    poll()
    live.write_bytes(exported(new_trace(2)) + exported(new_trace(5)))
    assert poll() == 9


def test_a_compressed_file_is_read_once_it_stops_changing(poll, tmp_path, caplog):
    packed = gzip.compress(exported(new_trace()))
    append(tmp_path / "old.gz", packed[:60])
    poll()
    append(tmp_path / "old.gz", packed[60:])
    assert [poll(), poll()] == [0, 3]
    assert caplog.text == ""


def test_a_bad_line_is_named_once_and_costs_only_itself(poll, tmp_path, caplog):
    append(tmp_path / "traces.jsonl", exported(new_trace()) + b'{"resourceSpans": oops}\n' + exported(new_trace()))
    assert [poll(), poll()] == [6, 6]
    [message] = caplog.messages
    assert "traces.jsonl, line 2" in message


def test_a_restart_does_not_read_a_file_again(poll, store, tmp_path, monkeypatch):
    append(tmp_path / "traces.jsonl", exported(new_trace()))
    poll()
    monkeypatch.setattr(store, "merge", Mock())
    Watcher(store, [tmp_path]).poll()
    store.merge.assert_not_called()


def test_serve_follows_a_folder(tmp_path):
    (folder := tmp_path / "collector").mkdir()
    with running_server(tmp_path / "traces.duckdb", "--watch", folder) as server:
        append(folder / "traces.jsonl", exported(spans := new_trace()))
        assert wait_for(lambda: stored(server.db, spans)) == 3
