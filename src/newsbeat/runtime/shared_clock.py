"""One time for all machines. A lease or a delay means nothing between clocks that differ."""

import math
from contextlib import suppress
from datetime import datetime, timedelta
from pathlib import Path

from newsbeat._clock import Clock
from newsbeat.errors import StoreError
from newsbeat.sites import Home
from newsbeat.store import Store, Workers

_COMPARE_EVERY = 30.0
_STEP = 0.05  # seconds by which this machine's clock may move against its monotonic one before it counts as set
_GRAIN = timedelta(milliseconds=1)  # of the store's clock
_SLIGHT = timedelta(seconds=1)


class SharedClock(Clock):
    """Tells the time of the store's server."""

    def __init__(self, workers: Workers, own: Clock) -> None:
        self._workers, self._own, self._lead = workers, own, timedelta()
        self._compared, self._epoch = -math.inf, 0.0
        self._latest: datetime | None = None

    def now(self) -> datetime:
        own, ticks = self._own.now(), self._own.monotonic()
        if ticks - self._compared > _COMPARE_EVERY or abs(own.timestamp() - ticks - self._epoch) > _STEP:
            self._compared, self._epoch = ticks, own.timestamp() - ticks
            with suppress(StoreError):
                self._compare(own)
            own = self._own.now()
        # It stands still through a slight correction, since a clock that goes back makes the schedule start over.
        if self._latest is None or not self._latest - _SLIGHT < own + self._lead < self._latest:
            self._latest = own + self._lead
        return self._latest

    def monotonic(self) -> float:
        return self._own.monotonic()

    async def sleep(self, seconds: float) -> None:
        await self._own.sleep(seconds)

    def _compare(self, before: datetime) -> None:
        """The store read its clock between our two readings. The least change that agrees with this is made."""
        theirs = self._workers.time()
        self._lead = min(max(self._lead, theirs - self._own.now()), theirs + _GRAIN - before)


def clock_of(home: Home, store: Store, own: Clock | None = None) -> Clock:
    """For whatever holds leases or times rounds."""
    own = own or Clock()
    return own if isinstance(home.store_address, Path) else SharedClock(store.workers, own)
