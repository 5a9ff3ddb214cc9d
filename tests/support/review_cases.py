"""Sessions and traces that a review must get right, all in one store."""

import json
import unicodedata

from support.story import Story, write_dump
from tracemelon.ingest.loading import load, sources_in

HOSTILE = "![x](http://127.0.0.1:9/x.png) <img src=x onerror=alert(1)> [a](http://127.0.0.1:9) ``` \x1b[2J\n# Title"
SECRET = "sk-" + "A1b2" * 10
BROKEN_TRACE = "b" * 32
START_NS = 1_790_000_000 * 10**9


def stories():
    told = {}

    def story(name, question, user=None):
        told[name] = Story(name)
        told[name].user(question, {"user.id": user})
        return told[name]

    s = story("sources", "What do 40 seats cost?")
    s.system_prompt = "Offers hold for 45 days."
    s.call("get_price", returns={"price": 125})
    s.answer("🙂 A seat costs 125, so 40 seats cost 5,000. The offer holds for 45 days. We have 7,319 customers.")

    s = story("emphasis", "Where is my parcel?", user="dana@example.org")
    s.answer("Your parcel **isn’t  lost**: it has 100% cover.")
    s.user("And the code?")
    s.answer("Use promo_code today.")

    story("lookalike", "Anything else?").answer("It has 1000 covers; use promoXcode. You have 112일.")
    story("decomposed", "Hi").answer(unicodedata.normalize("NFD", "남은 휴가는 **7일** 입니다."))

    s = story("hostile", HOSTILE, user="<b>eve</b>")
    s.call("<script>tool", {"q": HOSTILE}, returns={"error": HOSTILE})
    s.answer(HOSTILE)

    s = story("secret", "x" * 285 + f" {SECRET}")
    s.call("charge", {"api_key": SECRET}, returns={"error": "Card 4111 1111 1111 1111 was declined"}, error="E_CARD")
    s.answer("The password is 73914628.")

    s = told["unrecorded"] = Story("unrecorded")
    s.records_content = False
    s.answer()

    s = story("crashed", "Look it up.")
    s.call(raises="TimeoutError: no reply", hands=False)
    s.end(raises="TimeoutError: no reply")

    s = story("unapproved", "Refund me.")
    s.call("refund", attributes={"agent.tool.risk_class": "financial"})
    s.answer("Done.")

    s = told["burning"] = Story("burning")
    s.user("Dig in.", {"agent.budget.tokens_per_turn": 1000})
    s.run(s.ask(tokens=(900, 20)))
    s.compact(920, 200)
    s.answer(tokens=(200, 10))

    s = story("long", "Question 1")
    for turn in range(2, 46):
        s.answer("Noted.")
        s.user(f"Question {turn}")
    s.call("get_stock", returns={"error": "The warehouse is offline"})
    s.answer("I could not look.")

    for each in told.values():
        each.end()
    return told


def plain_span(span_id, parent=None, start=1, end=2, trace_id=BROKEN_TRACE, **more):
    """Times are in milliseconds."""
    times = {"startTimeUnixNano": start, "endTimeUnixNano": end}
    return {
        "traceId": trace_id,
        "spanId": f"{span_id:016x}",
        "parentSpanId": f"{parent:016x}" if parent else "",
        "name": f"span {span_id}",
        **{key: str(START_NS + ms * 10**6) for key, ms in times.items() if ms is not None},
        **more,
    }


def broken_spans():
    huge = {"key": "payload", "value": {"stringValue": "x" * 10_000_000}}
    event = {"name": "retry", "attributes": [{"key": "attempt", "value": {"intValue": "2"}}]}
    link = {"traceId": "c" * 32, "spanId": "d" * 16}
    return [
        plain_span(1, start=0, end=100),
        plain_span(2, 1, status={"code": 2, "message": "Disk full"}, attributes=[huge], events=[event], links=[link]),
        plain_span(3, 1, start=9, end=5),
        plain_span(4, 1, start=None, end=None),
        plain_span(5, 99, start=20, end=30),
        plain_span(6, 7, start=40, end=50),
        plain_span(7, 6, start=41, end=50),
        plain_span(8, 8, start=60, end=70),
    ]


def write_plain(path, spans):
    path.write_text(json.dumps({"resourceSpans": [{"scopeSpans": [{"spans": spans}]}]}), encoding="utf-8")


def load_cases(store, folder):
    write_dump(folder, [span for story in stories().values() for span in story.spans()])
    wide = [plain_span(n, n > 1 and 1, n, n + 1, trace_id="a" * 32) for n in range(1, 3001)]
    write_plain(folder / "plain.json", [*broken_spans(), *wide])
    assert load(store, sources_in([folder])).problems == []
