"""What every request passes through. It admits or refuses, so that no route has to remember to."""

from collections.abc import Callable
from contextlib import suppress

from starlette.datastructures import MutableHeaders
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from newsbeat.sites import Listening
from newsbeat.web._context import Context
from newsbeat.web.access._refusals import MOST_BODY, Refusal, refusal_response
from newsbeat.web.access._visitor import (
    Visitor,
    identify,
    is_cross_site,
    is_followed_link,
    is_for_our_host,
    is_from_our_page,
)

_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; font-src 'self'; "
    "connect-src 'self'; frame-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'self'"
)
# A route's own header of the same name stands.
_HEADERS = {
    "Content-Security-Policy": _POLICY,
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "SAMEORIGIN",
    "X-DNS-Prefetch-Control": "off",
    "X-Robots-Tag": "noindex",
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cache-Control": "private, no-cache",
}
_WITHOUT_TOKEN = ("/healthz",)
_SIGN_IN = "/sign-in/"  # the link brings its own proof
_COSTLY = ("/api/", "/metrics")  # as is anything with a query


class Guard:
    """Turns away what is not admitted, and puts the safety headers on every answer."""

    def __init__(self, app: ASGIApp, context: Context, has_route: Callable[[Scope], bool]) -> None:
        self._app, self._context, self._has_route = app, context, has_route

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return

        async def send_safely(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in _HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        request = Request(scope)
        visitor = identify(request, self._context)
        refusal = why_refuse(request, visitor, self._context.listening, self._has_route)
        if refusal and not _is_too_large(request):
            await _discard_body(receive)
        answer = refusal_response(request, refusal) if refusal else self._app
        # The server leaves out the body of an answer to HEAD.
        method, state = scope["method"], {"visitor": visitor, "is_head": scope["method"] == "HEAD"}
        admitted = {**scope, "method": "GET" if method == "HEAD" else method, "state": state}
        await answer(admitted, _limited(receive), send_safely)


def why_refuse(
    request: Request, visitor: Visitor, listening: Listening, has_route: Callable[[Scope], bool]
) -> Refusal | None:
    if not is_for_our_host(request, listening):
        return Refusal.UNKNOWN_HOST
    if request.method not in ("GET", "HEAD"):
        return _why_refuse_change(request, visitor, listening) if has_route(request.scope) else Refusal.WRONG_METHOD
    if is_cross_site(request, listening):
        if not is_followed_link(request):
            return Refusal.CROSS_SITE
        if request.scope["query_string"] or request.scope["path"].startswith(_COSTLY):
            return Refusal.COSTLY_LINK
    path = request.scope["path"]
    if visitor is Visitor.STRANGER and path not in _WITHOUT_TOKEN and not path.startswith(_SIGN_IN):
        return Refusal.NO_TOKEN
    return None


def _why_refuse_change(request: Request, visitor: Visitor, listening: Listening) -> Refusal | None:
    from_a_page = "origin" in request.headers or "sec-fetch-site" in request.headers
    if (from_a_page or visitor is Visitor.SIGNED_IN) and not is_from_our_page(request, listening):
        return Refusal.CROSS_SITE
    if not visitor.is_owner:
        return Refusal.NO_KEY
    return Refusal.TOO_LARGE if _is_too_large(request) else None


def _is_too_large(request: Request) -> bool:
    length = request.headers.get("content-length", "")
    return length.isdecimal() and int(length) > MOST_BODY


async def _discard_body(receive: Receive) -> None:
    """A proxy that is cut off while it sends reports a fault of its own, in place of the refusal."""
    receive = _limited(receive)
    with suppress(HTTPException):
        while (await receive()).get("more_body"):
            pass


def _limited(receive: Receive) -> Receive:
    """For a body that does not say its length."""
    received = 0

    async def receive_within_limit() -> Message:
        nonlocal received
        message = await receive()
        received += len(message.get("body", b""))
        if received > MOST_BODY:
            raise HTTPException(Refusal.TOO_LARGE.status, Refusal.TOO_LARGE.reason)
        return message

    return receive_within_limit
