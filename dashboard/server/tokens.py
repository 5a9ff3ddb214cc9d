"""Making and checking the secrets that open the server."""

import secrets

from starlette.datastructures import Headers


def new_token() -> str:
    return secrets.token_urlsafe(24)


def bearer_token(headers: Headers) -> str:
    scheme, _, token = headers.get("authorization", "").partition(" ")
    return token.strip() if scheme.lower() == "bearer" else ""


def is_same_secret(given: str, secret: str) -> bool:
    return secrets.compare_digest(given.encode(), secret.encode())
