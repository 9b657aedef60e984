"""Keeps each origin's robots.txt in the store, for all processes that share it."""

import zlib
from datetime import datetime, timedelta
from functools import partial

from newsbeat._clock import Clock
from newsbeat.runtime.write_batcher import WriteBatcher
from newsbeat.store import ROBOTS, RobotsCopy, Store

_LARGEST = 16_000  # bytes, deflated; a larger file is fetched by each process
_DAY = timedelta(days=1)
_LAST_SWEEP = "last sweep"  # in place of an origin: the record that tells when old copies were last removed


class RobotsCopies:
    """The fetcher's RobotsStore. It holds no more than the origins of two days."""

    def __init__(self, store: Store, writes: WriteBatcher, clock: Clock) -> None:
        self._store, self._writes, self._clock = store, writes, clock
        self._swept: datetime | None = None

    def load(self, origin: str, user_agent: str) -> tuple[bytes, float] | None:
        copy = self._store.records(ROBOTS).get([origin]).get(origin)
        if copy is None or copy.user_agent != user_agent:
            return None
        try:
            return zlib.decompress(copy.content), (self._clock.now() - copy.fetched).total_seconds()
        except zlib.error:
            return None

    async def save(self, origin: str, user_agent: str, content: bytes) -> None:
        copy = RobotsCopy(
            origin=origin, fetched=self._clock.now(), user_agent=user_agent, content=zlib.compress(content)
        )
        await self._writes.enter(partial(self._put, copy))

    def _put(self, copy: RobotsCopy) -> None:
        copies = self._store.records(ROBOTS)
        if len(copy.content) > _LARGEST:
            copies.forget([copy.origin])
        else:
            copies.put([copy])
        if not _is_recent(self._swept, copy.fetched):
            self._sweep(copy.fetched)

    def _sweep(self, now: datetime) -> None:
        copies = self._store.records(ROBOTS)
        last = copies.get([_LAST_SWEEP]).get(_LAST_SWEEP)
        if last is None or not _is_recent(last.fetched, now):
            copies.forget([each.origin for each in copies.each() if not _is_recent(each.fetched, now)])
            copies.put([last := RobotsCopy(origin=_LAST_SWEEP, fetched=now)])
        self._swept = last.fetched


def _is_recent(moment: datetime | None, now: datetime) -> bool:
    return moment is not None and abs(now - moment) < _DAY
