"""One session's setting: when it starts, who is asking, and in which language."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import cached_property

from tracemelon.sample_traces.recording import Recording, Service
from tracemelon.sample_traces.stage import ModelProfile, Script, Stage


@dataclass
class Scene:
    recording: Recording
    start: datetime
    language: str = "en"
    session_id: str | None = None

    def __post_init__(self) -> None:
        self.rng = self.recording.rng

    @cached_property
    def employee_id(self) -> str:
        return f"E-{self.rng.randrange(2000, 2600)}"

    def stage(self, script: Script, service: Service, model: ModelProfile) -> Stage:
        return Stage(script, model, self.recording.begin(service, self.start, self.session_id), self.rng)

    def chance(self, probability: float) -> bool:
        return self.rng.random() < probability

    def pick(self, *texts: str) -> str:
        return self.rng.choice(texts)

    def words(self, english: str, korean: str) -> str:
        return korean if self.language == "ko" else english

    def new_id(self, prefix: str) -> str:
        return f"{prefix}-{self.rng.randrange(10000, 99999)}"

    def day(self, earliest: int, latest: int) -> str:
        """A date so many days from the session's own."""
        return (self.start + timedelta(days=self.rng.randint(earliest, latest))).date().isoformat()
