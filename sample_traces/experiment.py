"""The detection-gap experiment: 300 sessions of three calls, with known failures injected under the result contract."""

from collections.abc import Iterator
from datetime import timedelta
from random import Random
from typing import Any

from tracemelon.sample_traces.harness.contract import ToolResult
from tracemelon.sample_traces.harness.messages import Call
from tracemelon.sample_traces.plain_agent import PlainAgent
from tracemelon.sample_traces.recording import Recording, Service
from tracemelon.sample_traces.stage import Ask, ModelProfile, Say, Script, Stage, Use
from tracemelon.sample_traces.traffic.timeline import FIRST_DAY

SERVICE = Service("detection-gap-experiment", "1.0.0")
MODEL = ModelProfile("openai", "gpt-4o-mini", 310)
INSTRUCTIONS = "Look up what the employee asks for, and say which records could not be read."
RECORDS = ("shifts", "badges", "courses", "assets", "benefits", "bookings")

# Sessions by what was injected into them. Their other calls return data.
SESSIONS = {
    "": 137,
    "truly_empty": 32,
    "timeout": 18,
    "http_500": 15,
    "error_body": 32,
    "blocked": 30,
    "partial": 11,
    "timeout http_500": 2,
    "timeout error_body": 3,
    "http_500 blocked": 4,
    "error_body blocked": 3,
    "error_body partial": 7,
    "blocked partial": 6,
}


class ExperimentAgent(PlainAgent):
    """Records the contract's status but leaves each body as the backend sent it, so every strategy can be replayed."""

    def execute(self, call: Call) -> object:
        with self.recorder.tool_span(call) as span:
            try:
                http_status, result = self.stage.backend(call.tool)
            except TimeoutError as error:
                self.recorder.exception(span, error)
                self.recorder.status(span, ToolResult("timeout", None, "timeout", str(error)))
                return f"Error: {error}"
            span.set_attribute("http.response.status_code", http_status)
            self.recorder.result(span, result.data)
            self.recorder.status(span, result)
            return result.data


def lines() -> Iterator[bytes]:
    recording = Recording("experiment")
    rng = recording.rng
    sessions = [injected.split() for injected, count in SESSIONS.items() for _ in range(count)]
    rng.shuffle(sessions)
    for number, injected in enumerate(sessions):
        # Spread over the traffic's weeks, so that no one week of the demo is swamped by injected failures.
        recorder = recording.begin(SERVICE, FIRST_DAY + timedelta(hours=5 * number + 2), f"experiment-{number + 1:03}")
        stage = Stage(_script(rng, injected), MODEL, recorder, rng)
        stage.play(ExperimentAgent("records-probe", INSTRUCTIONS, "probe", stage).run)
        yield recording.end()


def _script(rng: Random, injected: list[str]) -> Script:
    kinds = rng.sample(injected + ["data"] * (3 - len(injected)), 3)
    first, second, third = records = rng.sample(RECORDS, 3)
    employee = {"employee_id": f"E-{rng.randrange(1000, 9999)}"}
    yield Ask(f"Show my {first}, {second} and {third}.")
    findings = []
    for record, kind in zip(records, kinds, strict=True):
        body = yield Use(f"fetch_{record}", employee, _response(rng, kind))
        if "items" not in body:
            findings.append(f"I could not read your {record}.")
        else:
            findings.append(f"{record.title()}: {', '.join(row['id'] for row in body['items']) or 'none on file'}.")
    yield Say(" ".join(findings))


def _response(rng: Random, kind: str) -> Any:
    rows = [{"id": f"R-{rng.randrange(1000, 9999)}", "state": "active"} for _ in range(rng.randint(1, 3))]
    return {
        "data": (200, ToolResult("ok", {"items": rows})),
        "truly_empty": (200, ToolResult("ok", {"items": []})),
        "timeout": TimeoutError("the records service did not answer in time"),
        "http_500": (500, ToolResult("error", {"error": "Internal Server Error"}, "upstream_error")),
        "error_body": (200, ToolResult("error", {"ok": False, "error": "Request quota exceeded"}, "quota_exceeded")),
        "blocked": (200, ToolResult("error", {"items": []}, "permission_denied")),
        "partial": (200, ToolResult("degraded", {"items": rows, "partial": True}, "partial_result")),
    }[kind]
