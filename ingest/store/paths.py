"""The files that belong to a store."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from platformdirs import user_data_path


def default_store(name: str = "traces") -> Path:
    return user_data_path("tracemelon") / f"{name}.duckdb"


def work_folder(store: Path) -> Path:
    """For staged spans and spills. It lies beside the store, where there is room for them and the server finds them."""
    return store.with_name(f".{store.name}.work")


def is_store_file(path: Path) -> bool:
    return ".duckdb" in path.suffixes or path.suffix == ".wal"


@contextmanager
def scratch_folder(store: Path) -> Iterator[Path]:
    work_folder(store).mkdir(mode=0o700, exist_ok=True)
    folder = Path(tempfile.mkdtemp(prefix="scratch-", dir=work_folder(store)))
    try:
        yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)
