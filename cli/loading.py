"""Loading paths and a policy, as `ingest`, `serve` and `check` all do."""

import shutil
import sys
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path

from tracemelon.cli.terminal import progress_bar, say, say_verdicts
from tracemelon.dashboard.ui.formats import counted
from tracemelon.ingest.loading import LoadReport, Source, load, sources_in
from tracemelon.ingest.store.interface import Store
from tracemelon.ingest.store.paths import scratch_folder

_MOST_PROBLEMS_SHOWN = 50


def policy_text(path: Path) -> str:
    """Refuses a bad file, naming its line."""
    from tracemelon.queries.policy.parse import parse_policy

    parse_policy(path.read_bytes(), str(path))
    return path.read_text(encoding="utf-8-sig")


def use_policy(store: Store, path: Path | None) -> None:
    if path and (source := policy_text(path)) != store.policy_source():
        store.apply_policy(source)


def load_paths(store: Store, paths: Sequence[Path]) -> LoadReport:
    """Says what was refused. `-` is standard input."""
    with ExitStack() as copies, progress_bar() as progress:
        sources = [_rereadable(source, store, copies) for source in sources_in(paths)]
        report = load(store, sources, progress)
    say_problems(report)
    return report


def say_problems(report: LoadReport) -> None:
    problems = report.problems
    for problem in problems[:_MOST_PROBLEMS_SHOWN]:
        say(f"Refused: {problem}")
    if len(problems) > _MOST_PROBLEMS_SHOWN:
        say(f"… and {counted(len(problems) - _MOST_PROBLEMS_SHOWN, 'more problem')}.")


def _rereadable(source: Source, store: Store, copies: ExitStack) -> Source:
    """Readers seek, and a pipe cannot."""
    is_stdin = source.name == "-"
    if not (is_stdin or source.path.is_fifo()):
        return source
    copy = copies.enter_context(scratch_folder(store.path)) / "piped"
    with copy.open("wb") as out, sys.stdin.buffer if is_stdin else source.path.open("rb") as pipe:
        shutil.copyfileobj(pipe, out)
    return Source(copy, "standard input" if is_stdin else source.name)


def say_summary(report: LoadReport) -> None:
    merged = report.merged
    logs = f" and {counted(merged.new_logs, 'log record')}" if merged.new_logs else ""
    repeated = f"; {merged.repeated:,} more were already stored" if merged.repeated else ""
    known = sum(file.was_loaded_before for file in report.files)
    if known < len(report.files):
        files = counted(sum(file.records > 0 for file in report.files), "file")
        say(f"Loaded {counted(merged.new_spans, 'new span')}{logs} from {files}{repeated}.")
    if known:
        say(f"Skipped {counted(known, 'file')} that the store already holds.")
    if merged.verdicts:
        say_verdicts(merged.verdicts)
    elif merged.new_spans:
        say("None of them is a model call, a tool call or part of a conversation, so there is no session to judge.")
