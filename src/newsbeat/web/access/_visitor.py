"""Who sent a request, and from which page."""

import re
from base64 import b64decode
from enum import Enum, auto
from hashlib import blake2b
from hmac import compare_digest
from ipaddress import ip_address
from os import fsencode

from starlette.requests import Request

from newsbeat.sites import Listening, is_loopback
from newsbeat.web._context import Context

_HOST = re.compile(r"(?:\[([0-9a-f:.]+)\]|([\w.-]+?)\.?)(?::\d{1,5})?", re.ASCII)
_ORIGIN = re.compile(r"https?://([^/?#]+)")


class Visitor(Enum):
    STRANGER = auto()  # lacks the token
    READER = auto()
    SIGNED_IN = auto()  # the owner's browser
    KEY_HOLDER = auto()  # the owner's program

    @property
    def is_owner(self) -> bool:
        return self in (Visitor.SIGNED_IN, Visitor.KEY_HOLDER)


def identify(request: Request, context: Context) -> Visitor:
    """The key is no Basic password: a browser would add that to the requests of any page."""
    scheme, _, given = request.headers.get("authorization", "").partition(" ")
    secret, token = _secret_in(scheme.lower(), given.strip()), context.listening.token
    has_token = token is not None and compare_digest(secret, token.encode())
    if scheme.lower() == "bearer" and not has_token and context.owner.is_key(secret):
        return Visitor.KEY_HOLDER
    if (cookie := request.cookies.get(cookie_name(context))) and context.owner.is_signed_in(
        cookie, context.clock.now()
    ):
        return Visitor.SIGNED_IN
    return Visitor.READER if has_token or token is None else Visitor.STRANGER


def visitor_of(request: Request) -> Visitor:
    """As the guard identified it."""
    visitor: Visitor = request.state.visitor
    return visitor


def cookie_name(context: Context) -> str:
    """Cookies know no ports, and one machine may serve several homes."""
    return f"newsbeat-{blake2b(fsencode(context.home.path), digest_size=4).hexdigest()}"


def _secret_in(scheme: str, given: str) -> bytes:
    if scheme != "basic":
        return given.encode() if scheme == "bearer" else b""
    try:
        return b64decode(given).partition(b":")[2]
    except ValueError:
        return b""


def is_for_our_host(request: Request, listening: Listening) -> bool:
    """DNS rebinding needs a name. So where other machines may call, any numeric address will do."""
    name = _host_name(request.headers.get("host", ""))
    if is_loopback(name) or name in (listening.host, *listening.hosts):
        return True
    try:
        ip_address(name)
    except ValueError:
        return False
    return not is_loopback(listening.host)


def is_cross_site(request: Request, listening: Listening) -> bool:
    headers = request.headers
    if relation := headers.get("sec-fetch-site"):
        return relation not in ("same-origin", "none")
    # Browsers send that header only over https and to loopback.
    if (sender := headers.get("origin") or headers.get("referer")) is None:
        return False
    host = _host_in(sender)
    return host != headers["host"].lower() and _host_name(host) not in listening.hosts


def is_from_our_page(request: Request, listening: Listening) -> bool:
    """The browser must say so, and every browser does for a form or a script's change. Another port is another site."""
    if relation := request.headers.get("sec-fetch-site"):
        return relation == "same-origin"
    return _host_in(request.headers.get("origin", "")) in (request.headers["host"].lower(), *listening.hosts)


def is_followed_link(request: Request) -> bool:
    """A page that opens in a tab of its own, and not a frame, an image or a script's request."""
    if destination := request.headers.get("sec-fetch-dest"):
        return destination == "document"
    return request.headers.get("accept", "").startswith("text/html")


def _host_in(address: str) -> str:
    return found[1] if (found := _ORIGIN.match(address.lower())) else ""


def _host_name(host: str) -> str:
    found = _HOST.fullmatch(host.lower())
    return found[1] or found[2] if found else ""
