import pytest

MCP = {"mcp.method.name": "tools/call", "mcp.session.id": "m-1", "jsonrpc.request.id": "3"}
NAMED = MCP | {"gen_ai.operation.name": "execute_tool", "gen_ai.tool.name": "search"}


@pytest.mark.parametrize("attributes", [MCP, NAMED], ids=["bare", "named"])
def test_the_tool_its_client_and_its_server_are_one_call(story, attributes):
    with (
        story.running(story.ask("docs_search"), "Nothing."),
        story.within("tools/call search", attributes, kind="client"),
    ):
        story.span("tools/call search", attributes | {"error.type": "tool_error"}, kind="server")
    story.answer()
    judged = story.judge()
    assert (judged.outcomes, judged.call.hidden, judged.verdict) == (["error"], True, "silent_failure")


def test_a_client_span_is_the_call_when_there_is_no_other(story):
    call = story.ask("search")
    story.span(
        "tools/call search", NAMED | {"rpc.status_code": "-32602", "error.type": "-32602"}, kind="client", red=True
    )
    story.hand(call, "Invalid params")
    story.answer()
    judged = story.judge()
    assert (judged.outcomes, judged.call.cause, judged.verdict) == (["error"], "schema_invalid", "erroring")


def test_a_servers_own_trace_is_a_session(story):
    story.span(
        "tools/call search", NAMED | {"gen_ai.tool.call.result": {"isError": True, "content": []}}, kind="server"
    )
    assert story.judge().verdict == "silent_failure"


def test_listing_tools_is_no_call(story):
    story.user()
    story.span("tools/list", MCP | {"mcp.method.name": "tools/list"}, kind="client")
    story.answer()
    assert story.judge().tool_calls == []


def test_a_stream_that_the_server_does_not_offer_is_no_failure(story):
    with story.running(story.ask("search")), story.within("tools/call search", NAMED, kind="client"):
        story.request(200, "https://tools.example/mcp", "POST")
        story.request(405, "https://tools.example/mcp", "GET")
    story.answer()
    assert story.judge().outcomes == ["ok"]
