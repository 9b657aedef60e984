"""The upper layer of the crawler: a frontier and hooks over the fetcher."""

import asyncio
import threading
from collections import Counter
from concurrent.futures import Future

from newsbeat._clock import Clock
from newsbeat.crawl._options import Options
from newsbeat.crawl.engine._admission import with_states
from newsbeat.crawl.engine._run import Inbox, Run
from newsbeat.crawl.fetch._fetcher import Fetcher
from newsbeat.crawl.fetch._hooks import Extender, Hooks, Links, Reason, Report
from newsbeat.crawl.http._dns import Resolver


class Crawler:
    """`enqueue`, `stop` and `status` may be called from any thread or hook. It can run again once it has ended."""

    def __init__(
        self,
        extender: Extender | None = None,
        options: Options | None = None,
        *,
        clock: Clock | None = None,
        resolver: Resolver | None = None,
    ) -> None:
        if isinstance(extender, Options):
            raise TypeError("the extender comes first: write Crawler(options=...)")
        self.extender, self.options = extender, options or Options()
        self._clock, self._resolver = clock or Clock(), resolver
        self._inbox, self._running = Inbox(), threading.Lock()
        self._run: Run | None = None
        self._report: Report | None = None

    def run(self, seeds: Links = ()) -> Report:
        """Crawls to the end. Works in any thread, even one that has a running loop, as a notebook's does."""
        try:
            asyncio.get_running_loop()
        except RuntimeError:
            pass
        else:
            ending = self.start(seeds)
            try:
                return ending.result()
            finally:
                if not ending.done():  # Ctrl-C
                    self.stop()
                    ending.exception()
        return asyncio.run(self.arun(seeds))

    async def arun(self, seeds: Links = ()) -> Report:
        """Crawls to the end on the caller's loop. Cancelling it stops the crawl."""
        self._claim()
        return await self._crawl(seeds)

    def start(self, seeds: Links = ()) -> "Future[Report]":
        """Crawls in a thread of its own, and returns at once. The future's `result()` waits for the report."""
        ending: Future[Report] = Future()
        ending.set_running_or_notify_cancel()

        def work() -> None:
            try:
                ending.set_result(asyncio.run(self._crawl(seeds)))
            except BaseException as error:
                ending.set_exception(error)

        self._claim()
        threading.Thread(target=work, name="newsbeat.crawl", daemon=True).start()
        return ending

    def enqueue(self, links: Links) -> None:
        """Adds seeds. With no crawl under way, they wait for the next."""
        self._inbox.put(with_states(links))

    def stop(self) -> None:
        """Ends the crawl and abandons the requests in flight. Their addresses stay in the frontier."""
        if self._report is None:  # a stop that comes too late must not end the next crawl
            self._inbox.stop()

    def status(self) -> Report:
        """The report so far; its `reason` is None until the crawl has ended."""
        run, report = self._run, self._report
        if report is not None:
            return report
        if run is not None:
            return run.status()
        return Report(reason=None, visits=0, errors=0, queued=0, hosts=0, seconds=0.0, counts=Counter())

    def _claim(self) -> None:
        if not self._running.acquire(blocking=False):
            raise RuntimeError("this crawler is running already; use enqueue() to give it more")
        if self._report is not None:
            self._inbox.stopped, self._run, self._report = False, None, None

    async def _crawl(self, seeds: Links) -> Report:
        run, reason = None, None
        try:
            async with Fetcher(self.options, self.extender, clock=self._clock, resolver=self._resolver) as fetcher:
                run = self._run = Run(Hooks(self.extender), self.options, fetcher, self._inbox, self._clock)
                reason = await run.crawl(seeds)
        finally:
            try:
                if run is not None:
                    await self._end(run, reason or "stopped")
                report = self.status()  # once released, it may be another run's
            finally:
                self._running.release()
        return report

    async def _end(self, run: Run, reason: Reason) -> None:
        self._report = run.status(reason)
        await run.announce_end(self._report)
