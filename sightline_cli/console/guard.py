"""What every request passes first. A route is closed unless it is listed here as public."""

import asyncio

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from sightline_cli.console.access import Access
from sightline_cli.console.limits import BODY_BYTES, Rate, TooManyError

STOP, FRAME, MCP = "/api/stop", "/static/frame.html", "/mcp"
# These may carry a stop, so they are counted only once it is known that they do not.
_MAY_STOP = ("/api/errands", "/api/pause", MCP)
_ENDING = "the console is shutting down, and withdraws its errands"

_PAGE_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' blob:; "
    "connect-src 'self'; frame-src 'self'; base-uri 'none'; form-action 'none'; "
    "frame-ancestors 'none'; require-trusted-types-for 'script'"
)
# An atlas has scripts of its own. The sandbox gives it no origin, and so no way to the token.
_ATLAS_POLICY = (
    "sandbox allow-scripts allow-downloads; default-src 'none'; script-src 'unsafe-inline'; "
    "style-src 'unsafe-inline'; img-src data: blob:; base-uri 'none'; form-action 'none'; "
    "frame-ancestors 'self'"
)
_HEADERS = {
    "x-content-type-options": "nosniff",
    "referrer-policy": "no-referrer",
    "cross-origin-opener-policy": "same-origin",
    "cross-origin-resource-policy": "same-origin",
}


class _TurnedAwayError(Exception):
    """Its arguments are those of `refusal`."""


def refusal(status: int, code: str, detail: str) -> JSONResponse:
    hints = {401: {"www-authenticate": "Bearer"}, 429: {"retry-after": "1"}}
    detail = detail.encode(errors="replace").decode()
    return JSONResponse({"code": code, "detail": detail}, status, hints.get(status))


class AccessGuard:
    def __init__(self, app: ASGIApp, access: Access, rate: Rate) -> None:
        self._app, self._access, self._rate = app, access, rate

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            await self._app(scope, receive, send)
            return
        if scope["type"] != "http":  # it has no sockets, and so none that is unguarded
            await send({"type": "websocket.close"})
            return
        path = scope["path"]
        is_public = scope["method"] in ("GET", "HEAD") and (
            path == "/" or path.startswith("/static/")
        )

        has_replied = False

        async def send_guarded(message: Message) -> None:
            nonlocal has_replied
            if message["type"] == "http.response.start":
                has_replied = True
                _add_headers(MutableHeaders(scope=message), path, is_public)
            await send(message)

        try:
            self._check_sender(Headers(scope=scope), is_public)
            if not is_public and path != STOP:  # a stop's body is never even read
                receive = await self._within_limits(scope, receive)
            await self._app(scope, receive, send_guarded)
        except _TurnedAwayError as refused:
            await refusal(*refused.args)(scope, receive, send_guarded)
        except asyncio.CancelledError:  # the server is ending, and this request was still waiting
            if not has_replied:
                await refusal(503, "unavailable", _ENDING)(scope, receive, send_guarded)

    def _check_sender(self, headers: Headers, is_public: bool) -> None:
        host = headers.get("host", "")
        if not self._access.is_own_host(host):
            raise _TurnedAwayError(403, "host", "the console is not known by this name: see --url")
        if is_public:
            return
        if not self._access.admits(headers.get("authorization", "")):
            raise _TurnedAwayError(401, "token", "give the token, as `Authorization: Bearer TOKEN`")
        if "origin" in headers and not self._access.is_own_origin(headers["origin"], host):
            raise _TurnedAwayError(403, "origin", "another site may not use the console")

    async def _within_limits(self, scope: Scope, receive: Receive) -> Receive:
        """Reads the body, and returns the means to receive it again."""
        if scope["path"] == MCP and scope["method"] != "POST":  # it has no stream to hold open
            raise _TurnedAwayError(405, "method", "the MCP tools take only POST")
        try:
            if not (scope["method"] == "POST" and scope["path"] in _MAY_STOP):
                self._rate.take()
        except TooManyError as error:
            raise _TurnedAwayError(429, "too_many", str(error)) from None
        body, more = b"", True
        while more:
            message = await receive()
            if message["type"] == "http.disconnect":
                raise _TurnedAwayError(400, "bad_input", "the request was cut short")
            body, more = body + message.get("body", b""), message.get("more_body", False)
            if len(body) > BODY_BYTES:
                raise _TurnedAwayError(413, "too_large", f"a request may have {BODY_BYTES} bytes")
        if self._access.is_given_away(body):  # a link, pasted by mistake
            raise _TurnedAwayError(
                422, "bad_input", "that has the token in it, so it is not recorded"
            )
        unread: list[Message] = [{"type": "http.request", "body": body}]

        async def again() -> Message:
            return unread.pop() if unread else await receive()

        return again


def _add_headers(headers: MutableHeaders, path: str, is_public: bool) -> None:
    is_atlas = path == FRAME or (not is_public and "html" in headers.get("content-type", ""))
    headers.update(_HEADERS)
    headers["content-security-policy"] = _ATLAS_POLICY if is_atlas else _PAGE_POLICY
    headers["x-frame-options"] = "SAMEORIGIN" if is_atlas else "DENY"
    headers["cache-control"] = "no-cache" if is_public else "no-store"
