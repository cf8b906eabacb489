"""Decide who may ask: the token, the host's name, and where a request comes from."""

import ipaddress
import secrets
from collections.abc import Awaitable, Callable
from urllib.parse import urlsplit

from fastapi import Request, Response
from fastapi.responses import JSONResponse

_BODY_KIB = 64
# These take hundreds of document ids, each of which may be a long URL.
_LARGE_BODY_KIB = dict.fromkeys(("/api/preview", "/api/corrections", "/api/removals"), 4096)

HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; "
        "img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
        "require-trusted-types-for 'script'"
    ),
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


def is_loopback(host: str) -> bool:
    """Whether a host is this machine by definition, whatever DNS says.

    >>> is_loopback("::1"), is_loopback("localhost"), is_loopback("127.0.0.1.example.org")
    (True, True, False)
    """
    try:
        return host == "localhost" or ipaddress.ip_address(host).is_loopback
    except ValueError:
        return False


class Guard:
    """Middleware. The page and its files hold no data, so only the API needs the token.

    The token travels in a header and never in a cookie, so a browser does not send it by itself.
    That also defeats DNS rebinding. Without a token, only loopback host names are answered.
    """

    def __init__(self, token: str) -> None:
        self._token = token

    async def __call__(
        self, request: Request, onward: Callable[[Request], Awaitable[Response]]
    ) -> Response:
        response: Response
        if refusal := self._refusal(request):
            challenge = {"WWW-Authenticate": "Bearer"} if refusal[0] == 401 else None
            response = JSONResponse({"detail": refusal[1]}, refusal[0], challenge)
        else:
            response = await onward(request)
        response.headers.update(HEADERS)
        return response

    def _refusal(self, request: Request) -> tuple[int, str] | None:
        path, headers = request.scope["path"], request.headers
        if not self._token and not is_loopback(_host_name(headers.get("host", ""))):
            return 403, "Without NAMEDIS_CONSOLE_TOKEN the console answers only as localhost."
        if path in ("/", "/healthz", "/openapi.json") or path.startswith("/static/"):
            return None
        if _cross_site(request):
            return 403, "The console does not answer other sites."
        if self._token and not self._bears_token(headers.get("authorization", "")):
            return 401, "Send the console's token as `Authorization: Bearer TOKEN`."
        return _body_refusal(request) if request.method == "POST" else None

    def _bears_token(self, authorization: str) -> bool:
        scheme, _, given = authorization.partition(" ")
        right = secrets.compare_digest(given.strip().encode(), self._token.encode())
        return right and scheme.lower() == "bearer"


def _host_name(header: str) -> str:
    try:
        return urlsplit(f"//{header}").hostname or ""
    except ValueError:
        return ""


def _cross_site(request: Request) -> bool:
    """Browsers say where a request comes from. Other clients say nothing, and have no victim."""
    headers = request.headers
    if site := headers.get("sec-fetch-site"):
        return site not in ("same-origin", "none")
    return "origin" in headers and headers["origin"].partition("://")[2] != headers.get("host")


def _body_refusal(request: Request) -> tuple[int, str] | None:
    headers = request.headers
    # No form can send this type, and a script on another site would have to ask first.
    if headers.get("content-type", "").partition(";")[0].strip().lower() != "application/json":
        return 415, "Send JSON, as application/json."
    if "content-length" not in headers or "transfer-encoding" in headers:
        return 411, "Send a Content-Length."
    limit = _LARGE_BODY_KIB.get(request.scope["path"], _BODY_KIB)
    too_large = int(headers["content-length"]) > limit << 10
    return (413, f"The body is over {limit:,} KiB.") if too_large else None
