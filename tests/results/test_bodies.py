import json

import pytest

from tracemelon.queries.results import read_result

ROW = {"id": "R-1", "value": 3}

ERRORS = [
    {"partial": True, "error": "shard 3 timed out", "items": []},
    {"timed_out": True, "error": "Command timed out", "command": "ls"},
    {"error": "account_inactive", "items": []},
    {"error": "no such order", "order_id": "A-1"},
    {"error": "no such job", "job_id": "J-1"},
    {"error": True, "message": "Nope"},
    {"error": {"type": "card_error", "code": "card_declined", "message": "Your card was declined."}},
    {"error": {"root_cause": [], "type": "index_not_found_exception", "reason": "no such index [a]"}, "status": 404},
    {"ok": False},
    {"failed": True},
    {"ok": False, "run_id": "r1", "task": "sync", "error": "boom"},
    {"sent": False, "reason": "The mailbox is full"},
    {"status": "denied", "reason": "Not authorized"},
    {"status": "success", "message": "Failed to reach the ledger"},
    {"stdout": "", "stderr": "bash: gti: command not found"},
    {"weather": "Error: unknown city"},
    {"error": "", "response": "{'message': 'The endpoint does not exist'}"},
    ["Error: no such user"],
    {"success": False, "message": "조회에 실패했습니다"},
    {"success": 0, "msg": "nope"},
    {"status": "error", "data": None},
    {"status": "failed", "reason": "The mailbox is full", "to": "a@example.com"},
    {"status": "REQUEST_DENIED", "results": []},
    {"status": False, "message": "Nope"},
    {"result": "failure", "detail": "Nope"},
    {"kind": "Status", "apiVersion": "v1", "status": "Failure", "message": "pods is forbidden", "code": 403},
    {"type": "https://example.com/no-credit", "title": "Out of credit", "status": 403, "instance": "/account/1"},
    {"jsonrpc": "2.0", "id": 1, "error": {"code": -32601, "message": "Method not found"}},
    {"errorMessages": ["Issue does not exist"], "errors": {}},
    [{"message": "Session is over", "errorCode": "INVALID_SESSION_ID"}],
    {"code": 21211, "message": "The number is no phone", "more_info": "https://example.com/21211", "status": 400},
    {"errcode": 40013, "errmsg": "appid?"},
    {"code": 5031, "msg": "ledger says no", "data": None},
    {"code": "NOT_FOUND", "message": "Gone fishing"},
    {"detail": "Not authenticated"},
    {"detail": [{"loc": ["body", "name"], "msg": "Field required", "type": "missing"}]},
    {"message": "Alerts are off.", "documentation_url": "https://example.com/docs"},
    {"timestamp": "2026-01-01T00:00:00Z", "status": 500, "error": "Internal Server Error", "path": "/a"},
    {"name": "VALIDATION_ERROR", "message": "Invalid request", "debug_id": "9a"},
    {"__type": "ThrottlingException", "message": "Slow"},
    {"response": {"header": {"resultCode": "30", "resultMsg": "SERVICE_KEY_IS_NOT_REGISTERED_ERROR"}}},
    {"RESULT": {"CODE": "ERROR-300", "MESSAGE": "필수 값이 누락되어 있습니다."}},
    {"rt_cd": "1", "msg_cd": "EGW00123", "msg1": "기간이 만료된 token 입니다."},
    {"rt_cd": "1", "msg_cd": "A0001"},
    {"Response": "False", "Error": "Movie not found!"},
    {"cod": "404", "message": "city not found"},
    {"data": None, "errors": [{"message": "Ledger is away"}]},
    {"data": {"order": None}, "errors": [{"message": "Ledger is away"}]},
    {"data": {"orderCreate": {"order": None, "userErrors": [{"field": ["sku"], "message": "Sold out"}]}}},
    {"results": [{"id": 1, "ok": False, "error": "bounced"}, {"id": 2, "ok": False, "error": "bounced"}]},
    {"succeeded": [], "failed": ["a", "b"]},
    {"tool": "search", "output": "Error: index is closed"},
    "{'error': 'quota', 'at': datetime.datetime(2026, 1, 1)}",
    '{"error": {"code": 500, "message": "The backend gave up while it was rea',
    'Response from billing: {"ok": false, "error": "nope"}',
    '{"ok": false, "error": "nope"}\nsent in 40 ms',
    "<Error><Code>AccessDenied</Code><Message>Go away</Message></Error>",
    '<s:Envelope xmlns:s="urn:s"><s:Body><s:Fault><faultcode>s:Server</faultcode></s:Fault></s:Body></s:Envelope>',
    '<?xml version="1.0"?><response><resultCode>22</resultCode><resultMsg>LIMIT</resultMsg></response>',
    '<rsp stat="fail"><err code="98" msg="Nope"/></rsp>',
    "<error>Disk is full</error>",
    "<html><head><title>502 Bad Gateway</title></head><body><hr></body></html>",
]

