"""The one browser of a fetcher: started on need, given a few pages at a time, and closed when idle."""

import asyncio
import gc
from contextlib import AsyncExitStack, suppress

from newsbeat._clock import Clock
from newsbeat.crawl._errors import Failure
from newsbeat.crawl._response import Response
from newsbeat.crawl.browser._cache import ScriptCache
from newsbeat.crawl.browser._chromium import Chromium, StartError
from newsbeat.crawl.browser._job import Job
from newsbeat.crawl.browser._tab import BrowserLostError, Tab

PAGES_AT_ONCE = 2  # each is a process of 75 MB or more
IDLE_TIMEOUT = 30.0  # seconds
_COLLECT_EVERY = 10  # pages
_RESTART_AFTER = 60.0  # seconds for which a failure to start is taken to hold


class BrowserPool:
    def __init__(self, clock: Clock) -> None:
        self._clock, self._cache = clock, ScriptCache(clock)
        self._slots, self._queue = asyncio.Semaphore(PAGES_AT_ONCE), asyncio.Lock()
        self._starting: asyncio.Task[Chromium] | None = None
        self._failed_at = 0.0
        self._closing: set[asyncio.Task[None]] = set()
        self._watching: asyncio.Task[None] | None = None
        self._idle: asyncio.TimerHandle | None = None
        self._pages = self._drawn = 0

    async def draw(self, job: Job) -> Response | str:
        """The page as drawn, or the address that it goes on to."""
        self._pages += 1
        if self._idle is not None:
            self._idle.cancel()
        try:
            with suppress(BrowserLostError):
                return await self._draw(job, slots=1)
            # Any of the open pages may have been the cause. Alone, the one that was harms no other.
            with suppress(BrowserLostError):
                return await self._draw(job, slots=PAGES_AT_ONCE)
            raise job.error(Failure.BROWSER, "it crashed the browser")
        finally:
            self._pages -= 1
            self._drawn += 1
            if self._drawn % _COLLECT_EVERY == 0:
                gc.collect()  # each call of Playwright leaves its stack in a cycle, with the bodies that it holds
            if not self._pages:
                self._stop_watching()
                self._idle = asyncio.get_running_loop().call_later(IDLE_TIMEOUT, self._rest)

    async def describe(self) -> str:
        return (await self._running()).description

    async def close(self) -> None:
        if self._idle is not None:
            self._idle.cancel()
        self._rest()
        if self._closing:
            await asyncio.wait(self._closing)

    async def _draw(self, job: Job, slots: int) -> Response | str:
        async with AsyncExitStack() as held:
            async with self._queue:
                for _ in range(slots):
                    await held.enter_async_context(self._slots)
            try:
                chromium = await self._running()
            except StartError as error:
                raise job.error(Failure.NO_BROWSER, str(error)) from None
            if self._watching is None:
                self._watching = asyncio.create_task(chromium.watch_memory())
            return await Tab(chromium, job, self._cache).draw()

    async def _running(self) -> Chromium:
        if (last := self._starting) is not None and last.done():
            if last.exception() is not None:
                if self._clock.monotonic() - self._failed_at > _RESTART_AFTER:
                    self._retire()
            elif last.result().lost or not last.result().browser.is_connected():
                self._retire()
        if self._starting is None:
            self._starting = asyncio.create_task(self._start())
        # A start that is cut short would leave a driver behind.
        return await asyncio.shield(self._starting)

    async def _start(self) -> Chromium:
        try:
            return await Chromium.start()
        except Exception:
            self._failed_at = self._clock.monotonic()
            raise

    def _rest(self) -> None:
        self._cache.clear()
        self._retire()

    def _retire(self) -> None:
        self._stop_watching()
        starting, self._starting = self._starting, None
        if starting is not None:
            self._closing.add(task := asyncio.create_task(_close(starting)))
            task.add_done_callback(self._closing.discard)

    def _stop_watching(self) -> None:
        if self._watching is not None:
            self._watching.cancel()
        self._watching = None


async def _close(starting: asyncio.Task[Chromium]) -> None:
    with suppress(StartError):
        await (await starting).close()
