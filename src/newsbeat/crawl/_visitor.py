"""What happens to one queued address: HEAD, GET, `visit`, its links."""

import sqlite3
from collections.abc import Callable, Iterator
from functools import partial

from newsbeat.crawl._admission import Admission, chosen_by, same_host
from newsbeat.crawl._context import Context
from newsbeat.crawl._errors import CrawlError, Failure
from newsbeat.crawl._fetcher import Fetcher
from newsbeat.crawl._frontier import Frontier, Queued, Until
from newsbeat.crawl._hooks import Hooks, unexpected
from newsbeat.crawl._options import Options
from newsbeat.crawl._response import Response
from newsbeat.crawl._tally import Tally
from newsbeat.urls.addresses import origin_of

_AWAY = (Failure.ROBOTS_UNREADABLE, Failure.PAUSED)
_ANSWERS = (Failure.STATUS, Failure.DISALLOWED, Failure.BINARY, Failure.TOO_LARGE, Failure.OUT_OF_SCOPE)


class Visitor:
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
        if not queued.again and (key in self._visiting or self._frontier.has_visited(key)):
            self._drop(queued, "duplicate")
        elif self._may_go_on():  # if not, it stays queued for the next run
            self._visiting.add(key)
            self.visiting_hosts.add(host)
            try:
                await self._visit(ctx, page)
            finally:
                self._visiting.discard(key)
                self.visiting_hosts.discard(host)
            self._frontier.finish(queued, key)

    async def _visit(self, ctx: Context, page: Response) -> None:
        if self.options.skip_noindex and page.noindex:
            self._tally.skip(ctx.url, "noindex")
            await self._admission.admit_own_links(ctx, page)
            return
        self.visits += 1
        self._tally.counts["visited"] += 1
        self._may_go_on()  # if this is the last visit, no other request need go out
        chosen = await self._hooks.call("visit", ctx, ctx, page)
        ctx.url = page.url  # the scope of its links hangs on it
        if chosen is None:
            chosen = await self._admission.admit_own_links(ctx, page)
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
            # Where a redirect led to the origin that is away, this one's answers say nothing of its return.
            if error.kind in _AWAY and str(error.ctx.url).startswith(origin_of(url) + "/"):
                self._frontier.park(queued, url, Until.HOST_IS_BACK)
            elif error.passing or error.kind in (Failure.HOOK, Failure.UNEXPECTED):
                self._frontier.park(queued, url, Until.NEXT_RUN)
            else:
                self._frontier.finish(queued)
            await self._tally.fail(error)

    def _drop(self, queued: Queued, reason: str) -> None:
        self._frontier.finish(queued)
        self._tally.skip(queued.ctx.url, reason)