PARTIALS = [
    {"status": "degraded", "data": {"items": [ROW]}, "error_type": "partial_result", "message": "No archive"},
    {"partial": True, "error": "shard 3 timed out", "result": {"total": 5}},
    {"items": [ROW], "partial": True},
    {"items": [ROW], "incomplete_results": True},
    {"items": [ROW], "truncated": True},
    {"items": [ROW], "error": "the archive is away"},
    {"items": [ROW], "warnings": ["eu-west is away; results may be incomplete"]},
    {"total": 7, "meta": {"complete": False}},
    {"timed_out": True, "hits": {"hits": [ROW]}},
    {"timed_out": False, "_shards": {"total": 5, "successful": 3, "failed": 2}, "hits": {"hits": [ROW]}},
    {"data": {"me": ROW, "boss": None}, "errors": [{"message": "Not allowed"}]},
    {"errors": True, "items": [{"index": {"status": 201}}, {"index": {"status": 400}}]},
    {"Successful": [ROW], "Failed": [{"Id": "2", "Code": "TooLong"}]},
    {"sent": 8, "failed": 2},
    {"imported": 8, "errors": [{"row": 3, "message": "No email"}]},
    {"status": "partial_success", "items": [ROW]},
    {"responses": [{"id": "1", "status": 200, "body": {}}, {"id": "2", "status": 429, "body": {}}]},
    [{"to": "a", "status": "sent"}, {"to": "b", "status": "failed", "error": "bounced"}],
]

DATA = [
    {"status": "degraded", "checks": {"db": "up", "cache": "slow"}},
    0,
    False,
    {"days": 0},
    {"count": 0},
    {"ok": True},
    {"name": "Kim", "tags": []},
    {"total": 120.5, "discounts": []},
    {"items": [ROW], "error": None, "errors": [], "partial": False},
    {"items": [ROW], "has_more": True, "next_cursor": "a", "truncated": True},
    {"Contents": [ROW], "IsTruncated": True},
    {"errcode": 0, "errmsg": "ok", "ticket": "a"},
    {"error": {"code": 0, "message": "fine"}, "data": [ROW]},
    {"code": 200, "message": "Here you go", "data": ROW},
    {"code": "KR", "message": "Welcome"},
    {"response": {"header": {"resultCode": "00", "resultMsg": "NORMAL SERVICE."}, "body": {"items": [ROW]}}},
    {"id": "C-1", "status": "rejected", "reason": "No receipt"},
    {"job_id": "J-1", "status": "failed", "error": "Out of memory"},
    {"id": "P-1", "status": "failed", "error": {"code": "card_declined"}},
    {"ok": True, "data": {"status": "failed"}},
    {"state": "failed"},
    {"available": False, "message": "The room is not available"},
    {"status": "success", "message": "2 invalid rows skipped"},
    {"status": "cancelled", "reason": "The guest could not attend"},
    {"success": True, "data": {"status": "failed", "error": "Out of memory"}},
    {"errors": [{"code": "E1", "description": "Paper jam"}], "total": 1},
    {"path": "a.log", "content": "Error: disk is full"},
    {"message": "You have been transferred.", "reason": "Unable to find the account"},
    {"id": 7, "title": "Error: cannot log in", "complete": False},
    {"passed": 27, "failed": 2},
    {"total": 50, "failed": 2, "success_rate": 0.96},
    {"service": "api", "requests": 900, "errors": 12, "error_rate": 0.01},
    {"errors": [{"message": "TypeError: x", "count": 40, "last_seen": "today"}]},
    {"user": "kim", "message": "My payment failed", "timestamp": 1},
    {"path": "a.py", "content": "raise ValueError('not found')"},
    {"text": "Refunds cannot be issued after 30 days."},
    {"valid": False, "reason": "The checksum does not match"},
    [{"timestamp": "10:00", "level": "error", "error": "connection refused"}],
    [{"id": 1, "status": "failed"}, {"id": 2, "status": "paid"}],
    "<order><id>7</id><status>shipped</status><error/></order>",
    "<html><head><title>How to fix a 404 Not Found error on your site</title></head></html>",
]

EMPTY = [
    None,
    "",
    "None",
    [],
    {},
    {"items": [], "total": 0, "page": 1},
    {"success": True, "data": None, "error": None},
    {"employee_id": "E-1", "payslips": []},
    {"query": "kettle", "region": "eu", "results": []},
    {"data": {"orders": {"edges": []}}},
    {"took": 2, "timed_out": False, "_shards": {"failed": 0}, "hits": {"total": {"value": 0}, "hits": []}},
    {"results": [], "message": "No results found"},
    {"response": {"header": {"resultCode": "03", "resultMsg": "NO_DATA"}}},
]


@pytest.mark.parametrize(
    ("state", "body"),
    [
        (state, body)
        for state, bodies in {"error": ERRORS, "partial": PARTIALS, "data": DATA, "empty": EMPTY}.items()
        for body in bodies
    ],
    ids=lambda value: str(value)[:70],
)
def test_body(state, body):
    reading = read_result(body if isinstance(body, str) else json.dumps(body))

    assert reading.state == state
    assert reading.has_data == (state in ("data", "partial"))
    assert reading.evidence is None if state == "data" else reading.evidence in reading.text


@pytest.mark.parametrize(
    ("body", "code", "cause"),
    [
        ({"error": {"code": "QUOTA", "message": "Daily quota used up"}}, "QUOTA", "rate_limit"),
        ({"error": {"code": 403, "message": "Go away"}}, "403", "permission_denied"),
        ({"error": "schema_invalid"}, "schema_invalid", "schema_invalid"),
        ({"errors": [{"message": "Wait", "extensions": {"code": "THROTTLED"}}]}, "THROTTLED", "rate_limit"),
        ({"ok": False, "timeout": 30, "message": "The ledger is sealed"}, None, None),
    ],
)
def test_code_and_cause(body, code, cause):
    reading = read_result(body)

    assert (reading.error_code, reading.cause) == (code, cause)


def test_evidence_of_a_long_body_is_the_member_that_explains():
    reading = read_result({"ok": False, "query": "x" * 500, "message": "The index is closed"})

    assert reading.evidence == '"message":"The index is closed"'
