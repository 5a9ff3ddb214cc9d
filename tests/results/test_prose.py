import pytest

from tracemelon.queries.results import read_result

TRACEBACK = "Traceback (most recent call last):\n  File \"a.py\", line 3, in <module>\n    go()\nKeyError: 'total'"
ARTICLE = "\n".join(["The office opens at nine and closes at six."] * 8)

ERRORS = [
    "Error: contract k1 not found",
    "[ERROR] ledger is sealed",
    "❌ Ledger error: sealed",
    "Observation: Error: the ledger is sealed",
    "Error fetching the page: sealed",
    "Credit lookup failed: the service said no.",
    "Sorry, the payroll service did not respond.",
    "Tool search_cases denied: not authorized",
    "Insufficient balance",
    "no such table: users",
    "The text was not found in the file.\n" + ARTICLE,
    "A delivered order cannot be cancelled.",
    "Only pending orders can be changed",
    "No customer found with that email",
    "No results: the search service timed out.",
    "The order was saved but the confirmation could not be sent.",
    "HTTP 503",
    "404 Not Found",
    "permission_denied",
    "RateLimitError('slow down')",
    "Failed to open the page.\n" + ARTICLE,
    TRACEBACK,
    ARTICLE + "\n" + TRACEBACK,
    "a.js:3\n  go();\n  ^\n\nReferenceError: go is not defined\n    at main (/a.js:3:3)\n\nNode.js v22.1.0",
    'Exception in thread "main" java.lang.NullPointerException\n\tat A.main(A.java:3)',
    "main.c: In function 'main':\nmain.c:3:5: error: expected ';'\n    3 |  go()\n      |      ^\n1 error generated.",
    "src/a.ts(3,5): error TS2304: Cannot find name 'go'.",
    "   Compiling a v0.1.0\nerror[E0425]: cannot find value `x`\n --> a.rs:2:5\n  |\n2 | x\n  | ^",
    "bash: line 1: gti: command not found",
    "fatal: not a git repository",
    "2026-01-05 10:00:01 loading\n2026-01-05 10:00:02 loaded\n" + TRACEBACK,
    ARTICLE + "\nStep two: MCP error -32602: bad input\n" + ARTICLE,
    "The amount exceeds your daily limit",
    "status: error\nmessage: the ledger is sealed",
    "Exit code 2\nusage: go [options]",
    "ERROR 1146 (42S02): Table 'a.b' is away",
    "\x1b[31mError:\x1b[0m sealed",
    "오류: 권한이 없어 취소하지 못했습니다",
    "잔액이 부족합니다.",
    "이미 취소된 예약입니다.",
    "No se pudo completar la reserva.",
    "Não foi possível salvar.",
    "Commande introuvable.",
    "Zugriff verweigert",
    "注文が見つかりません。",
    "订单不存在",
    "❌ Pick a shorter period",
    "❌ **Booking stopped**\n\nRoom: 4\nGuests: 9\nNights: 2",
    "## Error\n" + ARTICLE,
    "Ledger 'north' not found. Known ledgers:\n- south\n- east\n- west",
    "Please specify a ledger.",
    "page_size must stay small",
    "The year must be at least 2001",
    "Expected a list of rows",
    "Unknown ledger kind: tall",
    "No ledger is currently open.",
    "The ledger is shut. Call open_ledger first.",
    "LEDGER_URL variable is not set",
    "You are not a member of this team.",
    "tar: that archive ends early",
    "sort: odd key\nTry 'sort --help' for more information.",
    "사번을 입력하세요.",
    "이미 닫힌 뒤 정산된 장부입니다.",
    "Provide at least one ledger.",
    "ledger id required",
    "수량은 1 이상이어야 합니다.",
    "접속 주소가 설정되지 않았습니다.",
]

DATA = [
    "Your order ships on Monday.",
    "Finished with no errors.",
    "12 sent, 0 failed",
    "Errors: 0",
    "Sales exceeded 40 units on 3 days.",
    "Order cancelled by user",
    "Standard error: 0.31",
    "Timeout: 30",
    "Ticket #41: Login failed on Safari",
    "Created the ticket 'Cannot log in'.",
    "Build #12 failed at the lint step.",
    "Payment status: failed",
    "Email sent. If it cannot be delivered you will be told.",
    "src/errors/not_found.py",
    "Error handling in Go\n" + ARTICLE,
    "Cannot log in after the update\n" + ARTICLE,
    "name: nightly\nstatus: failed\nerror: out of memory\nowner: kim",
    "2026-01-05 10:00:01 ERROR connection refused\n2026-01-05 10:00:02 INFO retrying",
    "2026-01-05 10:00:01 INFO up\n2026-01-05 10:00:02 ERROR oops\n" + TRACEBACK,
    "def go():\n    raise ValueError('not found')",
    "a.py:3:    log('Error: not found')",
    "1. Login failed\n2. Printer is unavailable",
    "Exit code: 0\nOutput:\nall good",
    "오류 없이 완료되었습니다.",
    "제목: 로그인 실패",
    "예약이 취소되었습니다.",
    "❌ style\n✅ types\n✅ tests",
    "[main 3fa9c21] Reject invalid dates\n 2 files changed",
    "day,state\n1,failed\n2,paid",
    "7|access denied",
    "Reminder saved: ask why the card was declined",
    "A list of guests who cannot come.",
    "Receipts must be handed in within 30 days.",
    "Expected delivery: Friday",
    "Unknown Waters, a novel",
    "Connection closed.",
    "No action is required.",
    "만료된 쿠폰 2장을 삭제했습니다.",
]

EMPTY = [
    "No results found.",
    "❌ No orders found",
    "No uses of 'tax' found.",
    "No matching ledger found.",
    "Sorry, no matching orders were found.",
    "No open tickets.",
    "조회 결과가 없습니다.",
]
PARTIAL = [
    "Found 3 orders. Results may be incomplete.",
    ARTICLE + "\nWarning: partial results",
    "일부 지점 조회에 실패했습니다.",
]
PAUSED = [{"error": "This tool call requires confirmation, please approve or reject."}]
REJECTED = [
    {"error": "This tool call is rejected."},
    {"denied": True},
    {"type": "execution-denied", "reason": "No"},
    {"status": "rejected", "message": "The user rejected this action."},
    {"toolResult": {"toolUseId": "a", "status": "error", "content": [{"text": "CONFIRMATION_FAILED: no"}]}},
    "User rejected the tool call for `send_email` with id call_1. The tool was not executed.",
    "The tool call was denied.",
    "Tool execution was not approved.",
    "The user doesn't want to proceed with this tool use.",
]
CASES = {"error": ERRORS, "data": DATA, "empty": EMPTY, "partial": PARTIAL, "paused": PAUSED, "rejected": REJECTED}


@pytest.mark.parametrize(
    ("state", "result"),
    [(state, result) for state, results in CASES.items() for result in results],
    ids=lambda value: str(value)[:70],
)
def test_text(state, result):
    reading = read_result(result)

    assert reading.state == state
    assert reading.evidence is None if state == "data" else reading.evidence


def test_a_traceback_is_quoted_by_its_exception():
    reading = read_result(ARTICLE + "\n" + TRACEBACK)

    assert (reading.evidence, reading.error_code) == ("KeyError: 'total'", "KeyError")


def test_an_exit_code_settles_the_cause_or_vouches():
    assert read_result("Exit code 1\ncat: a: Permission denied").cause == "nonzero_exit"
    assert read_result("Exit code 0").vouched
