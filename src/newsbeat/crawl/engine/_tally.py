"""Counts what becomes of each address, and tells the extender and the log of failures."""

import logging
from collections import Counter

from newsbeat.crawl._context import Context
from newsbeat.crawl._errors import CrawlError, Failure
from newsbeat.crawl.fetch._hooks import Hooks

log = logging.getLogger("newsbeat.crawl")


class Tally:
    def __init__(self, hooks: Hooks) -> None:
        self._hooks = hooks
        self.counts: Counter[str] = Counter()
        self.errors = 0

    def skip(self, url: str, reason: str) -> None:
        self.counts[reason] += 1
        log.debug("skipped %s: %s", url, reason)

    async def disallow(self, ctx: Context) -> None:
        self.skip(ctx.url, "disallowed")
        await self.tell("disallowed", ctx, ctx)

    async def fail(self, error: CrawlError) -> None:
        self.errors += 1
        self.counts[error.label] += 1
        if error.kind in (Failure.HOOK, Failure.UNEXPECTED) and "error" not in self._hooks.overridden:
            log.error("%s", error, exc_info=error.cause)  # a mistake in the program, which nobody else will show
        else:
            log.info("failed %s", error)
        try:
            await self._hooks.call("error", error.ctx, error)
        except CrawlError as second:
            log.error("%s", second, exc_info=second.cause)

    async def tell(self, hook: str, ctx: Context, *arguments: object) -> None:
        """Calls a hook whose result nothing depends on."""
        if hook in self._hooks.overridden:
            try:
                await self._hooks.call(hook, ctx, *arguments)
            except CrawlError as error:
                await self.fail(error)
