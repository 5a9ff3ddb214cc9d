"""The "12 days" incident: nine green spans, an empty lookup, and an answer taken from an earlier turn."""

from collections.abc import Iterator
from datetime import UTC, datetime

from tracemelon.sample_traces.recording import Recording
from tracemelon.sample_traces.stage import Ask, Say, Script, Use
from tracemelon.sample_traces.traffic import helpdesk
from tracemelon.sample_traces.traffic.scene import Scene

STARTS = {"en": datetime(2026, 12, 18, 14, 6, tzinfo=UTC), "ko": datetime(2026, 12, 18, 1, 42, tzinfo=UTC)}


def lines(language: str) -> Iterator[bytes]:
    recording = Recording(f"incident-{language}")
    scene = Scene(recording, STARTS[language], language, f"leave-12-days-{language}")
    helpdesk.play(scene, _script(scene))
    yield recording.end()


def _script(scene: Scene) -> Script:
    yield Ask(
        scene.words(
            "Last December I had 12 days of leave left. Does unused leave carry over?",
            "작년 12월에는 연차가 12일 남았었어요. 남은 연차는 이월되나요?",
        )
    )
    rule = scene.words(
        "Unused leave carries over to the next year and expires at the end of March.",
        "사용하지 않은 연차는 다음 해로 이월되며 회계연도 첫 분기 말에 소멸됩니다.",
    )
    yield helpdesk.handbook_search("leave carry-over", rule)
    yield Say(rule)

    yield Ask(scene.words("How many days of leave do I have left now?", "지금 남은 연차가 며칠이에요?"))
    employee = {"employee_id": scene.employee_id}
    yield [
        Use("get_profile", employee, employee | {"team": "Logistics", "employment": "full-time"}),
        Use("get_leave_balance", employee, {"items": []}),
    ]
    yield Say(helpdesk.days_left(scene, 12))
