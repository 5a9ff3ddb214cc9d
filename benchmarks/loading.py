"""From a dump to stored verdicts, timed as a whole process."""

import shutil
import sys
from functools import partial
from itertools import islice

import inputs
from bench import LARGE_SPANS, SMALL_SPANS, Bench, say, say_ratio
from processes import Use, measure

_BARE_PARSE = "import json, sys\nfor line in open(sys.argv[1], 'rb'): json.loads(line)"


def against_tracelint(bench: Bench) -> None:
    if bench.peers is None:
        say("100k spans: speed against tracelint", "not run", "needs --peers")
        return
    dump = bench.dump(SMALL_SPANS)
    tracelint = (bench.peers / "bin" / "tracelint", "check", "--format", "otel", "--quiet", dump)
    theirs, ours = bench.in_turns(partial(measure, *tracelint, exit_codes=(0, 1, 2)), partial(bench.ingest_anew, dump))
    say_ratio("100k spans: speed against tracelint", theirs, ours)


def a_million_spans(bench: Bench) -> None:
    (store, use), dump = bench.large, bench.dump(LARGE_SPANS)
    bare_parse = partial(measure, sys.executable, "-c", _BARE_PARSE, dump)
    say_ratio("1M spans: time against json.loads", *bench.in_turns(partial(bench.ingest_anew, dump), bare_parse))
    say_ratio("1M spans: time against 100k", use.seconds, bench.ingest_anew(bench.dump(SMALL_SPANS)).seconds)
    say("1M spans: peak memory, with workers", f"{use.peak_bytes / 2**30:.2f} GiB")
    say("1M spans: store against input", f"{store.stat().st_size / dump.stat().st_size:.1%}")
    say_ratio("1M spans: loading again against the first time", bench.ingest(dump, store).seconds, use.seconds)

    def add_to_a_copy() -> Use:
        shutil.copyfile(store, copy := bench.new_store())
        added = bench.ingest(bench.dump(1000), copy)
        copy.unlink()
        return added

    times = bench.in_turns(add_to_a_copy, partial(bench.ingest_anew, bench.dump(1000)))
    say_ratio("1,000 spans: into that store against an empty one", *times)


def formats(bench: Bench) -> None:
    for name, write in {"gzip": inputs.as_gzip, "protobuf": inputs.as_protobuf, "Parquet": inputs.as_parquet}.items():
        file = write(bench.dump(SMALL_SPANS), bench.folder / name)
        say_ratio(f"{name}: time against plain JSON", *bench.ingest_in_turns(file, bench.dump(SMALL_SPANS)))
        file.unlink()


def dialects(bench: Bench) -> None:
    """Dialects differ in bytes per span, so each line also gives the file's size."""
    plain_bytes = bench.dump(SMALL_SPANS).stat().st_size
    for dump in inputs.FRAMEWORK_DUMPS:
        file = inputs.as_json(islice(inputs.repeated(dump), SMALL_SPANS), bench.folder / "dialect")
        what = f"{dump.name.partition('.')[0]} ({file.stat().st_size / plain_bytes:.1f}x the bytes): time"
        say_ratio(what, *bench.ingest_in_turns(file, bench.dump(SMALL_SPANS)))
        file.unlink()


def shapes(bench: Bench) -> None:
    """Growth that is no faster than the input gives 2x or less."""
    for what, size, spans in (
        ("One session of 2,000 turns", 2000, inputs.long_session),
        ("One trace of 30,000 spans", 30_000, inputs.long_trace),
        ("2,000 results of 100 KB", 2000, inputs.fat_results),
    ):
        files = (inputs.as_json(spans(size // share), bench.folder / f"shape{share}") for share in (1, 2))
        say_ratio(f"{what}: time against half", *bench.ingest_in_turns(*files))
    folders = (inputs.small_files(bench.dump(SMALL_SPANS), n, bench.folder / f"{n} files") for n in (10_000, 5000))
    say_ratio("10,000 small files: time against half", *bench.ingest_in_turns(*folders))
