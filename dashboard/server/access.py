"""Who may reach the server, and what a browser may do with its pages. Every request passes here first."""

import hmac
from collections.abc import Collection
from contextlib import suppress
from urllib.parse import parse_qs, quote, urlencode

from starlette.datastructures import MutableHeaders
from starlette.requests import ClientDisconnect, HTTPConnection, Request
from starlette.responses import HTMLResponse, PlainTextResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette.websockets import WebSocketClose

from tracemelon.dashboard.server.tokens import bearer_token, is_same_secret
from tracemelon.ingest.receiver.replies import failure
from tracemelon.ingest.store.remote import ROUTE as STORE_ROUTE

HEALTH_ROUTE = "/healthz"

_SAFETY_HEADERS = {
    # Even if trace text were ever rendered as a link or an image, it could reach no other site.
    "Content-Security-Policy": "default-src 'self' data: blob: 'unsafe-inline' 'wasm-unsafe-eval'; "
    "base-uri 'self'; form-action 'self'; frame-ancestors 'self'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "X-DNS-Prefetch-Control": "off",
}
_COOKIE_SECONDS = 30 * 24 * 3600
_MOST_FORM_BYTES = 4096
_SIGN_IN_PAGE = """<!doctype html>
<html lang="en" style="color-scheme: light dark; font: 16px/1.5 system-ui, sans-serif">
<meta name="viewport" content="width=device-width">
<title>tracemelon</title>
<link rel="icon" href="data:,">
<form method="post" style="display: grid; gap: 12px; max-width: 24rem; margin: 20vh auto">
<h1 style="margin: 0">tracemelon</h1>
<label for="token">{prompt} The server prints it at the start, unless it was set in TRACEMELON_TOKEN.</label>
<input id="token" name="token" type="password" required autofocus style="font: inherit; padding: 8px">
<button style="font: inherit; padding: 8px">Open the dashboard</button>
</form>
"""


class Guard:
    """Admits requests that name one of `hosts` and carry `token`. None stands for any host, and for no token."""

    def __init__(self, app: ASGIApp, hosts: Collection[str] | None, token: str | None) -> None:
        self._app, self._hosts, self._token = app, hosts, token
        # Browsers share cookies between ports. So the cookie is not the token, and its name tells servers apart.
        digest = hmac.digest((token or "").encode(), b"cookie", "sha256").hex()
        self._cookie_name, self._cookie = f"tracemelon-{digest[:8]}", digest[8:]

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_safely(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_SAFETY_HEADERS)
            await send(message)

        with suppress(ClientDisconnect):  # such as a tab that was closed during an upload
            app = await self._turned_away(scope, receive) or self._app
            await app(scope, receive, send_safely)

    async def _turned_away(self, scope: Scope, receive: Receive) -> ASGIApp | None:
        if scope["type"] == "http":
            request = Request(scope, receive)
            return self._foreign(request) or await self._sign_in(request)
        if scope["type"] == "websocket":
            connection = HTTPConnection(scope)
            if self._foreign(connection) or not self._is_admitted(connection):
                return WebSocketClose(1008)
        return None

    def _foreign(self, request: HTTPConnection) -> Response | None:
        """Refuses other sites: by Host, those that point their own name at this machine, and by Origin the rest."""
        host, origin = request.headers.get("host", ""), request.headers.get("origin")
        name = host[1:].partition("]")[0] if host.startswith("[") else host.partition(":")[0]
        if self._hosts is not None and name.lower() not in self._hosts:
            return _refusal(request, 403, "This server does not answer to that name. Add it with --allow-host.")
        # Any other Origin that reached Streamlit would make it look up this machine's public address.
        if origin not in (None, f"http://{host}", f"https://{host}"):
            return _refusal(request, 403, "Requests from other sites are refused.")
        return None

    def _is_admitted(self, request: HTTPConnection) -> bool:
        return (
            self._token is None
            or is_same_secret(bearer_token(request.headers), self._token)
            or is_same_secret(request.cookies.get(self._cookie_name, ""), self._cookie)
        )

    async def _sign_in(self, request: Request) -> Response | None:
        """The reply to a request that may not pass as it is."""
        path = request.scope["path"]
        if self._token is None or path == HEALTH_ROUTE or path.startswith(STORE_ROUTE):  # that has its own token
            return None
        given = request.query_params.get("token")
        if given is None and self._is_admitted(request):
            return None
        if path.startswith("/v1/"):
            return _refusal(request, 401, "Send the server's token in the header `Authorization: Bearer TOKEN`.")
        if given is None and request.method == "POST":
            given = await _token_in_form(request)
        if given is not None and is_same_secret(given.strip(), self._token):
            return self._welcome(request)
        prompt = "Enter the access token." if given is None else "That is not the access token."
        return HTMLResponse(_SIGN_IN_PAGE.format(prompt=prompt), 401, {"WWW-Authenticate": "Bearer"})

    def _welcome(self, request: Request) -> Response:
        """Sets the cookie, and leads to the same page without the token in its address."""
        path = "/" + quote(request.scope["path"].lstrip("/"))
        query = urlencode([(key, value) for key, value in request.query_params.multi_items() if key != "token"])
        response = RedirectResponse(f"{path}?{query}" if query else path, 303)
        is_https = request.headers.get("x-forwarded-proto") == "https"
        response.set_cookie(self._cookie_name, self._cookie, _COOKIE_SECONDS, httponly=True, secure=is_https)
        return response


async def _token_in_form(request: Request) -> str | None:
    if not 0 < int(request.headers.get("content-length", 0)) <= _MOST_FORM_BYTES:
        return None
    return parse_qs((await request.body()).decode(errors="replace")).get("token", [None])[0]


def _refusal(request: HTTPConnection, status: int, message: str) -> Response:
    is_otlp = request.scope["path"].startswith("/v1/")
    return failure(request.headers, status, message) if is_otlp else PlainTextResponse(message, status)
