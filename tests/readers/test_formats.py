import gzip
import pickle
import subprocess
import sys

import pytest

from support.dump_formats import LINES, REQUESTS, SAVED, SPANS, frames, lines, protobuf
from tracemelon.ingest.readers import read, split, split_tail


@pytest.mark.parametrize("name", SAVED)
def test_every_way_of_saving_gives_the_same_spans(load, name):
    assert load(SAVED[name]) == (SPANS, [])


@pytest.mark.parametrize("name", SAVED)
def test_a_large_file_is_cut_into_parts_that_stand_alone(small_parts, tmp_path, name):
    (tmp_path / "dump").write_bytes(SAVED[name])
    parts = pickle.loads(pickle.dumps(list(split(tmp_path / "dump", tmp_path / "scratch"))))
    assert len(parts) > 1
    assert sum(part.size for part in parts) == len(SAVED[name])
    assert [span for part in parts for batch in read(part) for span in batch] == SPANS


def test_parts_of_compressed_input_come_before_it_is_all_unpacked(small_parts, tmp_path):
    (tmp_path / "dump").write_bytes(gzip.compress(LINES * 60))
    pieces = split(tmp_path / "dump", tmp_path / "scratch")
    assert next(read(next(pieces)))[0] == SPANS[0]
    assert sum(file.stat().st_size for file in tmp_path.glob("scratch/*")) < len(LINES) * 30
    assert sum(len(batch) for part in pieces for batch in read(part)) > len(SPANS) * 59


@pytest.mark.parametrize("data", [LINES, lines(REQUESTS, indent=2), frames(map(protobuf, REQUESTS))], ids=len)
def test_a_growing_file_gives_each_span_once(tmp_path, data):
    path, offset, spans = tmp_path / "growing", 0, []
    for size in [*range(1500), *range(1500, len(data), 331), len(data)]:
        path.write_bytes(data[:size])
        parts, offset = split_tail(path, tmp_path, offset)
        spans += [span for part in parts for batch in read(part) for span in batch]
    assert (spans, offset) == (SPANS, len(data))


def test_a_followed_file_names_the_true_line_and_starts_over_when_it_shrinks(tmp_path):
    path = tmp_path / "growing"
    path.write_bytes(LINES + b"{oops\n")
    (part,), offset = split_tail(path, tmp_path, len(LINES))
    assert [problem.line for problem in read(part)] == [21]
    path.write_bytes(lines(REQUESTS[:1]))
    (part,), _ = split_tail(path, tmp_path, offset)
    assert list(read(part)) == [SPANS[:2]]


@pytest.mark.parametrize(
    ("name", "unwanted"), [("gzip", "pyarrow google.protobuf"), ("our Parquet", "pandas google.protobuf")]
)
def test_reading_imports_only_what_the_file_needs(tmp_path, name, unwanted):
    (tmp_path / "dump").write_bytes(SAVED[name])
    script = """
import io, sys, pathlib
from tracemelon.ingest import export, readers
(part,) = readers.split(pathlib.Path("dump"), pathlib.Path("scratch"))
(export.write_parquet if part.format == "parquet" else export.write_otlp_json)(readers.read(part), io.BytesIO())
print(sorted(set(sys.argv[1:]) & set(sys.modules)))"""
    assert subprocess.check_output([sys.executable, "-c", script, *unwanted.split()], cwd=tmp_path).strip() == b"[]"
