import pytest

from support.story import DATA

EMPTY = {"items": []}


@pytest.mark.parametrize(
    ("status", "result", "outcome"),
    [
        ("ok", EMPTY, "ok"),
        ("success", {"error": "a log line that was asked for"}, "ok"),
        ("OK", None, "ok"),
        ("degraded", DATA, "degraded"),
        *((status, DATA, "error") for status in ("error", "denied", "timeout", "schema_invalid")),
        ("rejected", DATA, "not_run"),
    ],
)
def test_the_contract_decides_first(story, status, result, outcome):
    story.call(returns=result, attributes={"acme.tool.status": status})
    story.answer()
    assert story.judge().outcomes == [outcome]


@pytest.mark.parametrize(
    ("result", "outcome"),
    [(EMPTY, "unverified"), ({"error": "forbidden"}, "error"), ({"status": "success", "content": []}, "unverified")],
)
def test_an_automatic_success_vouches_for_nothing(story, result, outcome):
    story.call(returns=result, attributes={"gen_ai.tool.status": "success"})
    assert story.judge().outcomes == [outcome]


@pytest.mark.parametrize(
    ("options", "kind", "hidden"),
    [
        ({"raises": "KeyError: 'name'"}, "exception", False),
        ({"raises": "KeyError: 'name'", "red": False}, "exception", True),
        ({"raises": "TimeoutError: no reply"}, "timeout", False),
        ({"status": "timeout"}, "timeout", True),
        ({"red": True, "returns": None}, "exception", False),
        ({"error": "tool_error"}, "body_error", True),
        ({"attributes": {"http.response.status_code": 500}}, "http_error", True),
        ({"attributes": {"http.status_code": "404"}}, "http_error", True),
        ({"returns": {"error": "quota exceeded"}}, "body_error", True),
        ({"returns": "Error: could not reach the database"}, "body_error", True),
        ({"returns": {"content": [{"type": "text", "text": "No."}], "isError": True}}, "body_error", True),
        ({"returns": EMPTY, "status": "denied"}, "empty_result", True),
    ],
    ids=str,
)
def test_signs_of_an_error(story, options, kind, hidden):
    story.call(**options)
    call = story.judge().call
    assert (call.outcome, call.failure_kind, call.hidden) == ("error", kind, hidden)
    assert call.evidence


@pytest.mark.parametrize(
    ("options", "outcome"),
    [
        ({"returns": {"content": [{"type": "text", "text": "Sunny"}], "isError": False}}, "ok"),
        ({"returns": {"rows": [1, 2], "partial": True}}, "degraded"),
        ({"returns": {"exit_code": 0, "stdout": "", "stderr": ""}}, "ok"),
        ({"returns": "", "attributes": {"process.exit.code": 0}}, "ok"),
        ({"returns": "Compiling", "attributes": {"process.exit.code": 2}}, "error"),
        ({"returns": "", "attributes": {"http.response.status_code": 204}}, "ok"),
        ({"attributes": {"error.type": ""}}, "ok"),
        ({"returns": EMPTY}, "unverified"),
        ({"returns": "[REDACTED]"}, "unverified"),
        ({"returns": None}, "unverified"),
    ],
    ids=str,
)
def test_other_outcomes(story, options, outcome):
    story.call(**options)
    story.answer()
    assert story.judge().outcomes == [outcome]


@pytest.mark.parametrize(
    ("requests", "result", "outcome"),
    [
        ([("GET", "/a", 403)], EMPTY, "error"),
        ([("GET", "/a", 404)], EMPTY, "error"),
        ([("GET", "/a", 200), ("GET", "/b", 500)], DATA, "degraded"),
        ([("GET", "/a", 503), ("GET", "/a", 200)], DATA, "ok"),
        ([("GET", "/a", 401), ("POST", "/token", 200), ("GET", "/a", 200)], DATA, "ok"),
        ([("HEAD", "/a", 404), ("PUT", "/a", 201)], DATA, "ok"),
        ([("GET", "/a", 200)], EMPTY, "unverified"),
        ([("DELETE", "/a", 204)], "", "ok"),
    ],
    ids=["swallowed", "not found", "one of two", "retried", "token renewed", "probe", "true or not", "no content"],
)
def test_requests_under_a_green_call(story, requests, result, outcome):
    with story.running(story.ask(), result):
        for method, path, status in requests:
            story.request(status, f"https://backend.example{path}", method)
    story.answer()
    assert story.judge().outcomes == [outcome]


def test_a_failed_query_under_an_empty_result(story):
    with story.running(story.ask(), EMPTY), story.within("repository"):
        story.span("SELECT", {"db.query.text": "SELECT 1"}, kind="client", raises="OperationalError: connection lost")
    story.answer()
    judged = story.judge()
    assert (judged.outcomes, judged.call.hidden, judged.verdict) == (["error"], True, "erroring")


def test_an_exception_that_a_green_span_under_an_empty_result_caught(story):
    with story.running(story.ask(), EMPTY):
        story.span(
            "GET",
            {"http.request.method": "GET", "error.type": "ConnectionError"},
            kind="client",
            raises="ConnectionError: refused",
            red=False,
        )
    story.answer()
    assert story.judge().outcomes == ["error"]


def test_an_error_that_only_the_model_was_handed(story):
    call = story.call(returns=None)
    story.hand(call, "Error: the account is locked")
    story.answer()
    assert story.judge().outcomes == ["error"]
