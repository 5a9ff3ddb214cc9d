"""The real server, in a process of its own."""

import os
import re
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

TRACEMELON = (sys.executable, "-m", "tracemelon.cli")


@dataclass
class Server:
    process: subprocess.Popen
    log: Path
    db: Path | None
    url: str = ""

    def said(self):
        return self.log.read_text(encoding="utf-8")


def run_command(*args, env=None):
    command = [*TRACEMELON, *map(str, args)]
    return subprocess.run(command, capture_output=True, encoding="utf-8", env=os.environ | (env or {}), timeout=300)


def wait_for(condition, seconds=120):
    """The condition's first true value."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.05)
    return value


@contextmanager
def running_server(db, *args, command="serve", env=None):
    """Serves the store on a free loopback port. `db` may be None, for the command's default."""
    options = ["--port", "0", "--no-browser", *(["--db", db] if db else []), *args]
    with tempfile.TemporaryDirectory() as folder, (log := Path(folder, "log")).open("wb") as out:
        process = subprocess.Popen(
            [*TRACEMELON, command, *map(str, options)], stdout=out, stderr=out, env=os.environ | (env or {})
        )
        server = Server(process, log, db)

        def announced_url():
            assert process.poll() is None, server.said()
            return re.search(r"Dashboard: +(http://[^/\s]+)\S*\n", server.said())

        try:
            server.url = wait_for(announced_url)[1]
            yield server
        finally:
            process.terminate()
            try:
                process.wait(30)
            finally:
                process.kill()
