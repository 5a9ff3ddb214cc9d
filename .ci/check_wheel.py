"""Does the main job with an installed tracemelon, and checks that none of the project's files was left out of it."""

import json
import subprocess
import sys
from importlib.metadata import files
from pathlib import Path

from tracemelon.sample_traces import DUMPS

CHECKOUT = Path(__file__).parent.parent
PACKAGES = ("cli", "dashboard", "ingest", "queries", "sample_traces")


def output_of(*command: str | Path) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def tracemelon(*arguments: str | Path) -> str:
    return output_of(Path(sys.executable).with_name("tracemelon"), *arguments, "--db", "wheel.duckdb")


installed = {str(file).removeprefix("tracemelon/") for file in files("tracemelon") or ()}
tracked = set(output_of("git", "-C", CHECKOUT, "ls-files", *PACKAGES).splitlines())
assert tracked <= installed, f"The wheel lacks {sorted(tracked - installed)}"

tracemelon("ingest", DUMPS / "incident-en.jsonl")
assert json.loads(tracemelon("sql", "SELECT verdict FROM sessions", "--format", "json")) == [
    {"verdict": "silent_failure"}
]
assert "get_leave_balance" in tracemelon("explain", "leave-12-days-en")
assert "<svg" in tracemelon("report", "--format", "html")
print("The wheel does the main job.")
