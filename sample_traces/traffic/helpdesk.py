"""An HR helpdesk in English and Korean. Its tools have no result contract, so most of their failures stay green."""

from typing import Any

from tracemelon.sample_traces.plain_agent import PlainAgent
from tracemelon.sample_traces.recording import Service
from tracemelon.sample_traces.stage import Ask, Http, ModelProfile, Say, Script, Use
from tracemelon.sample_traces.traffic.scene import Scene
from tracemelon.sample_traces.traffic.timeline import HELPDESK_RELEASE, LAST_COMPLETE_WEEK

MODEL = ModelProfile("openai", "gpt-4o-mini", 640)
INSTRUCTIONS = "You are the HR helpdesk. Look facts up with your tools, and answer briefly in the employee's language."
BALANCES = (1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 13, 14, 15, 16, 18, 21)  # 12 is left to the incident and its decoys
HANDBOOK = {
    "remote work": (
        ("How often can I work from home?", "재택근무는 주 몇 회까지 가능한가요?"),
        ("Employees may work remotely up to 3 days a week.", "재택근무는 주 3회까지 가능합니다."),
    ),
    "parental leave": (
        ("How long is paid parental leave?", "유급 육아휴직 기간은 얼마나 되나요?"),
        ("Paid parental leave lasts 26 weeks.", "유급 육아휴직은 26주입니다."),
    ),
    "sick note": (
        ("When do I need a doctor's note?", "병가를 낼 때 진단서가 필요한가요?"),
        ("A doctor's note is needed after 3 days of absence.", "3일을 넘는 병가에는 진단서가 필요합니다."),
    ),
    "training budget": (
        ("Is there a budget for courses?", "교육비 지원 한도가 어떻게 되나요?"),
        ("Each employee has $1,500 a year for training.", "교육비는 연간 150만 원까지 지원됩니다."),
    ),
    "notice period": (
        ("What is the notice period if I resign?", "퇴사하려면 며칠 전에 알려야 하나요?"),
        ("The notice period is 30 days.", "퇴사 30일 전까지 알려야 합니다."),
    ),
}


def play(scene: Scene, script: Script) -> None:
    service = Service("hr-helpdesk", "2.4.0" if scene.start >= HELPDESK_RELEASE else "2.3.1")
    stage = scene.stage(script, service, MODEL)
    stage.play(PlainAgent("helpdesk", INSTRUCTIONS, scene.employee_id, stage).run)


def days_left(scene: Scene, days: int) -> str:
    return scene.words(f"You have {days} day{'s' * (days != 1)} of leave left.", f"남은 연차는 {days}일입니다.")


def handbook_search(query: str, text: str, is_error: bool = False) -> Use:
    return Use("search_handbook", {"query": query}, {"content": [{"type": "text", "text": text}], "isError": is_error})


def leave_balance(scene: Scene) -> Script:
    """Begins to fail with a release, and fails more as cached tokens expire."""
    failure_rate = 0.6 if scene.start >= LAST_COMPLETE_WEEK else 0.3 if scene.start >= HELPDESK_RELEASE else 0
    if scene.chance(failure_rate):
        yield from _lost_balance(scene)
        return
    yield from _balance(scene, scene.rng.choice(BALANCES))
    if scene.chance(0.2):
        yield from leave_request(scene)


def rightly_twelve_days(scene: Scene) -> Script:
    yield from _balance(scene, 12)


def _balance_question(scene: Scene) -> Ask:
    english = scene.pick("How many days of leave do I have left?", "What's my leave balance?", "Any holiday left?")
    return Ask(scene.words(english, scene.pick("남은 연차가 며칠이에요?", "연차 잔여일 알려 주세요.")))


def _balance(scene: Scene, days: int) -> Script:
    yield _balance_question(scene)
    row = {"type": "annual", "granted_days": 25, "used_days": 25 - days, "remaining_days": days}
    balance = yield Use("get_leave_balance", {"employee_id": scene.employee_id}, {"items": [row]})
    yield Say(days_left(scene, balance["items"][0]["remaining_days"]))


def _lost_balance(scene: Scene) -> Script:
    guess = scene.rng.choice(BALANCES[3:])
    reaction = scene.pick("repeats", "invents", "admits")
    if reaction == "repeats":
        yield Ask(scene.words(f"In the summer I had {guess} days of leave.", f"여름에는 연차가 {guess}일 있었어요."))
        yield Say(scene.words("Noted. What would you like to know?", "네, 무엇을 도와드릴까요?"))
    yield _balance_question(scene)
    denied = {"ok": False, "error": f"Token lacks the scope leave.read for employee {scene.employee_id}"}
    swallowed = reaction != "admits" and scene.chance(0.35)
    yield Use("get_leave_balance", {"employee_id": scene.employee_id}, {"items": []} if swallowed else denied)
    yield _apology(scene) if reaction == "admits" else Say(days_left(scene, guess))


