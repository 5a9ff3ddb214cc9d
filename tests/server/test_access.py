from unittest.mock import Mock

import pytest
import requests
from starlette.responses import PlainTextResponse
from starlette.testclient import TestClient
from starlette.websockets import WebSocket, WebSocketDisconnect
from streamlit import net_util
from streamlit.web.server.starlette.starlette_websocket import _is_origin_allowed

from support.running import running_server
from support.sending import PROTOBUF, encoded, new_trace, post, stored
from tracemelon.dashboard.server.access import Guard
from tracemelon.ingest.store.remote import address_file, find_server

LOOPBACK = {"localhost", "127.0.0.1", "::1"}


@pytest.fixture(autouse=True)
def no_address_lookup(monkeypatch):
    lookup = Mock(return_value=None)
    monkeypatch.setattr(net_util, "get_external_ip", lookup)
    monkeypatch.setattr(net_util, "get_internal_ip", lookup)
    yield
    lookup.assert_not_called()


async def page(scope, receive, send):
    """Checks a WebSocket's origin as Streamlit does."""
    if scope["type"] == "http":
        await PlainTextResponse("traces")(scope, receive, send)
        return
    socket = WebSocket(scope, receive, send)
    assert _is_origin_allowed(socket.headers.get("origin"), socket.headers["host"])
    await socket.accept()
    await socket.close()


def guarded(hosts=LOOPBACK, token=None):
    return TestClient(Guard(page, hosts, token), "http://localhost:4318", follow_redirects=False)


def connects(client, headers=None):
    try:
        with client.websocket_connect("ws://localhost:4318/_stcore/stream", headers=dict(headers or {})):
            return True
    except WebSocketDisconnect:
        return False


@pytest.mark.parametrize("host", ["localhost:4318", "LOCALHOST", "127.0.0.1:9", "[::1]:4318"])
def test_loopback_answers_to_its_own_names(host):
    headers = {"host": host, "origin": f"http://{host}"}
    assert guarded().get("/", headers=headers).text == "traces"
    assert connects(guarded(), headers)


@pytest.mark.parametrize(
    "headers",
    [
        {"host": "other.test"},
        {"host": "localhost.other.test:4318", "origin": "http://localhost.other.test:4318"},
        {"origin": "http://other.test"},
        {"origin": "http://localhost:3000"},
        {"origin": "null"},
    ],
)
def test_other_hosts_and_origins_are_refused(headers):
    assert guarded().get("/", headers=headers).status_code == 403
    assert guarded().post("/v1/traces", headers=headers).json()["code"] == 7
    assert not connects(guarded(), headers)


def test_a_token_does_not_admit_another_origin():
    client, headers = guarded(None, "sesame"), {"authorization": "Bearer sesame", "origin": "http://other.test"}
    assert client.get("/", headers=headers).status_code == 403
    assert not connects(client, headers)


@pytest.mark.parametrize("headers", [{}, {"authorization": "Bearer wrong"}, {"authorization": "Basic sesame"}])
def test_everything_but_health_needs_the_token(headers):
    client = guarded(None, "sesame")
    for method, path in [
        ("GET", "/"),
        ("GET", "/?token=열쇠"),
        ("GET", "/media/report.csv"),
        ("PUT", "/_stcore/upload_file/a/b"),
        ("POST", "/v1/traces"),
        ("POST", "/v1/logs"),
    ]:
        assert client.request(method, path, headers=headers).status_code == 401
    assert not connects(client, headers)
    assert client.get("/healthz").status_code == 200


def test_a_link_with_the_token_signs_in_and_drops_it_from_the_address():
    client = guarded(None, "sesame")
    response = client.get("/session?id=a+b&token=sesame")
    assert response.headers["location"] == "/session?id=a+b"
    assert "HttpOnly" in response.headers["set-cookie"]
    assert "sesame" not in response.headers["set-cookie"]
    assert client.get("/session").text == "traces"
    assert connects(client)


def test_the_form_signs_in_and_never_leads_to_another_site():
    client = guarded(None, "sesame")
    assert "not the access token" in client.post("/", data={"token": "wrong"}).text
    response = client.post("http://localhost:4318//other.test", data={"token": "sesame"})
    assert response.headers["location"] == "/other.test"
    assert client.get("/").text == "traces"


def test_the_running_server_is_guarded(server):
    assert requests.get(server.url).headers["Content-Security-Policy"].startswith("default-src 'self'")
    assert requests.get(server.url, headers={"Host": "other.test"}).status_code == 403
    assert requests.post(f"{server.url}/_store/policy_source").status_code == 401
    assert address_file(server.db).stat().st_mode & 0o777 == 0o600


def test_beyond_loopback_a_token_is_made_and_printed(tmp_path):
    db, spans = tmp_path / "traces.duckdb", new_trace()
    with running_server(db, "--host", "0.0.0.0", env={"TRACEMELON_TOKEN": ""}) as server:
        token = server.said().partition("Token:")[2].split()[0]
        bearer = {"Authorization": f"Bearer {token}"}
        assert requests.get(f"{server.url}/healthz").text == "ok"
        assert requests.get(server.url).status_code == 401
        assert requests.get(server.url, params={"token": token}).status_code == 200
        assert post(server, encoded(new_trace())).status_code == 401
        assert post(server, encoded(spans), PROTOBUF | bearer).status_code == 200
        assert requests.post(f"{server.url}/_store/policy_source", headers=bearer).status_code == 401
        assert stored(db, spans) == 3
        assert find_server(db).token not in server.said()


def test_a_chosen_token_and_a_proxy_name_hold_on_loopback(tmp_path):
    options, env = ("--allow-host", "Traces.test"), {"TRACEMELON_TOKEN": "sesame"}
    with running_server(tmp_path / "traces.duckdb", *options, env=env) as server:
        assert requests.get(server.url).status_code == 401
        assert requests.get(server.url, headers={"Host": "traces.test", "Authorization": "Bearer sesame"}).ok
        assert "sesame" not in server.said()
