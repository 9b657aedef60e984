"""One worker for each host, and what it does with a queued address: HEAD, GET, `visit`, then its links."""

import asyncio
import sqlite3
from collections.abc import Awaitable, Callable, Collection, Iterator
from functools import partial

from newsbeat.crawl._context import Context
from newsbeat.crawl._errors import CrawlError, Failure
from newsbeat.crawl._options import Options
from newsbeat.crawl._response import Response
from newsbeat.crawl.engine._admission import Admission, chosen_by, same_host
from newsbeat.crawl.engine._frontier import Frontier, ParkedUntil, Queued
from newsbeat.crawl.engine._tally import Tally
from newsbeat.crawl.fetch._fetcher import Fetcher
from newsbeat.crawl.fetch._hooks import Hooks, unexpected
from newsbeat.urls.addresses import origin_of

_UNAVAILABLE = (Failure.ROBOTS_UNREADABLE, Failure.PAUSED)
_ANSWERS = (Failure.STATUS, Failure.DISALLOWED, Failure.BINARY, Failure.TOO_LARGE, Failure.OUT_OF_SCOPE)


class Workers:
    def __init__(
        self,
        frontier: Frontier,
        options: Options,
        handle: Callable[[str, Queued], Awaitable[None]],
        on_change: Callable[[], None],
    ) -> None:
        self._frontier, self._options, self._handle, self._on_change = frontier, options, handle, on_change
        self._tasks: dict[str, asyncio.Task[None]] = {}
        self._idle: dict[str, asyncio.Event] = {}
        self._saving: asyncio.Handle | None = None
        self.closing = False  # may be set from any thread
        self.crash: BaseException | None = None

    def __len__(self) -> int:
        return len(self._tasks)

    @property
    def busy(self) -> int:
        return len(self._tasks) - len(self._idle)

    def wake(self, host: str) -> None:
        """Starts or resumes the worker of a host that has queued addresses."""
        if host in self._tasks and host not in self._idle:
            return
        if self.closing or self.busy >= self._options.max_hosts:
            self._frontier.defer_host(host)
        elif idle := self._idle.pop(host, None):
            idle.set()
        else:
            self._tasks[host] = asyncio.create_task(self._serve(host), name=f"newsbeat.crawl {host}")

    def take_waiting_hosts(self) -> None:
        while not self.closing and self.busy < self._options.max_hosts and (host := self._frontier.next_host()):
            self.wake(host)

    async def close(self, spare: Collection[str] = ()) -> None:
        """Abandons what the workers are doing, but for those of the hosts to `spare`."""
        self.closing = True
        cancelled = {host: task for host, task in self._tasks.items() if host not in spare}
        for task in cancelled.values():
            task.cancel()
        if cancelled:
            await asyncio.wait(cancelled.values())
        for host in cancelled:  # a task that is cancelled before it begins does not clear up after itself
            self._tasks.pop(host, None)
        if self._saving is not None:
            self._saving.cancel()
        self._save()

    async def _serve(self, host: str) -> None:
        try:
            while not self.closing:
                if (queued := self._frontier.next(host)) is not None:
                    await self._handle(host, queued)
                    self._save_soon()
                    # An address may need no network. And hosts that take each step together find its code cached.
                    await asyncio.sleep(0)
                elif not await self._await_work(host):
                    break
        except Exception as error:  # not a page's fault, which is reported: the state's disk may be full
            self.crash = self.crash or error
        finally:
            del self._tasks[host]
            self._idle.pop(host, None)
            self._on_change()

    def _save_soon(self) -> None:
        """One write serves all pages that end in this turn of the loop. No host gets a further answer before it."""
        if self._saving is None:
            self._saving = asyncio.get_running_loop().call_soon(self._save)

    def _save(self) -> None:
        self._saving = None
        try:
            if self.crash is None:
                self._frontier.save()
        except sqlite3.Error as error:
            self.crash = self.crash or error
            self._on_change()

    async def _await_work(self, host: str) -> bool:
        idle = self._idle[host] = asyncio.Event()
        self.take_waiting_hosts()
        self._on_change()
        if len(self._idle) > self._options.max_hosts:  # a broad crawl would gather them by the ten thousand
            return idle.is_set()
        try:
            async with asyncio.timeout(self._options.worker_idle_ttl):
                return await idle.wait()
        except TimeoutError:
            return idle.is_set()


