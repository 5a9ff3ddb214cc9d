"""Measures what docs/spark.md sizes a cluster from. It counts CPU time, after a smaller run has warmed Spark up."""

from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil
from bench import SMALL_SPANS, say

from tracemelon.ingest.spark import ingest_on_spark, spark_session
from tracemelon.ingest.store.opening import open_store
from tracemelon.sample_traces import POLICY
from tracemelon.sample_traces.writing import write_traffic


def cpu_seconds() -> Counter[str]:
    driver = psutil.Process()
    seconds = Counter({"The driver's Python": sum(driver.cpu_times()[:2])})
    for process in driver.children(recursive=True):
        seconds["The JVM" if process.name() == "java" else "The executors' Python"] += sum(process.cpu_times()[:4])
    return seconds


def prepare(folder: Path, spans: int) -> tuple[Path, Path]:
    dump, store = folder / f"{spans}.jsonl", folder / f"{spans}.duckdb"
    write_traffic(dump, spans, seed=2)
    with open_store(store) as opened:
        opened.apply_policy(POLICY.read_text(encoding="utf-8"))
    return dump, store


def main() -> None:
    with TemporaryDirectory() as folder, spark_session("local[1]") as spark:
        for spans in (SMALL_SPANS // 5, SMALL_SPANS):
            dump, store = prepare(Path(folder), spans)
            before = cpu_seconds()
            report = ingest_on_spark(spark, [dump], store)
        for process, seconds in (cpu_seconds() - before).items():
            say(f"{process}: CPU time", f"{seconds:.1f} s")
        with open_store(store, read_only=True) as opened:
            kept = opened.query("SELECT count(*) FROM spans")[0][0].as_py()
        say("Spans that the store keeps", f"{kept / report.merged.new_spans:.0%}")
        say("Sessions", f"{sum(report.merged.verdicts.values()):,}")
        for name, files in (("Input", [dump]), ("Parquet", report.folder.rglob("*.parquet")), ("Store", [store])):
            say(name, f"{sum(file.stat().st_size for file in files) / 1e6:,.0f} MB")


if __name__ == "__main__":
    main()
