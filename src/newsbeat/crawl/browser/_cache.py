"""Keeps scripts and style sheets, so that a site's pages do not each fetch its bundle."""

import asyncio
import re
from collections import OrderedDict
from collections.abc import Awaitable, Callable, Hashable, Mapping
from dataclasses import dataclass, field
from weakref import WeakValueDictionary

from newsbeat._clock import Clock
from newsbeat.crawl._response import Response

_MAX_BYTES, _MAX_ENTRIES, _MAX_USERS = 32 << 20, 1000, 10_000
_UNSTATED_LIFETIME = 600.0  # seconds
_MAX_AGE = re.compile(r"\bmax-age\s*=\s*\"?(\d{1,10})").search
_VALIDATORS = {"ETag": "If-None-Match", "Last-Modified": "If-Modified-Since"}


@dataclass(slots=True)
class _Entry:
    response: Response
    fetched: float
    users: set[int] = field(default_factory=set)  # hashes of the pages' addresses

    def is_fresh(self, page: str, now: float) -> bool:
        """Without a lifetime from its server, it serves each page once: a script may hold the news, too."""
        control, age = self.response.headers.get("Cache-Control", "").lower(), now - self.fetched
        if "no-cache" not in control and (stated := _MAX_AGE(control)) and age < int(stated[1]):
            return True
        return age < _UNSTATED_LIFETIME and hash(page) not in self.users and len(self.users) < _MAX_USERS


class ScriptCache:
    def __init__(self, clock: Clock) -> None:
        self._clock, self._size = clock, 0
        self._entries: OrderedDict[Hashable, _Entry] = OrderedDict()
        self._locks: WeakValueDictionary[Hashable, asyncio.Lock] = WeakValueDictionary()

    def clear(self) -> None:
        self._entries.clear()
        self._size = 0

    async def get(
        self, key: Hashable, page: str, fetch: Callable[[Mapping[str, str]], Awaitable[Response]]
    ) -> Response:
        """`fetch` is given the headers that make its request conditional."""
        async with self._locks.setdefault(key, asyncio.Lock()):
            entry = self._entries.get(key)
            if entry is None or not entry.is_fresh(page, self._clock.monotonic()):
                held = entry.response.headers if entry else dict[str, str]()
                response = await fetch({asked: held[name] for name, asked in _VALIDATORS.items() if name in held})
                if entry is not None and response.status == 304:
                    response = entry.response
                self._remove(key)
                if not _may_keep(response):
                    return response
                entry = self._entries[key] = _Entry(response, self._clock.monotonic())
                self._size += len(response.body)
            entry.users.add(hash(page))
            self._entries.move_to_end(key)
            while self._size > _MAX_BYTES or len(self._entries) > _MAX_ENTRIES:
                self._remove(next(iter(self._entries)))
            return entry.response

    def _remove(self, key: Hashable) -> None:
        if (entry := self._entries.pop(key, None)) is not None:
            self._size -= len(entry.response.body)


def _may_keep(response: Response) -> bool:
    varies = response.headers.get("Vary", "").lower()
    if "no-store" in response.headers.get("Cache-Control", "").lower() or "*" in varies or "referer" in varies:
        return False
    return response.status == 200
