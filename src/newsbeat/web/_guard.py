"""Stands before every route: turns away what is not admitted, and puts the safety headers on every answer."""

from html import escape

from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import HTMLResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from newsbeat.sites import Listening
from newsbeat.web._admission import Refusal, is_followed_link, why_refuse
from newsbeat.web._json import Json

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
_WITH_STATUS = {401: {"WWW-Authenticate": 'Basic realm="newsbeat"'}, 405: {"Allow": "GET, HEAD"}}
_ASK_FIRST = (
    '<!doctype html><html lang="en"><meta name="viewport" content="width=device-width"><title>newsbeat</title>'
    '<p>Another site sent you here. <a href="{}">Go on to this page</a></p></html>'
)


class Guard:
    def __init__(self, app: ASGIApp, listening: Listening) -> None:
        self._app, self._listening = app, listening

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

        refusal = why_refuse(request := Request(scope), self._listening)
        answer = _turned_away(request, refusal) if refusal else self._app
        # The server leaves out the body of an answer to HEAD.
        await answer({**scope, "method": "GET"}, receive, send_safely)


def _turned_away(request: Request, refusal: Refusal) -> Response:
    if refusal.status == 403 and is_followed_link(request):
        return HTMLResponse(_ASK_FIRST.format(escape("?" + request.scope["query_string"].decode("latin-1"))), 403)
    return Json({"error": refusal.reason}, refusal.status, _WITH_STATUS.get(refusal.status))
