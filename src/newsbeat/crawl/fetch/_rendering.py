"""Lends the fetcher to the browser, and follows a page that navigates as one follows a redirect."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import asynccontextmanager
from dataclasses import replace
from typing import TYPE_CHECKING, Protocol
from weakref import WeakValueDictionary

from newsbeat._clock import Clock
from newsbeat.crawl._context import Context, Request
from newsbeat.crawl._cookies import CookieJar
from newsbeat.crawl._errors import CrawlError, Failure
from newsbeat.crawl._options import Options
from newsbeat.crawl._response import Response
from newsbeat.crawl.browser import _challenges
from newsbeat.crawl.browser._install import browser_problem
from newsbeat.crawl.browser._job import Job
from newsbeat.crawl.fetch._requester import Requester, follow_redirect
from newsbeat.crawl.http._headers import identity_of
from newsbeat.crawl.http._transport import Transport
from newsbeat.crawl.http._websockets import WebSocket
from newsbeat.urls.addresses import host_of, route_of

if TYPE_CHECKING:
    from newsbeat.crawl.browser._pool import BrowserPool

_AT_ONCE_PER_HOST = 4  # requests of pages, which do not wait for the host's delay
_LOOK_AGAIN_AFTER = 5.0  # seconds for which a missing browser is taken to be missing
_TRIAL = "<h1>Trial</h1><script>document.title = 6 * 7</script>"


class Follow(Protocol):
    """Fetches a document with its redirects, and keeps the cookies that it gets in `jar`."""

    async def __call__(
        self, ctx: Context, options: Options, *, may_follow: Callable[[str], bool], jar: CookieJar
    ) -> Response: ...


class Renderer:
    def __init__(
        self,
        transport: Transport,
        requester: Requester,
        obey_robots: Callable[[Context, Options], Awaitable[None]],
        follow: Follow,
        clock: Clock,
    ) -> None:
        self._transport, self._follow, self._clock = transport, follow, clock
        self._network = _PageNetwork(transport, requester, obey_robots)
        self._pool: BrowserPool | None = None
        self._problem: str | None = None
        self._problem_until = 0.0

    async def close(self) -> None:
        if self._pool is not None:
            await self._pool.close()

    async def render(
        self, document: Response, ctx: Context, options: Options, may_follow: Callable[[str], bool] | None
    ) -> Response:
        """`ctx.url` moves along with the page."""
        # Cookies that a page earns by its scripts never reach the fetcher's own jar, so a passed check gains nothing.
        jar, left = CookieJar(), list[str]()

        def may_go_to(url: str) -> bool:
            if url in left:
                raise CrawlError(ctx, Failure.CHALLENGE, _challenges.REASON)
            return may_follow is None or may_follow(url)

        while isinstance(drawn := await self._draw(document, ctx, options, jar), str):
            if not options.follow_redirects:
                return Response(302, {"Location": drawn}, url=document.url, private=document.private, rendered=True)
            if len(left) >= options.max_redirects:
                raise CrawlError(ctx, Failure.REDIRECT_LOOP, f"still redirecting after {len(left)} hops")
            left.append(ctx.url)
            if not may_go_to(target := drawn.partition("#")[0]):
                raise CrawlError(ctx, Failure.OUT_OF_SCOPE, f"it redirects to {target}")
            follow_redirect(ctx, document, target)
            document = await self._follow(ctx, options, may_follow=may_go_to, jar=jar)
            if not document.ok:
                raise CrawlError.for_status(ctx, document.status)
            if not document.is_html:
                return document
            document.url += route_of(drawn)
        if (ended := drawn.url.partition("#")[0]) != ctx.url:  # by the History API, with no request
            if may_follow is not None and not may_follow(ended):
                raise CrawlError(ctx, Failure.OUT_OF_SCOPE, f"it redirects to {ended}")
            ctx.url = ended
        return drawn

    async def try_out(self, options: Options) -> str:
        ctx = Context("http://newsbeat.invalid/")
        page = await self.render(Response(200, {"Content-Type": "text/html"}, _TRIAL, url=ctx.url), ctx, options, None)
        if b"<title>42<" not in page.body:
            raise CrawlError(ctx, Failure.BROWSER, "it runs no scripts. A policy on this machine may forbid them")
        return await self._browser(ctx).describe()

    async def _draw(self, document: Response, ctx: Context, options: Options, jar: CookieJar) -> Response | str:
        if _challenges.is_known_challenge(document):
            raise CrawlError(ctx, Failure.CHALLENGE, _challenges.REASON)
        request = Request(ctx, options, jar=jar)
        cookies = self._transport.cookies_for_browser(request)
        job = Job(document, ctx, replace(options, retries=0), self._network, identity_of(request), cookies)
        return await self._browser(ctx).draw(job)

    def _browser(self, ctx: Context) -> "BrowserPool":
        if self._pool is None:
            if self._problem is None or self._clock.monotonic() >= self._problem_until:
                self._problem, self._problem_until = browser_problem(), self._clock.monotonic() + _LOOK_AGAIN_AFTER
            if self._problem is not None:
                raise CrawlError(ctx, Failure.NO_BROWSER, self._problem)
            from newsbeat.crawl.browser._pool import BrowserPool

            self._pool = BrowserPool(self._clock)
        return self._pool


class _PageNetwork:
    def __init__(
        self, transport: Transport, requester: Requester, obey_robots: Callable[[Context, Options], Awaitable[None]]
    ) -> None:
        self._transport, self._requester, self._obey_robots = transport, requester, obey_robots
        self._slots: WeakValueDictionary[str, asyncio.Semaphore] = WeakValueDictionary()

    async def check(self, request: Request) -> None:
        await self._obey_robots(request.ctx, request.options)

    async def send(self, request: Request, *, paced: bool) -> Response:
        if paced:
            return await self._requester.ask(request)
        async with self._slots.setdefault(host_of(request.ctx.url), asyncio.Semaphore(_AT_ONCE_PER_HOST)):
            return await self._requester.ask_for_page(request)

    @asynccontextmanager
    async def connect(self, request: Request, protocols: Sequence[str]) -> AsyncIterator[WebSocket]:
        await self._requester.sit_out_pause(request)
        async with self._transport.connect(request, protocols) as socket:
            yield socket
