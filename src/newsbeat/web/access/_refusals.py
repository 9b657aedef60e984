"""Why a request is turned away, as JSON for programs and as a page for people.

The page stands alone, since whoever is refused cannot load the style sheet either, and it tells nothing of the home.
"""

from base64 import b64encode
from enum import Enum
from hashlib import sha256
from html import escape

from starlette.requests import Request
from starlette.responses import HTMLResponse, Response

from newsbeat.web._requests import Json, is_for_programs

MOST_BODY = 25_000_000  # bytes


class Refusal(Enum):
    UNKNOWN_HOST = (
        421,
        "Unknown host name",
        'newsbeat is not known by this host name. If it should be, add the name to "hosts" under [web].',
    )
    WRONG_METHOD = (405, "Nothing to change here", "This address does not take this method. See /openapi.json.")
    CROSS_SITE = (403, "Sent by another site", "Pages of other sites may not ask for this.")
    COSTLY_LINK = (403, "Another site sent you here", "This page takes some work, so it is made only if you want it.")
    NO_TOKEN = (
        401,
        "This needs the token",
        'Send the token as "Authorization: Bearer TOKEN", or as the password under any user name.',
        "Reload this page, and give the token as the password, with any user name. "
        "The owner can sign in instead, with the command that newsbeat prints as it starts.",
    )
    NO_KEY = (
        403,
        "Only the owner can do this",
        'This needs the key that is in the home folder, in owner.key. Send it as "Authorization: Bearer KEY".',
        "Nothing was changed. Sign in, then go back and try again.",
    )
    NOT_FOR_READERS = (
        403,
        "Only the owner can see this",
        'This is shown only with the key that is in the home folder, in owner.key. Send "Authorization: Bearer KEY".',
        "Sign in, then load this page again.",
    )
    BAD_LINK = (
        403,
        "This link signs nobody in",
        "A link works once, and for 15 minutes. For a new one, run the same command again.",
    )
    TOO_LARGE = (413, "Too large", f"Nothing was changed. A request may hold {MOST_BODY // 10**6} MB at most.")

    def __init__(self, status: int, heading: str, reason: str, for_people: str = "") -> None:
        self.status, self.heading, self.reason, self.for_people = status, heading, reason, for_people or reason


class RefusedError(Exception):
    """For a route that refuses what the guard admitted."""

    def __init__(self, refusal: Refusal) -> None:
        self.refusal = refusal


_WITH_STATUS = {401: {"WWW-Authenticate": 'Basic realm="newsbeat"'}, 405: {"Allow": "GET, HEAD"}}
_STYLE = (
    ":root{color-scheme:light dark}body{max-width:34rem;margin:15vh auto;padding:0 1rem;"
    "font:1rem/1.5 system-ui,sans-serif}h1{font:700 1.75rem/1.2 Charter,Georgia,serif}"
)
_POLICY = (
    f"default-src 'none'; style-src 'sha256-{b64encode(sha256(_STYLE.encode()).digest()).decode()}'; "
    "img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'self'"
)
_PAGE = (
    '<!doctype html><html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">'
    '<title>{heading} · newsbeat</title><link rel="icon" href="data:,"><style>{style}</style>'
    "<main><h1>{heading}</h1><p>{text}</p>{way_on}</main></html>"
)


def refusal_response(request: Request, refusal: Refusal) -> Response:
    headers = _WITH_STATUS.get(refusal.status, {})
    in_a_tab = request.headers.get("sec-fetch-dest") == "document" or "upgrade-insecure-requests" in request.headers
    if is_for_programs(request) and not in_a_tab and refusal is not Refusal.COSTLY_LINK:
        return Json({"error": refusal.reason}, refusal.status, headers)
    way_on = ""
    if refusal is Refusal.COSTLY_LINK:
        way_on = f'<p><a href="?{escape(request.scope["query_string"].decode("latin-1"))}">Go on to this page</a></p>'
    elif refusal in (Refusal.NO_KEY, Refusal.NOT_FOR_READERS):
        way_on = '<p><a href="/sign-in">How to sign in</a></p>'
    page = _PAGE.format(heading=refusal.heading, style=_STYLE, text=escape(refusal.for_people), way_on=way_on)
    return HTMLResponse(page, refusal.status, headers | {"Content-Security-Policy": _POLICY})
