"""What ends a round's work: its requests, its time, and hosts that do not answer."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager

from newsbeat._clock import Clock
from newsbeat.crawl import CrawlError, Failure
from newsbeat.urls.addresses import origin_of

MAX_FAILURES = 8  # transient ones in a row, after which a host's other stories wait for the next round

_NO_END = 10**9
_LEAST_REQUESTS = 6.5  # after robots.txt: room for a few listings and a few stories
_MOST_STRETCH = 50
_USABLE = 0.9  # of a round's time
_SPARE = 4  # requests: the listing itself, and a few stories that it may bring


class RequestBudget:
    def __init__(self, limit: int | None) -> None:
        self.limit = self.left = _NO_END if limit is None else limit
        self.origins: set[str] = set()  # that were asked

    def spend(self, url: str) -> None:
        self.left -= 1
        self.origins.add(origin_of(url))


class UnreachableHosts:
    """The origins that are given up on for this round. An address is in it if its origin is."""

    def __init__(self) -> None:
        self._origins: set[str] = set()
        self._failures: dict[str, int] = {}  # in a row

    def __contains__(self, url: str) -> bool:
        return bool(self._origins) and origin_of(url) in self._origins

    def add(self, url: str) -> None:
        self._origins.add(origin_of(url))

    def note(self, url: str, error: CrawlError | None) -> None:
        """After each request for a story."""
        origin = origin_of(url)
        self._failures[origin] = self._failures.get(origin, 0) + 1 if error and error.passing else 0
        away = (
            error and error.kind in (Failure.ROBOTS_UNREADABLE, Failure.PAUSED) and origin_of(error.ctx.url) == origin
        )
        if away or self._failures[origin] >= MAX_FAILURES:
            self._origins.add(origin)


class TimeLimit:
    """A site's `max_time`, stretched where its hosts ask for such long delays that no story would fit."""

    def __init__(self, max_time: float | None, delay: Callable[[], float], clock: Clock) -> None:
        self._max_time, self.delay, self._clock = max_time, delay, clock
        self._began = clock.monotonic()

    @property
    def seconds(self) -> float:
        if self._max_time is None:
            return float("inf")
        return max(self._max_time, min(_LEAST_REQUESTS * self.delay(), _MOST_STRETCH * self._max_time))

    def allows_listing(self, read: int, waiting: int) -> bool:
        """After `read` listings. They get half of the time, and whatever the `waiting` stories will not need."""
        spent = self._clock.monotonic() - self._began
        return spent + self.delay() <= self.seconds / 2 or spent + spent / read * (waiting + _SPARE) <= self.seconds

    def allows_request(self) -> bool:
        """With time to spare for storing what it brings, since all of a story is lost if the round is cut off."""
        return self._clock.monotonic() - self._began + self.delay() <= _USABLE * self.seconds

    @asynccontextmanager
    async def enforced(self) -> AsyncIterator[None]:
        """Raises TimeoutError. The delays are looked at when `max_time` is up: robots.txt is read by then."""
        async with asyncio.timeout(None) as timeout:
            if self._max_time is None:
                yield
                return
            loop = asyncio.get_running_loop()
            began = loop.time()
            look = loop.call_at(began + self._max_time, lambda: timeout.reschedule(began + self.seconds))
            try:
                yield
            finally:
                look.cancel()
