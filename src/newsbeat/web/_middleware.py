"""What every request passes through: the guard, which admits or refuses it, and the aliases of sites."""

import re
from base64 import b64decode
from hmac import compare_digest
from html import escape
from ipaddress import ip_address
from typing import NamedTuple
from urllib.parse import quote

from anyio.to_thread import run_sync
from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import HTMLResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from newsbeat.sites import Listening, is_loopback
from newsbeat.web._context import Context
from newsbeat.web._requests import Json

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
_CONFIRM_PAGE = (
    '<!doctype html><html lang="en"><meta name="viewport" content="width=device-width"><title>newsbeat</title>'
    '<p>Another site sent you here. <a href="{}">Go on to this page</a></p></html>'
)

_HOST = re.compile(r"(?:\[([0-9a-f:.]+)\]|([\w.-]+?)\.?)(?::\d{1,5})?", re.ASCII)
_ORIGIN = re.compile(r"https?://([^/?#]+)")
_WITHOUT_TOKEN = ("/healthz",)
_COSTLY = ("/api/", "/metrics")  # as is anything with a query


class Refusal(NamedTuple):
    status: int
    reason: str


class Guard:
    """Turns away what is not admitted, and puts the safety headers on every answer."""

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
        answer = _refusal_response(request, refusal) if refusal else self._app
        # The server leaves out the body of an answer to HEAD.
        await answer({**scope, "method": "GET"}, receive, send_safely)


def _refusal_response(request: Request, refusal: Refusal) -> Response:
    if refusal.status == 403 and _is_followed_link(request):
        return HTMLResponse(_CONFIRM_PAGE.format(escape("?" + request.scope["query_string"].decode("latin-1"))), 403)
    return Json({"error": refusal.reason}, refusal.status, _WITH_STATUS.get(refusal.status))


def why_refuse(request: Request, listening: Listening) -> Refusal | None:
    if not _is_our_host(_host_name(request.headers.get("host", "")), listening):
        return Refusal(
            421, 'newsbeat is not known by this host name. If it should be, add the name to "hosts" under [web].'
        )
    if request.method not in ("GET", "HEAD"):
        return Refusal(405, "Nothing can be changed here. Use GET.")
    if _is_cross_site(request, listening) and (_is_costly(request) or not _is_followed_link(request)):
        return Refusal(403, "Pages of other sites may not ask for this.")
    if request.scope["path"] not in _WITHOUT_TOKEN and not has_token(request, listening):
        return Refusal(401, 'Send the token as "Authorization: Bearer TOKEN", or as the password under any user name.')
    return None


def has_token(request: Request, listening: Listening) -> bool:
    """True as well where none is needed."""
    if listening.token is None:
        return True
    scheme, _, given = request.headers.get("authorization", "").partition(" ")
    return compare_digest(_token_in(scheme.lower(), given.strip()), listening.token.encode())


def _is_followed_link(request: Request) -> bool:
    """A page that opens in a tab of its own, and not a frame, an image or a script's request."""
    if destination := request.headers.get("sec-fetch-dest"):
        return destination == "document"
    return request.headers.get("accept", "").startswith("text/html")


def _token_in(scheme: str, given: str) -> bytes:
    if scheme != "basic":
        return given.encode() if scheme == "bearer" else b""
    try:
        return b64decode(given).partition(b":")[2]
    except ValueError:
        return b""


def _host_name(host: str) -> str:
    found = _HOST.fullmatch(host.lower())
    return found[1] or found[2] if found else ""


def _is_our_host(name: str, listening: Listening) -> bool:
    """DNS rebinding needs a name. So where other machines may call, any numeric address will do."""
    if is_loopback(name) or name in (listening.host, *listening.hosts):
        return True
    try:
        ip_address(name)
    except ValueError:
        return False
    return not is_loopback(listening.host)


def _is_cross_site(request: Request, listening: Listening) -> bool:
    headers = request.headers
    if relation := headers.get("sec-fetch-site"):
        return relation not in ("same-origin", "none")
    # Browsers send that header only over https and to loopback.
    if (sender := headers.get("origin") or headers.get("referer")) is None:
        return False
    host = found[1] if (found := _ORIGIN.match(sender.lower())) else ""
    return host != headers["host"].lower() and _host_name(host) not in listening.hosts


def _is_costly(request: Request) -> bool:
    return bool(request.scope["query_string"] or request.scope["path"].startswith(_COSTLY))


class Aliases:
    """Shows a site that is named after its key under an alias, in every answer, and takes the alias in requests."""

    def __init__(self, app: ASGIApp, context: Context) -> None:
        self._app, self._context = app, context

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        # A health check shows no site, and must not wait for a thread.
        shows_sites = scope["type"] == "http" and scope["path"] != "/healthz"
        if not shows_sites or not (aliases := await run_sync(lambda: self._context.masks.aliases)):
            await self._app(scope, receive, send)
            return
        # Longest first, as one name may begin another.
        names = sorted(aliases, key=len, reverse=True)
        pairs = [(spell(name), spell(aliases[name])) for name in names for spell in (str, quote)]
        path, query = scope["path"], scope["query_string"]
        for name, alias in pairs:
            path, query = path.replace(alias, name), query.replace(alias.encode(), name.encode())
        start: Message = {}
        parts: list[bytes] = []

        async def send_with_aliases(message: Message) -> None:
            if message["type"] == "http.response.start":
                start.update(message)
                return
            parts.append(message.get("body", b""))
            if not message.get("more_body"):
                body = b"".join(parts)
                for name, alias in pairs:
                    body = body.replace(name.encode(), alias.encode())
                if "content-length" in (headers := MutableHeaders(scope=start)):
                    headers["content-length"] = str(len(body))
                await send(start)
                await send({"type": "http.response.body", "body": body})

        await self._app({**scope, "path": path, "query_string": query}, receive, send_with_aliases)
