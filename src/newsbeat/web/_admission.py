"""Decides which requests are answered."""

import re
from base64 import b64decode
from hmac import compare_digest
from ipaddress import ip_address
from typing import NamedTuple

from starlette.requests import Request

from newsbeat.sites import Listening, is_loopback

_HOST = re.compile(r"(?:\[([0-9a-f:.]+)\]|([\w.-]+?)\.?)(?::\d{1,5})?", re.ASCII)
_ORIGIN = re.compile(r"https?://([^/?#]+)")
_WITHOUT_TOKEN = ("/healthz",)
_COSTLY = ("/api/", "/metrics")  # as is anything with a query


class Refusal(NamedTuple):
    status: int
    reason: str


def why_refuse(request: Request, listening: Listening) -> Refusal | None:
    if not _is_ours(_name_in(request.headers.get("host", "")), listening):
        return Refusal(
            421, 'newsbeat is not known by this host name. If it should be, add the name to "hosts" under [web].'
        )
    if request.method not in ("GET", "HEAD"):
        return Refusal(405, "Nothing can be changed here. Use GET.")
    if _is_from_elsewhere(request, listening) and (_is_costly(request) or not is_followed_link(request)):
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


def is_followed_link(request: Request) -> bool:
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


def _name_in(host: str) -> str:
    found = _HOST.fullmatch(host.lower())
    return found[1] or found[2] if found else ""


def _is_ours(name: str, listening: Listening) -> bool:
    """DNS rebinding needs a name. So where other machines may call, any numeric address will do."""
    if is_loopback(name) or name in (listening.host, *listening.hosts):
        return True
    try:
        ip_address(name)
    except ValueError:
        return False
    return not is_loopback(listening.host)


def _is_from_elsewhere(request: Request, listening: Listening) -> bool:
    headers = request.headers
    if relation := headers.get("sec-fetch-site"):
        return relation not in ("same-origin", "none")
    # Browsers send that header only over https and to loopback.
    if (sender := headers.get("origin") or headers.get("referer")) is None:
        return False
    host = found[1] if (found := _ORIGIN.match(sender.lower())) else ""
    return host != headers["host"].lower() and _name_in(host) not in listening.hosts


def _is_costly(request: Request) -> bool:
    return bool(request.scope["query_string"] or request.scope["path"].startswith(_COSTLY))
