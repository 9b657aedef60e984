"""One page in a context of its own, from its document to its HTML as drawn."""

import asyncio
import logging
import time
from collections.abc import Coroutine
from contextlib import suppress
from copy import copy
from importlib.resources import files
from typing import Any, cast

from playwright.async_api import BrowserContext, CDPSession, Error, WebSocketRoute

from newsbeat.crawl._errors import CrawlError, Failure
from newsbeat.crawl._response import Response
from newsbeat.crawl.browser import _challenges, _workers
from newsbeat.crawl.browser._cache import ScriptCache
from newsbeat.crawl.browser._chromium import MAX_MEMORY, Chromium
from newsbeat.crawl.browser._job import Job
from newsbeat.crawl.browser._policy import headers_of_result, is_file
from newsbeat.crawl.browser._requests import Navigation, PageRequests
from newsbeat.crawl.browser._settling import Activity, Fill, Settling, fill_of, seems_unfinished
from newsbeat.crawl.browser._sockets import PageSocket
from newsbeat.crawl.browser._traffic import Traffic
from newsbeat.errors import MarkupError
from newsbeat.urls.addresses import absolute, route_of

log = logging.getLogger("newsbeat.crawl")

_PREPARE, _READ = ((files(__package__) / name).read_text("utf-8") for name in ("prepare.js", "read.js"))
_LOOK_EVERY = 0.1  # seconds
_OPEN_TIMEOUT, _CLOSE_TIMEOUT = 30.0, 10.0
_LAST_LOOK = 2.0  # seconds beyond the timeout in which a page that still answers is read
_FLOOD = 1500  # requests, refused ones included, after which a page is read as it stands
_SOME_TEXT = 200  # characters


class BrowserLostError(Exception):
    """The whole browser ended or stopped answering."""


