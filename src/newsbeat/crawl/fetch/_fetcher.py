"""The lower layer of the crawler: polite requests, with no frontier."""

import math
from collections.abc import Callable, Mapping
from dataclasses import replace
from types import TracebackType
from typing import TYPE_CHECKING, Self

from newsbeat._clock import Clock
from newsbeat.crawl._context import Context, Request
from newsbeat.crawl._cookies import CookieJar
from newsbeat.crawl._credentials import credentials_in, with_login_for
from newsbeat.crawl._errors import CrawlError, Failure
from newsbeat.crawl._options import Options
from newsbeat.crawl._response import Response
from newsbeat.crawl._shells import forwarding, is_shell
from newsbeat.crawl.fetch._hooks import Extender, Hooks
from newsbeat.crawl.fetch._login import Logins
from newsbeat.crawl.fetch._pace import HostGate
from newsbeat.crawl.fetch._requester import Requester, follow_redirect, headers_for_hop, next_hop
from newsbeat.crawl.fetch._robots import Robots, RobotsCache, RobotsStore
from newsbeat.crawl.http._connections import KEEP_ALIVE
from newsbeat.crawl.http._dns import Resolver
from newsbeat.crawl.http._transport import Transport
from newsbeat.errors import AddressError, MarkupError
from newsbeat.urls.addresses import absolute, host_of, redact, route_of

if TYPE_CHECKING:
    from newsbeat.crawl.fetch._rendering import Renderer


