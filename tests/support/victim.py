"""Does one thing to a store, for test_crashes.py to kill. Says when it begins, and how long it took."""

import os
import signal
import sys
import time
from contextlib import closing
from datetime import datetime
from pathlib import Path

import tracemelon.ingest.store.merging  # noqa: F401  (now, so that the kill does not land in an import)
from tracemelon.ingest.loading import load, sources_in
from tracemelon.ingest.store import schema
from tracemelon.ingest.store.local import LocalStore

MIGRATION = "ALTER TABLE reviews ADD COLUMN reviewer VARCHAR; UPDATE reviews SET note = note || '!'"


def perform(action, path):
    with closing(LocalStore(path)) as store:  # which creates or migrates it
        if action in ("create", "import"):
            load(store, sources_in([path.parent.parent / "more.jsonl"]))
        elif action == "policy":
            store.apply_policy('[tools.lookup]\nrisk_class = "financial"\n')
        elif action == "prune":
            store.prune(datetime(2026, 9, 10))
        elif action == "review and prune":
            store.set_review("long", "fixed", "")  # so far only in the log
            store.prune(datetime(2026, 9, 10))


def die_at_rename(moment):
    rename = Path.replace

    def dying(file, target):
        if moment == "after":
            rename(file, target)
        os.kill(os.getpid(), signal.SIGKILL)

    Path.replace = dying


if __name__ == "__main__":
    action, path, *moment = sys.argv[1:]
    if action == "migrate":
        schema.MIGRATIONS[schema.FORMAT_VERSION] = MIGRATION
        schema.FORMAT_VERSION += 1
    if moment:
        die_at_rename(*moment)
    print("beginning", flush=True)
    start = time.monotonic()
    perform(action, Path(path))
    print(time.monotonic() - start)
