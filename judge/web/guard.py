"""The checks that every request must pass, and the security headers that every reply carries."""

from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

LOOPBACK = ("127.0.0.1", "localhost", "::1")
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
        "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
}


def guarded(app: ASGIApp, loopback_only: bool) -> ASGIApp:
    async def guard(scope: Scope, receive: Receive, send: Send) -> None:
        async def with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                # A browser shows a stored page on Back without asking, even after a logout.
                caching = "no-cache" if scope["path"].startswith("/static/") else "no-store"
                MutableHeaders(scope=message).update({**_HEADERS, "Cache-Control": caching})
            await send(message)

        if scope["type"] != "http":
            await app(scope, receive, send)
            return
        headers, answer = Headers(scope=scope), app
        host = headers.get("host", "").lower()
        name = host if host.endswith("]") else host.rpartition(":")[0] or host
        # This stops DNS rebinding, in which another site's name is made to lead to this machine.
        if loopback_only and name.strip("[]") not in LOOPBACK:
            answer = PlainTextResponse("Open the link that `judge serve` printed.", 400)
        elif scope["method"] not in ("GET", "HEAD") and _is_from_elsewhere(headers, host):
            answer = PlainTextResponse("A page of another site sent this, so it is refused.", 403)
        await answer({**scope, "path": "/" + scope["path"].lstrip("/")}, receive, with_headers)

    return guard


def _is_from_elsewhere(headers: Headers, host: str) -> bool:
    """Tells whether a page of another site sent the request.

    Over plain HTTP a browser may send no Sec-Fetch-Site, but it still names the origin of a POST.
    """
    if site := headers.get("sec-fetch-site"):
        return site not in ("same-origin", "none")
    try:
        return "origin" in headers and urlsplit(headers["origin"]).netloc.lower() != host
    except ValueError:
        return True