class Fetcher:
    """Owns each host's pace, robots.txt, redirects, cookies, limits and the guard on private addresses.

    Any number of tasks may share one: a host still sees one request at a time. Make it inside a running loop.
    Of an extender it calls `request_robots`, `fetched_robots`, `compute_delay` and `fetch`.
    """

    def __init__(
        self,
        options: Options | None = None,
        extender: Extender | None = None,
        *,
        gate: HostGate | None = None,
        clock: Clock | None = None,
        resolver: Resolver | None = None,
        robots_store: RobotsStore | None = None,
    ) -> None:
        self.options = options or Options()
        clock, hooks = clock or Clock(), Hooks(extender)
        self._transport = Transport(self.options.max_connections, resolver, clock)
        self._requester = Requester(self._transport, hooks, clock, gate)
        self._robots = RobotsCache(self._requester, hooks, clock, robots_store)
        self._logins = Logins(self._requester, clock)
        self._clock = clock
        self._renderer: Renderer | None = None

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(
        self, kind: type[BaseException] | None, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        await self.close()

    async def close(self) -> None:
        try:
            if self._renderer is not None:
                await self._renderer.close()
        finally:
            self._transport.close()

    async def fetch(
        self,
        target: str | Context,
        *,
        method: str = "GET",
        headers: Mapping[str, str] | None = None,
        options: Options | None = None,
        may_follow: Callable[[str], bool] | None = None,
        cleared: bool = False,
        validated_at: str | None = None,
    ) -> Response:
        """The final answer, whatever its status. Raises CrawlError where there is none.

        `headers` go to the target's own host only, but for Accept, which follows every redirect, and If-None-Match and
        If-Modified-Since, which go to one address: `validated_at`, or else the target. `options` replace the fetcher's
        for this call. `may_follow` is asked about each redirect. A context's `url` moves along with the redirects.
        `cleared` says that an earlier `clearance` for the target still holds, so robots.txt is not fetched for it.
        """
        options = _with_credentials_in(target, options or self.options)
        route = route_of(target if isinstance(target, str) else target.url)
        ctx = _context(target)
        response = await self._follow(ctx, options, method, headers, may_follow, cleared, validated_at)
        if options.browser == "never" or method != "GET" or not response.ok or not response.is_html:
            return response
        if options.browser == "auto" and not _is_shell(response):
            return response
        response.url += route
        return await self._render(response, ctx, options, may_follow)

    async def render(
        self,
        response: Response,
        *,
        options: Options | None = None,
        public_only: bool = False,
        may_follow: Callable[[str], bool] | None = None,
    ) -> Response:
        """A fetched HTML page as a browser draws it. Raises CrawlError.

        `response.url` may end in an app's route, such as "#/story/7". `may_follow` is asked wherever the page goes on
        to. If that is not HTML, it is given as it came.
        """
        ctx = _context(Context(response.url, public_only=public_only))
        return await self._render(response, ctx, options or self.options, may_follow)

    async def post(
        self, url: str, body: bytes, headers: Mapping[str, str], *, options: Options | None = None
    ) -> Response:
        """Hands data to an address at once, with no robots.txt, delay, redirect or retry. Raises CrawlError.

        The answer's body is not read, and its cookies are not kept.
        """
        options, ctx = _with_credentials_in(url, options or self.options), _context(url)
        return await self._transport.send(Request(ctx, options, "POST", headers, body, head_only=True, jar=CookieJar()))

    async def catch_up(self) -> None:
        """Returns once no answer waits for the processor. Until then, more requests would gain no time."""
        await self._transport.catch_up()

    def hang_up(self, origin: str, *, back_in: float = math.inf) -> None:
        """Frees the idle connections to an origin, unless they may last for `back_in` seconds or a task wants them."""
        if back_in > KEEP_ALIVE and not self._requester.is_wanted(host_of(f"{origin}/")):
            self._transport.hang_up(origin)

    async def try_browser(self) -> str:
        """Renders a page that needs no request. Says which browser did, and if in its sandbox. Raises CrawlError."""
        return await self._rendering().try_out(self.options)

    async def _render(
        self, page: Response, ctx: Context, options: Options, may_follow: Callable[[str], bool] | None
    ) -> Response:
        """A shell is sent to anyone, so only the requests for its data show that a session has expired."""
        url = ctx.url
        try:
            return await self._rendering().render(page, ctx, options, may_follow)
        except CrawlError as error:
            credentials = with_login_for(url, options.credentials)
            if error.status != 401 or credentials is None or credentials.login is None:
                raise
            if not self._logins.has_expired(credentials.login, Request(ctx, options), Response(401)):
                raise CrawlError(ctx, Failure.LOGIN, f"{error.reason}, however often we log in") from None
        ctx.url = url
        await self._logins.ensure(credentials, ctx, options)
        return await self._rendering().render(page, ctx, options, may_follow)

    def _rendering(self) -> "Renderer":
        if self._renderer is None:
            from newsbeat.crawl.fetch._rendering import Renderer

            self._renderer = Renderer(self._transport, self._requester, self._obey_robots, self._follow, self._clock)
        return self._renderer

    async def _follow(
        self,
        ctx: Context,
        options: Options,
        method: str = "GET",
        headers: Mapping[str, str] | None = None,
        may_follow: Callable[[str], bool] | None = None,
        cleared: bool = False,
        validated_at: str | None = None,
        jar: CookieJar | None = None,
    ) -> Response:
        first, hops = ctx.url, 0
        while True:
            if hops or not cleared or self._robots.known(first):
                await self._obey_robots(ctx, options)
            sent = headers_for_hop(headers, ctx.url, first, validated_at or first) if headers else {}
            request = Request(ctx, options, method, sent, jar=jar)
            response = await (self._ask_logged_in(request) if options.credentials else self._requester.ask(request))
            if not options.follow_redirects or (url := _onward(ctx, response, hops, options)) is None:
                return response
            if may_follow is not None and not may_follow(url):
                raise CrawlError(ctx, Failure.OUT_OF_SCOPE, f"it redirects to {url}", status=response.status)
            follow_redirect(ctx, response, url)
            hops += 1

    async def robots(self, target: str | Context, *, options: Options | None = None) -> Robots:
        """The robots.txt that governs `target`. Raises CrawlError if it cannot be read."""
        options = _with_credentials_in(target, options or self.options)
        return await self._robots.get(_context(target), options)

    def is_known_to_forbid(self, url: str) -> bool:
        """Whether a robots.txt that is at hand forbids this resolved address. Makes no request."""
        robots = self._robots.known(url)
        return robots is not None and not robots.allows(url, self.options.agent)

    def delay(self, url: str, options: Options | None = None) -> float:
        """The seconds between requests to this resolved address, as far as is known. Makes no request."""
        options, robots = options or self.options, self._robots.known(url)
        return max(options.crawl_delay, (robots and robots.delay(options.agent)) or 0)

    def clearance(self, url: str, options: Options | None = None) -> float:
        """For how many seconds the robots.txt at hand allows this resolved address, with no Crawl-delay. Else 0."""
        robots, agent = self._robots.known(url), (options or self.options).agent
        if robots is None or robots.delay(agent) or not robots.allows(url, agent):
            return 0.0
        return self._robots.time_left(url)

    async def _obey_robots(self, ctx: Context, options: Options) -> None:
        robots, agent = await self._robots.get(ctx, options), options.agent
        if not (allowed := robots.allows(ctx.url, agent)):  # a ban that has been lifted must not cost a day's stories
            robots = await self._robots.get(ctx, options, first_hand=True)
            allowed = robots.allows(ctx.url, agent)
        self._requester.pace(host_of(ctx.url)).robots_delay = robots.delay(agent)
        if not allowed:
            raise CrawlError(ctx, Failure.DISALLOWED, "robots.txt forbids it")

    async def _ask_logged_in(self, request: Request) -> Response:
        ctx, options = request.ctx, request.options
        credentials = with_login_for(ctx.url, options.credentials)
        if credentials is None or credentials.login is None:
            return await self._requester.ask(request)
        await self._logins.ensure(credentials, ctx, options)
        response = await self._requester.ask(request)
        if not self._logins.has_expired(credentials.login, request, response):
            return response
        await self._logins.ensure(credentials, ctx, options)
        return await self._requester.ask(request)


def _onward(ctx: Context, response: Response, hops: int, options: Options) -> str | None:
    """With `browser="auto"`, a page that plainly does nothing but redirect counts as a redirect."""
    if options.browser == "auto" and response.ok and (url := forwarding(response)):
        response = Response(302, {"Location": url})
    return next_hop(ctx, response, hops, options.max_redirects)


def _is_shell(page: Response) -> bool:
    try:
        return is_shell(page.tree)
    except MarkupError:
        return False


def _with_credentials_in(target: str | Context, options: Options) -> Options:
    own = credentials_in(target if isinstance(target, str) else target.url)
    return replace(options, credentials=(*options.credentials, own)) if own else options


def _context(target: str | Context) -> Context:
    ctx = Context(target) if isinstance(target, str) else target
    if (url := absolute(ctx.url)) is None:
        raise AddressError(f'"{redact(ctx.url)}" is not an http(s) address')
    ctx.url = url
    return ctx