class Visitor:
    """Fetches and visits one queued address, and tells the frontier what became of it."""

    def __init__(
        self,
        fetcher: Fetcher,
        frontier: Frontier,
        admission: Admission,
        options: Options,
        hooks: Hooks,
        tally: Tally,
        may_go_on: Callable[[], bool],
    ) -> None:
        self._fetcher, self._frontier, self._admission = fetcher, frontier, admission
        self._hooks, self._tally, self._may_go_on = hooks, tally, may_go_on
        self.options = options
        self.visits = 0
        self.visiting_hosts: set[str] = set()
        self._visiting: set[int] = set()  # keys; the frontier learns of a visit only when it is over

    @property
    def is_full(self) -> bool:
        return self.options.max_visits is not None and self.visits >= self.options.max_visits

    async def handle(self, host: str, queued: Queued) -> None:
        if not self._may_go_on():
            return
        if queued.visited and not queued.again:  # a redirect got there first
            self._drop(queued, "duplicate")
            return
        if self._admission.is_in_a_trap(queued.ctx):
            self._drop(queued, "trap")
            return
        url = queued.ctx.url
        try:
            page = await self._fetch(queued.ctx)
            self._frontier.unpark(url)
            if isinstance(page, str):
                self._drop(queued, page)
            else:
                await self._visit_once(host, queued, page, queued.key if page.url == url else None)
        except CrawlError as error:
            await self._failed(url, queued, error)
        except sqlite3.Error:
            raise
        except Exception as error:  # no page, however odd, may end the crawl
            queued.ctx.url = url
            await self._failed(url, queued, unexpected(queued.ctx, error))

    async def _fetch(self, ctx: Context) -> Response | str:
        """The page, or the reason why there is none although nothing went wrong."""
        options = self.options
        in_scope = partial(same_host, ctx.url) if options.same_host_only and ctx.source_url is not None else None
        if ctx.head_before_get:
            head = await self._fetcher.fetch(ctx, method="HEAD", options=options, may_follow=in_scope)
            if not await self._hooks.call("request_get", ctx, ctx, head):
                return "declined"
        page = await self._fetcher.fetch(ctx, options=options, may_follow=in_scope)
        if page.ok:
            return page
        if 300 <= page.status < 400 and not options.follow_redirects:
            return "redirect"
        raise CrawlError.for_status(ctx, page.status)

    async def _visit_once(self, host: str, queued: Queued, page: Response, key: int | None) -> None:
        ctx = queued.ctx
        key = self._admission.key(ctx) if key is None else key
        if not queued.again and (key in self._visiting or self._frontier.has_visited(key, queued)):
            self._drop(queued, "duplicate")
        elif self._may_go_on():  # if not, it stays queued for the next run
            self._visiting.add(key)
            self.visiting_hosts.add(host)
            try:
                await self._visit(ctx, page, page.url if key == queued.key else None)
            finally:
                self._visiting.discard(key)
                self.visiting_hosts.discard(host)
            self._frontier.finish(queued, key)

    async def _visit(self, ctx: Context, page: Response, seen_url: str | None) -> None:
        if self.options.skip_noindex and page.noindex:
            self._tally.skip(ctx.url, "noindex")
            await self._admission.admit_own_links(ctx, page, seen_url)
            return
        self.visits += 1
        self._tally.counts["visited"] += 1
        self._may_go_on()  # if this is the last visit, no other request need go out
        chosen = await self._hooks.call("visit", ctx, ctx, page)
        ctx.url = page.url  # the scope of its links hangs on it
        if chosen is None:
            chosen = await self._admission.admit_own_links(ctx, page, seen_url)
        else:
            links = list(chosen_by("visit", ctx, chosen))
            await self._admission.admit_chosen_links(ctx, page, links)
            chosen = [link for link, _ in links] if isinstance(chosen, Iterator) else chosen
        await self._tally.tell("visited", ctx, ctx, chosen)

    async def _failed(self, url: str, queued: Queued, error: CrawlError) -> None:
        """`url` is the address as it was queued, before any redirect."""
        if error.kind in _ANSWERS and not error.passing:
            self._frontier.unpark(url)
        if error.kind is Failure.DISALLOWED:
            self._frontier.finish(queued)
            await self._tally.disallow(queued.ctx)
        elif error.kind is Failure.BINARY:
            self._drop(queued, "binary")
        elif error.kind is Failure.OUT_OF_SCOPE:
            self._drop(queued, "out_of_scope")
        else:
            # Where a redirect led to an origin that is unavailable, this one's answers say nothing of its return.
            if error.kind in _UNAVAILABLE and str(error.ctx.url).startswith(origin_of(url) + "/"):
                self._frontier.park(queued, url, ParkedUntil.HOST_IS_BACK)
            elif error.passing or error.kind in (Failure.HOOK, Failure.UNEXPECTED):
                self._frontier.park(queued, url, ParkedUntil.NEXT_RUN)
            else:
                self._frontier.finish(queued)
            await self._tally.fail(error)

    def _drop(self, queued: Queued, reason: str) -> None:
        self._frontier.finish(queued)
        self._tally.skip(queued.ctx.url, reason)
