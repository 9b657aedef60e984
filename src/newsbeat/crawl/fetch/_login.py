"""Logs in through a site's form, once, and again when the session expires."""

import asyncio
import math
from collections import deque
from dataclasses import dataclass, field, replace
from itertools import count
from urllib.parse import urlencode

from newsbeat._clock import Clock
from newsbeat.crawl._context import Context, Request
from newsbeat.crawl._credentials import Credentials, FormLogin, may_share_secrets
from newsbeat.crawl._errors import CrawlError, Failure
from newsbeat.crawl._options import Options
from newsbeat.crawl._response import Response
from newsbeat.crawl.fetch._requester import Requester, follow_redirect, next_hop
from newsbeat.crawl.http._headers import identity_of
from newsbeat.errors import MarkupError
from newsbeat.markup import Node
from newsbeat.urls.addresses import host_of, resolve

_AFTER_FAILURE = 600.0  # seconds between tries; many wrong passwords in a row lock an account
# A crawl may end its session within seconds by a link, but a part of the site may also refuse every session.
_MOST_LOGINS, _WITHIN = 5, 60.0
_FORM = {"Content-Type": "application/x-www-form-urlencoded"}
_NOT_SENT = ("button", "reset", "file", "image")


@dataclass(slots=True)
class _Session:
    lock: asyncio.Lock = field(default_factory=asyncio.Lock)
    tried: float = -math.inf
    opened: deque[float] = field(default_factory=lambda: deque(maxlen=_MOST_LOGINS))
    open: bool = False
    problem: str = ""


class Logins:
    def __init__(self, requester: Requester, clock: Clock) -> None:
        self._requester, self._clock = requester, clock
        self._sessions: dict[object, _Session] = {}

    async def ensure(self, credentials: Credentials, ctx: Context, options: Options) -> None:
        """Raises CrawlError, for `ctx`, if there is no session and none can be had."""
        assert credentials.login is not None
        session = self._session(credentials.login, Request(ctx, options))
        async with session.lock:
            if not session.open and (not session.problem or self._age(session) >= _AFTER_FAILURE):
                try:
                    await self._log_in(credentials, credentials.login, options)
                    session.open, session.problem = True, ""
                    session.opened.append(self._clock.monotonic())
                except (CrawlError, MarkupError) as error:
                    session.problem = error.reason if isinstance(error, CrawlError) else str(error)
                session.tried = self._clock.monotonic()
        if not session.open:
            raise CrawlError(ctx, Failure.LOGIN, f"logging in at {credentials.login.url} failed: {session.problem}")

    def has_expired(self, login: FormLogin, request: Request, response: Response) -> bool:
        """Whether this answer calls for a new login. If so, the session is closed."""
        ctx = request.ctx
        session, target = self._session(login, request), next_hop(ctx, response, 0, 1)
        sent_back = target is not None and login.is_at(target) and not login.is_at(ctx.url)
        if not sent_back and response.status != 401:
            return False
        if len(session.opened) == _MOST_LOGINS and self._clock.monotonic() - session.opened[0] < _WITHIN:
            if sent_back:  # to follow would pass the login page off as this one
                raise CrawlError(ctx, Failure.LOGIN, f"it leads back to {login.url} however often we log in")
            return False
        session.open = False
        return True

    def _session(self, login: FormLogin, request: Request) -> _Session:
        """It lives in the cookies, so each jar has its own."""
        return self._sessions.setdefault((identity_of(request), login.url, *login.fields.items()), _Session())

    def _age(self, session: _Session) -> float:
        return self._clock.monotonic() - session.tried

    async def _log_in(self, credentials: Credentials, login: FormLogin, options: Options) -> None:
        def is_trusted(url: str) -> bool:
            return credentials.covers(url) or may_share_secrets(login.url, url)

        ctx = Context(login.url)
        page = await self._through_redirects(Request(ctx, options))
        form = await _login_form(page, login) if page.ok else None
        action = form.attrs.get("action") if form else None
        target = (resolve(page.base_url, action) if action else page.url) if form else login.url
        if target is None or not is_trusted(target):
            where = f"{target.partition(':')[0]}://{host_of(target)}" if target else "a script"
            raise CrawlError(ctx, Failure.LOGIN, f"its form would send the password to {where}")
        body = urlencode((_values_in(form) if form else {}) | dict(login.fields)).encode()
        post = Request(
            replace(ctx, url=target), replace(options, retries=0), "POST", _FORM | {"Referer": page.url}, body=body
        )
        answer = await self._through_redirects(post)
        if answer.status >= 400:
            raise CrawlError.for_status(ctx, answer.status)
        if (answer.url == target or login.is_at(answer.url)) and await _login_form(answer, login):
            raise CrawlError(ctx, Failure.LOGIN, "the form came back. Check the name and the password")

    async def _through_redirects(self, request: Request) -> Response:
        """robots.txt is not asked: it usually forbids the login page, which the user has told us to use."""
        for hops in count():
            response = await self._requester.ask(replace(request, for_login=True))
            if (target := next_hop(request.ctx, response, hops, request.options.max_redirects)) is None:
                break
            if response.status not in (307, 308) or not may_share_secrets(request.ctx.url, target):
                request = Request(request.ctx, request.options)
            follow_redirect(request.ctx, response, target)
        return response


async def _login_form(page: Response, login: FormLogin) -> Node | None:
    """The form that has all of the fields, else one that asks for a password."""
    forms = (await asyncio.to_thread(lambda: page.tree)).css("form") if page.is_html else []  # it may wait for a child
    for form in forms:
        if login.fields.keys() <= {each.attrs.get("name") for each in form.css("[name]")}:
            return form
    return next((form for form in forms if form.css_first("input[type=password i]")), None)


def _values_in(form: Node) -> dict[str, str]:
    """What a browser would send untouched, such as a token against forgery and the first submit button."""
    values, submitted = {}, False
    for control in form.css("input[name],button[name]"):
        attributes = control.attributes
        kind = (attributes.get("type") or ("submit" if control.tag == "button" else "text")).lower()
        ticked = kind not in ("checkbox", "radio") or "checked" in attributes
        if ticked and kind not in _NOT_SENT and "disabled" not in attributes and not (kind == "submit" and submitted):
            values[attributes["name"] or ""] = attributes.get("value") or ("on" if kind == "checkbox" else "")
            submitted |= kind == "submit"
    return values
