"""Who may use the explorer, and the headers that keep its pages to themselves."""

import hashlib
import hmac
import ipaddress
import re
from collections.abc import Awaitable, Callable
from dataclasses import dataclass

from fastapi import Request, Response
from fastapi.responses import RedirectResponse

from whipgraph.explorer.rendering import failure

COOKIE = "whipgraph_access"
HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; style-src 'self'; script-src 'self'; img-src 'self' data:; form-action 'self'; "
        "base-uri 'none'; frame-ancestors 'none'"
    ),
    "Cache-Control": "private, no-cache",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "DENY",
}


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host.strip("[]")).is_loopback
    except ValueError:
        return host.lower() == "localhost"


@dataclass(frozen=True)
class Access:
    token: str | None = None
    #: Host names to answer to besides loopback's. None means any, which is safe only with a token.
    hosts: tuple[str, ...] | None = ()

    async def guard(self, request: Request, call_next: Callable[[Request], Awaitable[Response]]) -> Response:
        response = self._intercept(request) or await call_next(request)
        response.headers.update(HEADERS)
        return response

    def _intercept(self, request: Request) -> Response | None:
        path, headers = request.scope["path"], request.headers
        if path == "/health" or path.startswith("/static/"):
            return None
        if not self._knows(headers.get("host", "")):
            return failure(request, 400, "The explorer does not answer to this host name: see --allow-host.")
        # Another site may link here, but may not make a visitor's browser send queries unseen.
        if headers.get("sec-fetch-site") == "cross-site" and headers.get("sec-fetch-dest") != "document":
            return failure(request, 403, "Requests from other sites are refused.")
        return self._check_token(request, self.token) if self.token else None

    def _knows(self, header: str) -> bool:
        """A page that points its own name at 127.0.0.1 still sends that name, and is turned away by it."""
        host = re.sub(r":\d+$", "", header).lower()
        return self.hosts is None or is_loopback(host) or host in map(str.lower, self.hosts)

    def _check_token(self, request: Request, token: str) -> Response | None:
        scheme, _, bearer = request.headers.get("authorization", "").partition(" ")
        cookie = hashlib.sha256(f"{COOKIE} {token}".encode()).hexdigest()
        if _same(request.query_params.get("token", ""), token):
            return None if request.scope["path"].startswith("/api/") else _signed_in(request, cookie)
        if (scheme.lower() == "bearer" and _same(bearer, token)) or _same(
            request.cookies.get(COOKIE, ""), cookie
        ):
            return None
        refusal = failure(request, 401, "This explorer needs its access token.")
        refusal.headers["WWW-Authenticate"] = "Bearer"
        return refusal


def _signed_in(request: Request, cookie: str) -> Response:
    """The same page with the token out of its address, and a cookie in its place."""
    url = request.url.remove_query_params("token")
    path = "/" + request.scope["raw_path"].decode("latin-1").lstrip("/\\")
    response = RedirectResponse(path + (f"?{url.query}" if url.query else ""), 303)
    response.set_cookie(COOKIE, cookie, httponly=True, samesite="lax", secure=url.scheme == "https")
    return response


def _same(given: str, secret: str) -> bool:
    return hmac.compare_digest(given.encode(errors="replace"), secret.encode())
