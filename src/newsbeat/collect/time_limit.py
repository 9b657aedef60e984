"""How long a round may take."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager

from newsbeat._clock import Clock

_LEAST_REQUESTS = 6.5  # after robots.txt: room for a few listings and a few stories
_MOST_STRETCH = 50
_SPARE = 4  # requests: the listing itself, and a few stories that it may bring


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
