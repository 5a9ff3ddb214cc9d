"""Measures what docs/spark.md sizes a cluster from: `python benchmarks/spark.py`. Linux only.

It counts CPU time, which other work on the machine barely changes. A first, smaller run warms Spark up.
"""

import os
import re
import tempfile
from pathlib import Path

from tracemelon.ingest.spark import ingest_on_spark, spark_session
from tracemelon.ingest.store.opening import open_store
from tracemelon.sample_traces import POLICY
from tracemelon.sample_traces.writing import write_traffic

SPANS = 100_000


def processes(pid):
    yield pid
    for children in Path(f"/proc/{pid}/task").glob("*/children"):
        for child in children.read_text().split():
            yield from processes(int(child))


def cpu_seconds():
    """Of the driver's Python, of the JVM, and of the executors' Python."""
    seconds = dict.fromkeys(("driver", "JVM", "workers"), 0.0)
    for pid in processes(os.getpid()):
        name, fields = Path(f"/proc/{pid}/stat").read_text().rsplit(")", 1)
        kind = "driver" if pid == os.getpid() else "JVM" if name.endswith("java") else "workers"
        seconds[kind] += sum(map(int, fields.split()[11:15])) / os.sysconf("SC_CLK_TCK")
    return seconds


def peak_megabytes(pid):
    peak = re.search(r"VmHWM:\s+(\d+)", Path(f"/proc/{pid}/status").read_text())
    return int(peak[1]) / 1024 if peak else 0  # a process that has ended has none


def load(spark, folder, spans, seed):
    dump, store = folder / f"{seed}.jsonl", folder / f"{seed}.duckdb"
    write_traffic(dump, spans, seed)
    with open_store(store) as opened:
        opened.apply_policy(POLICY.read_text(encoding="utf-8"))
    before = cpu_seconds()
    report = ingest_on_spark(spark, [dump], store)
    return dump, store, report, {kind: seconds - before[kind] for kind, seconds in cpu_seconds().items()}


def main():
    with tempfile.TemporaryDirectory() as folder, spark_session("local[1]") as spark:
        load(spark, Path(folder), SPANS // 5, seed=1)
        dump, store, report, seconds = load(spark, Path(folder), SPANS, seed=2)
        spans, sessions = report.merged.new_spans, sum(report.merged.verdicts.values())
        with open_store(store, read_only=True) as opened:
            kept = opened.query("SELECT count(*) FROM spans")[0][0].as_py()
        print(f"{spans:,} spans in {sessions:,} sessions; the store keeps {kept / spans:.0%} of the spans")
        for kind, spent in seconds.items():
            print(f"{kind}: {spent:.1f} CPU seconds")
        parquet = sum(file.stat().st_size for file in report.folder.rglob("*.parquet"))
        for name, size in ("input", dump.stat().st_size), ("Parquet", parquet), ("store", store.stat().st_size):
            print(f"{name}: {size / spans:,.0f} bytes a span")
        _driver, _jvm, *workers = processes(os.getpid())
        print(f"largest worker: {max(map(peak_megabytes, workers)):,.0f} MB")


if __name__ == "__main__":
    main()