class Tab:
    _session: CDPSession

    def __init__(self, chromium: Chromium, job: Job, cache: ScriptCache) -> None:
        self._chromium, self._job = chromium, job
        self._traffic = Traffic(job)
        self._requests = PageRequests(job, cache, self._traffic)
        self._tasks: set[asyncio.Task[None]] = set()
        self._context: BrowserContext | None = None
        self._deadline = asyncio.timeout(_OPEN_TIMEOUT)
        self._world: int | None = None
        self._asked = 0
        self._crashed = self._closed = False

    async def draw(self) -> Response | str:
        """The page as drawn, or the address that it goes on to."""
        job, kills = self._job, self._chromium.memory_kills
        self._chromium.browser.on("disconnected", self._on_crash)
        try:
            async with self._deadline:
                return await self._load()
        except CrawlError:
            raise
        except Exception as error:  # Playwright has no class for the loss of its driver
            log.debug("rendering %s failed", job.url, exc_info=error)
            if not await self._chromium.responds():
                raise BrowserLostError from None
            if self._crashed and self._chromium.memory_kills > kills:
                reason = f"it took more than {MAX_MEMORY >> 20} MB of memory in the browser"
            elif isinstance(error, TimeoutError) and not self._crashed:
                reason = f"its scripts kept the browser busy for more than {job.options.timeout:g} s"
            else:
                reason = "it crashed in the browser"
            raise job.error(Failure.BROWSER, reason) from None
        finally:
            self._chromium.browser.remove_listener("disconnected", self._on_crash)
            await self._close()
            # Playwright's objects refer to this one from cycles, which wait for a full collection.
            del self._job, self._traffic, self._requests

    def _on_crash(self, _: object) -> None:
        self._crashed = True
        with suppress(RuntimeError):  # it has passed already
            self._deadline.reschedule(0)

    async def _load(self) -> Response | str:
        job = self._job
        context = self._context = await self._chromium.browser.new_context(
            user_agent=job.options.user_agent,
            viewport={"width": 1280, "height": 2000},
            accept_downloads=False,
            reduced_motion="reduce",
        )
        await self._add_cookies(context)
        await context.route_web_socket("**", self._on_socket)
        await context.add_init_script(_PREPARE + _workers.PAGE_SCRIPT)
        page = await context.new_page()
        page.on("crash", self._on_crash)
        context.on("page", lambda popup: self._spawn(popup.close()))
        self._session = await context.new_cdp_session(page)
        self._session.on("Fetch.requestPaused", self._on_request)
        await self._session.send("Fetch.enable")
        self._deadline.reschedule(asyncio.get_running_loop().time() + job.options.timeout + _LAST_LOOK)
        await page.goto(job.document.url, wait_until="commit", timeout=0)
        return await self._settle()

    async def _add_cookies(self, context: BrowserContext) -> None:
        for cookie in self._job.cookies:
            with suppress(Error):  # Chromium is stricter than our jar
                await context.add_cookies([cast(Any, cookie)])

    def _on_request(self, event: dict[str, Any]) -> None:
        self._asked += 1
        if self._asked <= _FLOOD and not self._closed:
            self._spawn(self._requests.answer(self._session, event))

    def _on_socket(self, route: WebSocketRoute) -> None:
        if self._closed or self._context is None:
            return
        socket = PageSocket(route, self._job, self._traffic)
        self._spawn(socket.relay(self._context, public_only=self._requests.public_only))

    def _spawn(self, work: Coroutine[Any, Any, None]) -> None:
        if self._closed:
            work.close()
        else:
            self._tasks.add(task := asyncio.create_task(work))
            task.add_done_callback(self._forget)

    def _forget(self, task: asyncio.Task[None]) -> None:
        self._tasks.discard(task)
        if not task.cancelled() and (error := task.exception()):
            log.debug("a page's request failed", exc_info=error)

    async def _settle(self) -> Response | str:
        settling, began = Settling(self._job.options.timeout), time.monotonic()
        while True:
            await asyncio.sleep(_LOOK_EVERY)
            seen = await self._call("look", 1000 * settling.timer_horizon(time.monotonic() - began))
            if settling.is_new(seen["hash"]):
                self._traffic.note_new_text()
                if settling.fill is not Fill.FULL:
                    fill = fill_of((await self._serialize()).tree, seen["characters"])
                    settling.note_fill(fill, time.monotonic() - began)
            if navigation := self._requests.navigation:
                self._requests.navigation = None
                if self._leaves(navigation, seen["characters"]):
                    return navigation.url
            asks_own, asks_others = self._traffic.take_activity()
            activity = Activity(
                text=seen["hash"],
                working=seen["working"] or asks_own,
                asks_others=asks_others,
                polling=seen["polling"],
                listening=bool(self._traffic.sockets),
            )
            if settling.is_done(activity, time.monotonic() - began) or self._asked > _FLOOD:
                # A copy lacks the parsed tree, which takes a megabyte or more for as long as the page is kept.
                return copy(self._checked(await self._serialize(), seen["characters"]))

    def _leaves(self, navigation: Navigation, characters: int) -> bool:
        """Whether the navigation is a redirect. If not, the page stays as it is. Raises CrawlError for a check."""
        url = navigation.url
        if refusal := self._refused_session():  # it is on its way to the login page
            raise self._lacking(refusal)
        is_reload = url.partition("#")[0] == self._job.url
        if navigation.method != "GET" or is_reload or _challenges.carries_an_answer(url, self._traffic.given):
            if characters < _challenges.MOST_TEXT:
                raise self._job.error(Failure.CHALLENGE, _challenges.REASON)
            return False
        return not (is_file(url) and characters >= _SOME_TEXT)

    def _checked(self, page: Response, characters: int) -> Response:
        """Raises CrawlError for a page that lacks its content because something that it needs could not be had."""
        job, traffic = self._job, self._traffic
        fill = fill_of(page.tree, characters)
        if fill is Fill.EMPTY and traffic.waiting:
            reason = f"it needs {_shown(traffic.waiting[0])}, which did not answer within {job.options.timeout:g} s"
            raise job.error(Failure.TIMEOUT, reason)
        if (refusal := self._refused_session()) and seems_unfinished(page.tree, characters):
            raise self._lacking(refusal)
        for failure in sorted(
            traffic.failures.values(), key=lambda each: (not job.is_own(each.ctx.url), not each.passing)
        ):
            matters = (failure.passing or failure.kind is Failure.CHALLENGE) and job.is_own(failure.ctx.url)
            if fill is Fill.EMPTY or (matters and seems_unfinished(page.tree, characters)):
                raise self._lacking(failure)
        return page

    def _refused_session(self) -> CrawlError | None:
        failures = self._traffic.failures.values() if self._job.login else ()
        return next((each for each in failures if each.status == 401 and self._job.is_own(each.ctx.url)), None)

    def _lacking(self, failure: CrawlError) -> CrawlError:
        reason = f"it stays blank without {_shown(failure.ctx.url)}: {failure.reason}"
        if failure.status in (404, 410):  # which would say that the page itself is gone
            return self._job.error(Failure.BROWSER, reason)
        return self._job.error(failure.kind, reason, failure.status)

    async def _serialize(self) -> Response:
        job, options = self._job, self._job.options
        drawn = await self._call("serialize", options.max_size)
        if drawn["html"] is None or len(body := drawn["html"].encode()) > options.max_size:
            raise job.error(Failure.TOO_LARGE, f"as drawn, it is larger than the limit of {options.max_size:,} bytes")
        if (url := absolute(drawn["url"])) is None:
            raise job.error(Failure.REDIRECT_REFUSED, "it redirects to something that is not a web address")
        page = Response(
            job.document.status,
            headers_of_result(job.document),
            body,
            url=url + route_of(drawn["url"]),
            private=job.document.private,
            agent=options.agent,
            max_size=options.max_size,
            rendered=True,
            original=copy(job.document),
        )
        try:
            page.tree  # noqa: B018
        except MarkupError as error:
            raise job.error(Failure.MARKUP, str(error)) from None
        if _challenges.is_known_challenge(page):
            raise job.error(Failure.CHALLENGE, _challenges.REASON)
        return page

    async def _call(self, function: str, argument: float) -> Any:
        """Calls a function of read.js. A new document in the frame ends its world."""
        expression = f"newsbeat.{function}({argument})"
        if self._world is not None:
            with suppress(Error):
                return await self._evaluate(expression)
        made = await self._session.send("Page.createIsolatedWorld", {"frameId": self._requests.main_frame})
        self._world = made["executionContextId"]
        return await self._evaluate(_READ + expression)

    async def _evaluate(self, expression: str) -> Any:
        call = {"expression": expression, "contextId": self._world, "returnByValue": True}
        answer = await self._session.send("Runtime.evaluate", call)
        if "exceptionDetails" in answer:
            raise Error(answer["result"].get("description", ""))
        return answer["result"]["value"]

    async def _close(self) -> None:
        self._closed = True
        for task in self._tasks:
            task.cancel()
        if self._tasks:
            await asyncio.wait(self._tasks)
        if self._context is not None and not self._chromium.lost:
            try:
                async with asyncio.timeout(_CLOSE_TIMEOUT):
                    await self._context.close()
            except Exception:
                self._chromium.kill()


def _shown(url: str) -> str:
    """A query may hold a key."""
    return url.partition("?")[0][:200]
