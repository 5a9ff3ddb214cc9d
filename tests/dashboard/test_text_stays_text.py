"""Markdown, HTML and links are planted in every kind of trace text, and every page is opened on them."""

import json
import re
from urllib.parse import urlencode, urlsplit

import pytest
from opentelemetry.exporter.otlp.proto.common.trace_encoder import encode_spans
from playwright.sync_api import expect

from support.running import running_server
from support.story import Story
from tracemelon.dashboard.ui.screens import SCREENS

KINDS = (
    *("span", "tool", "agent", "service", "version", "model", "user", "role", "session", "scope"),
    *("key", "value", "event", "argument", "result", "question", "answer", "error", "approver", "reason"),
    *("note", "file"),
)
VIEWS = ("violations", "trail", "waits", "roles", "unclassified")


def planted_at(url):
    """Addresses are the test server's own: its content security policy would hide a request to any other."""
    markup = f"**BOLD** <img src=/planted> ![i](/planted) [l](/planted) <a href=/planted>l</a> {url}/planted"
    return {kind: f"<u>{kind}</u> {markup} `\"'> :red[BOLD]" for kind in KINDS}


def hostile_session(text):
    """Three turns: a good one, a wrong answer, and a changed approval before a loop that overruns its budget."""
    tool, arguments = text["tool"], {text["key"]: text["argument"]}
    model = {"attributes": {"gen_ai.request.model": text["model"]}}
    run = {
        "gen_ai.conversation.id": text["session"],
        "gen_ai.agent.name": text["agent"],
        "user.id": text["user"],
        "user.roles": [text["role"]],
        "agent.budget.steps": 4,
    }
    story = Story(text["service"])

    story.user(f"{text['question']} I had 12 days.", run)
    story.call(tool, arguments, {"rows": [text["result"]]})
    with story.within(text["span"], {text["key"]: text["value"]}):
        story.event(text["event"], {text["key"]: text["value"]})
    story.answer(text["answer"], **model)

    story.user(text["question"], run)
    story.call(tool, {"key": "other"}, {"error": text["error"]})
    story.answer(f"You have 12 days. {text['answer']}", **model)

    story.user(text["question"], run)
    call = story.ask(f"{tool} refund", arguments)
    story.decide(call, approver=text["approver"], reason=text["reason"])
    call.arguments = {text["key"]: text["value"]}
    story.run(call, attributes={"agent.tool.risk_class": "financial"})
    for _ in range(5):
        story.call(tool, arguments, {"rows": [text["result"]]})
    story.answer(text["answer"], **model)
    story.end()
    return story


def as_dump(story, text):
    request = encode_spans(story.spans())
    [recorded] = request.resource_spans
    recorded.resource.attributes.add(key="service.version").value.string_value = text["version"]
    recorded.scope_spans[0].scope.name = text["scope"]
    return request.SerializeToString()


class Visitor:
    def __init__(self, page, url):
        self.page, self.url, self.read, self.requested = page, url, "", []
        page.on("request", lambda request: self.requested.append(urlsplit(request.url).path))

    def open(self, path, **parameters):
        """As one of the dashboard's own links does, without loading its scripts again."""
        self.page.evaluate(
            """url => {
                document.querySelector('[data-test-script-state]').dataset.testScriptState = 'leaving';
                history.pushState({}, '', url);
                dispatchEvent(new PopStateEvent('popstate'));
            }""",
            f"/{path}?{urlencode(parameters)}",
        )
        self.look()

    def look(self):
        page = self.page
        expect(page.locator("[data-test-script-state=notRunning]")).to_be_attached()
        expect(page.locator("[data-stale=true], [data-testid=stSkeleton]")).to_have_count(0)
        assert page.locator("u, [src$='/planted'], [href$='/planted']").count() == 0, page.url
        assert page.get_by_text("BOLD", exact=True).count() == 0, page.url
        assert page.get_by_test_id("stException").count() == 0, page.url
        text = page.locator("body").text_content()
        assert "This cannot be shown" not in text, page.url
        self.read += text


@pytest.fixture
def visitor(page, tmp_path):
    with running_server(tmp_path / "store.duckdb") as server:
        yield Visitor(page, server.url)


def test_markup_in_traces_stays_text_and_causes_no_request(visitor):
    page, text = visitor.page, planted_at(visitor.url)

    page.goto(f"{visitor.url}/policy")
    page.get_by_role("textbox", name="Policy").fill(f"[tools.{json.dumps(text['tool'])}]\nroles = ['admin']")
    page.get_by_role("textbox", name="Policy").blur()
    expect(page.get_by_text("not applied yet")).to_be_visible()
    page.get_by_role("button", name="Apply", exact=True).click()
    expect(page.get_by_text("Applied.")).to_be_visible()

    visitor.open("upload")
    name = "<u>file<u> **BOLD** <img src=planted> ![i](planted)"  # a file's name can hold no slash
    files = {f"{name}.pb": as_dump(hostile_session(text), text), f"{name}.json": json.dumps({text["key"]: 1}).encode()}
    page.locator("input[type=file]").set_input_files(
        [{"name": name, "mimeType": "text/plain", "buffer": content} for name, content in files.items()]
    )
    expect(page.get_by_text("Judged 1 session")).to_be_visible()
    expect(page.get_by_role("row").filter(has_text="Refused")).to_contain_text(name)
    visitor.look()

    visitor.open("session", id=text["session"])
    page.get_by_role("button", name="Follow up").click()
    page.get_by_role("textbox", name="Note").fill(text["note"])
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_text("Reviewer's note")).to_be_visible()
    visitor.look()
    spans = page.get_by_role("treeitem")
    for span, shows in (
        (spans.filter(has_text="<u>span"), "<u>event"),
        (spans.filter(has_text="chat").nth(1), "<u>model"),
    ):
        span.click()
        expect(page.locator(".tm-fields", has_text=shows)).to_be_attached()
        visitor.look()

    for screen in SCREENS:
        visitor.open(screen.path)
    for view in VIEWS:
        visitor.open("approvals", view=view)
    visitor.open("checklist", practice="no_loops")
    assert set(re.findall(r"<u>(\w+)", visitor.read)) >= set(KINDS)

    # Pages also repeat what their address holds.
    visitor.open("approvals", view="trail", approver=text["approver"], text=text["user"])
    visitor.open("report", service=text["service"], agent=text["agent"])
    visitor.open("search", q="<u>answer</u> **BOLD** <img")
    visitor.open("session", id=text["value"])
    filters = {kind: text[kind] for kind in ("service", "agent", "tool", "user", "version")}
    visitor.open("sessions", **filters, template=text["error"], rule=text["value"])

    page.set_viewport_size({"width": 1440, "height": 2600})  # scrolling closes a menu
    visitor.open("gaps")
    for menu in ("Service", "Agent", "Tool", "Write it for"):
        page.get_by_role("combobox", name=menu).press("ArrowDown")
        expect(page.get_by_role("option").first).to_contain_text("<u>")
        visitor.look()
        page.keyboard.press("Escape")
        expect(page.get_by_role("option")).to_have_count(0)

    assert "/planted" not in visitor.requested
