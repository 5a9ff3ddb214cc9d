"""One run's folder on shared storage, and what every task of the run must know."""

import os
import secrets
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path

import msgspec

from tracemelon.ingest.store.interface import Store, judged_by
from tracemelon.ingest.store.paths import SPARK_SUFFIX
from tracemelon.queries.errors import UserError


class Run(msgspec.Struct, frozen=True):
    folder: Path  # it appears only when all of it is written, and never changes afterwards
    policy_source: str
    judged_by: str

    @property
    def work(self) -> Path:
        return self.folder.with_name(f".{self.folder.name}.work")

    def make(self, name: str) -> Path:
        """A folder for executors to write in. They may be other users, so it is as open as the shared folder."""
        folder = self.work / name
        folder.mkdir()
        shutil.copymode(self.folder.parent, folder)
        return folder

    @contextmanager
    def task(self) -> Iterator[Path]:
        """On an executor: checks that it can take part, and gives it a folder on its own disk."""
        if not self.work.is_dir():
            raise UserError(
                f"An executor cannot see {self.folder.parent}. "
                "Name a folder that every machine has at the same path, with --spark-folder."
            )
        if judged_by(self.policy_source) != self.judged_by:
            raise UserError("An executor has another version of tracemelon. Install the same one on every machine.")
        with tempfile.TemporaryDirectory(prefix="tracemelon-") as folder:
            yield Path(folder)


def default_folder(store: Store) -> Path:
    """Where an earlier run wrote, which the executors could see; else beside the store."""
    if file := store.query("SELECT max(file) FROM elsewhere")[0][0].as_py():
        _records, _run, shared, *_ = Path(file).parents
        if shared.is_dir():
            return shared
    return store.path.with_name(f"{store.path.name}.spark")


@contextmanager
def new_run(shared: Path, policy_source: str) -> Iterator[Run]:
    shared.mkdir(mode=0o700, parents=True, exist_ok=True)
    name = f"{datetime.now(UTC):%Y%m%dT%H%M%SZ}-{secrets.token_hex(3)}{SPARK_SUFFIX}"
    run = Run(shared / name, policy_source, judged_by(policy_source))
    run.make("")
    try:
        yield run
    finally:
        shutil.rmtree(run.work, ignore_errors=True)


def publish(file: Path, target: Path) -> None:
    """Whole or not at all, since Spark may run a task twice, even at the same time."""
    unfinished = target.with_name(f".{secrets.token_hex(8)}")
    with file.open("rb") as source, unfinished.open("wb") as out:
        shutil.copyfileobj(source, out)
        out.flush()
        os.fsync(out.fileno())
    unfinished.replace(target)
