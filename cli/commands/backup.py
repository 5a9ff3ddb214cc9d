from pathlib import Path

import click

from tracemelon.cli.options import store_option
from tracemelon.cli.terminal import say
from tracemelon.ingest.store.paths import require_store, scratch_folder, write_ahead_log
from tracemelon.queries.errors import UserError


@click.command()
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
@store_option
def backup(file: Path, store_path: Path) -> None:
    """Copy the store to a new file, with its policy and reviews, even while the dashboard is open.

    \b
    Example:
      tracemelon backup monday.duckdb
    """
    import shutil

    from tracemelon.cli.output import new_file
    from tracemelon.ingest.store.opening import open_store

    require_store(store_path)
    for taken in (file, write_ahead_log(file)):
        if taken.exists():
            raise UserError(f"{taken} exists. Name a new file.")
    with new_file(file, mode=0o600) as out, open_store(store_path) as store, scratch_folder(store.path) as scratch:
        store.copy_to(str(scratch / "backup"))
        with (scratch / "backup").open("rb") as copy:
            shutil.copyfileobj(copy, out)
    say(f"Wrote {file} ({file.stat().st_size / 1e6:,.1f} MB). It is a store: open it with --db.")
