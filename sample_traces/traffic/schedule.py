"""Deals the four agents' sessions out over the weeks."""

from collections.abc import Callable, Iterator
from functools import partial

from tracemelon.sample_traces.recording import Recording
from tracemelon.sample_traces.stage import Script
from tracemelon.sample_traces.traffic import contracts, helpdesk, it_triage, support
from tracemelon.sample_traces.traffic.scene import Scene
from tracemelon.sample_traces.traffic.timeline import session_starts

Session = tuple[Callable[[Scene, Script], None], Callable[[Scene], Script]]


def demo_lines() -> Iterator[bytes]:
    return _nine_weeks(Recording("traffic 22"))  # a seed whose last complete week holds an unapproved refund


def bulk_lines(spans: int, seed: int) -> Iterator[bytes]:
    """Whole sessions until there are enough spans, going over the same weeks as often as that takes."""
    recording = Recording(f"bulk traffic {seed}")
    while True:
        for line in _nine_weeks(recording):
            yield line
            if recording.span_count >= spans:
                return


def _nine_weeks(recording: Recording) -> Iterator[bytes]:
    sessions = _sessions()
    recording.rng.shuffle(sessions)
    for start, (play, script) in zip(session_starts(recording.rng, len(sessions)), sessions, strict=True):
        korean = recording.rng.random() < (0.85 if start.hour < 8 else 0.1)
        scene = Scene(recording, start, "ko" if korean else "en")
        play(scene, script(scene))
        yield recording.end()


def _sessions() -> list[Session]:
    """Counted out, not drawn, so that no rare kind of session is missed by chance."""
    sessions: list[Session] = []
    for agent in (helpdesk, it_triage):
        for script, count in agent.SESSIONS.items():
            sessions += [(agent.play, script)] * count
    for count, script, defect in support.SESSIONS:
        sessions += [(partial(support.play, defect=defect), script)] * count
    for count, script, defect, role in contracts.SESSIONS:
        sessions += [(partial(contracts.play, defect=defect, role=role), script)] * count
    return sessions