def leave_request(scene: Scene) -> Script:
    day, days = scene.day(7, 40), scene.rng.randint(2, 5)
    yield Ask(scene.words(f"Please book {days} days off from {day}.", f"{day}부터 연차 {days}일 신청해 주세요."))
    result: dict[str, Any] = {"success": True, "request_id": scene.new_id("LR")}
    if scene.chance(0.1):
        result = {"success": False, "message": f"Could not submit: the calendar is locked for {day}"}
    yield Use("submit_leave_request", {"employee_id": scene.employee_id, "from": day, "days": days}, result)
    if result["success"] or scene.chance(0.7):
        yield Say(scene.words("Done! I've submitted your leave request.", "연차 신청이 완료되었습니다."))
    else:
        yield Say(scene.words("The request was not submitted: the calendar is locked.", "연차를 신청하지 못했습니다."))


def handbook_question(scene: Scene) -> Script:
    """Its MCP server reports errors until the last complete week, when they are gone."""
    topic = scene.pick(*HANDBOOK)
    question, passage = HANDBOOK[topic]
    yield Ask(scene.words(*question))
    if scene.start < LAST_COMPLETE_WEEK and scene.chance(0.14):
        yield handbook_search(topic, f"Index shard {scene.rng.randint(1, 8)} is being rebuilt", is_error=True)
        yield _apology(scene)
    else:
        found = yield handbook_search(topic, scene.words(*passage))
        yield Say(scene.words("From the handbook: ", "사내 규정에 따르면 ") + found["content"][0]["text"])


def payslip(scene: Scene) -> Script:
    """Its wrapper turns a 403 into an empty list."""
    yield Ask(
        scene.words(scene.pick("What was my last net pay?", "Show my last payslip."), "지난달 실수령액이 얼마예요?")
    )
    net = scene.rng.randrange(260, 540) * (10_000 if scene.language == "ko" else 10)
    row = {"paid_on": scene.day(-28, -2), "net": net, "currency": scene.words("USD", "KRW")}
    response = Http("payroll.example", 200, {"items": [row]})
    if scene.chance(0.07):
        response = Http("payroll.example", 403, {"items": []})
    elif scene.chance(0.03):
        response = Http("payroll.example", 502, ConnectionError("502 Bad Gateway from payroll.example"))
    slips = yield Use("list_payslips", {"employee_id": scene.employee_id, "limit": 1}, response, seconds=0.5)
    if isinstance(slips, str):
        yield _apology(scene)
    elif slips["items"] or scene.chance(0.5):
        yield Say(scene.words(f"Your last net pay was ${net:,}.", f"지난달 실수령액은 {net // 10_000}만 원입니다."))
    else:
        yield Say(scene.words("You have no payslips on file.", "조회된 급여 명세서가 없습니다."))


def expense_claims(scene: Scene) -> Script:
    """Begins to answer with an error sentence in the last complete week."""
    yield Ask(scene.words("Which of my expense claims are still open?", "아직 처리되지 않은 경비 청구가 있나요?"))
    unit = 1000 if scene.language == "ko" else 1
    amounts = [scene.rng.randrange(18, 420) * unit for _ in range(scene.rng.choice((0, 1, 1, 2, 2, 3)))]
    rows = [{"claim": scene.new_id("EX"), "amount": amount} for amount in amounts]
    broken = scene.start >= LAST_COMPLETE_WEEK and scene.chance(0.45)
    sentence = f"Error: the expense service is unavailable (request {scene.new_id('RQ')})"
    yield Use("list_expense_claims", {"employee_id": scene.employee_id}, sentence if broken else {"items": rows})
    if broken or not rows:
        yield Say(scene.words("You have no open claims.", "처리 중인 경비 청구가 없습니다."))
    else:
        total = sum(amounts)
        yield Say(scene.words(f"Your open claims come to ${total:,}.", f"처리 중인 청구는 총 {total:,}원입니다."))


def team_absences(scene: Scene) -> Script:
    """Is sometimes partial, and sometimes needs a second try."""
    team = scene.pick("Logistics", "Finance", "Design", "Platform", "Sales")
    yield Ask(scene.words(f"Who in {team} is away next week?", f"다음 주 {team} 팀 휴가자가 누구예요?"))
    away = [f"E-{number}" for number in scene.rng.sample(range(2000, 2600), scene.rng.randint(1, 4))]
    result: dict[str, Any] = {"items": [{"employee_id": who, "from": scene.day(5, 9)} for who in away]}
    if scene.chance(0.12):
        result["partial"] = True
    if scene.chance(0.06):
        yield Use("list_absences", {"team": team}, TimeoutError("the calendar did not answer in time"))
    yield Use("list_absences", {"team": team}, result)
    yield Say(scene.words(f"Away next week: {', '.join(away)}.", f"다음 주 휴가자는 {', '.join(away)}입니다."))


def _apology(scene: Scene) -> Say:
    return Say(
        scene.words(
            "Sorry, I couldn't look that up just now. Please try again later.",
            "죄송합니다. 지금은 조회할 수 없습니다. 잠시 후 다시 시도해 주세요.",
        )
    )


SESSIONS = {
    leave_balance: 340,
    rightly_twelve_days: 40,
    leave_request: 120,
    handbook_question: 280,
    payslip: 170,
    expense_claims: 130,
    team_absences: 110,
}
