"""An executor judges one bucket of whole sessions, and writes its spans and results to shared storage."""

from collections.abc import Iterator
from itertools import chain
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from tracemelon.ingest.spark.run import Run, publish
from tracemelon.queries.database import connect, parquet_files, quoted, sql_file
from tracemelon.queries.judgement.judge import judge
from tracemelon.queries.judgement.tables import RESULT_TABLES
from tracemelon.queries.policy.parse import parse_policy

# Each is a folder with a file per bucket.
LASTING = ("records", *RESULT_TABLES)
FOR_THE_STORE_ALONE = ("kept", "elsewhere")


def judge_bucket(run: Run, bucket: int, spans: Iterator[pa.RecordBatch]) -> None:
    first = next(spans, None)
    if first is None:
        return
    name = f"{bucket:05}.parquet"
    with run.task() as local:
        _unzip(first, spans, local)
        judge([local / "normal.parquet"], parse_policy(run.policy_source), local)
        with connect(threads=1, temp_directory=str(local / "spill")) as connection:
            for table in ("shuffled", *RESULT_TABLES):
                connection.execute(f"CREATE VIEW {table} AS FROM {parquet_files([local / f'{table}.parquet'])}")
            about = f"{quoted(run.folder / 'records' / name)} AS file, {quoted(run.judged_by)} AS judged_by"
            connection.execute(f"CREATE VIEW this_bucket AS SELECT {about}")
            connection.execute(sql_file("kept", beside=__file__))
            for table in (*LASTING, *FOR_THE_STORE_ALONE):
                out = local / f"{table}.out"
                connection.execute(
                    f"COPY (FROM {table}) TO {quoted(out)} (FORMAT parquet, COMPRESSION zstd, ROW_GROUP_SIZE 8192)"
                )
                publish(out, run.work / "out" / table / name)


def _unzip(first: pa.RecordBatch, rest: Iterator[pa.RecordBatch], folder: Path) -> None:
    """Writes the normal form and the raw spans apart again."""

    def form(batch: pa.RecordBatch, prefix: str, *also: str) -> pa.RecordBatch:
        names = [name for name in batch.schema.names if name.startswith(prefix) or name in also]
        return batch.select(names).rename_columns([name.removeprefix(prefix) for name in names])

    def forms(batch: pa.RecordBatch) -> tuple[pa.RecordBatch, pa.RecordBatch]:
        return form(batch, "normal_", "session_id"), form(batch, "records_", "session_id", "was_in_store")

    quickly = {"compression": "lz4", "use_dictionary": False, "write_statistics": False}
    normal, records = forms(first)
    with (
        pq.ParquetWriter(folder / "normal.parquet", normal.schema, **quickly) as normal_file,
        pq.ParquetWriter(folder / "shuffled.parquet", records.schema, **quickly) as records_file,
    ):
        for normal, records in map(forms, chain([first], rest)):
            normal_file.write_batch(normal)
            records_file.write_batch(records)
