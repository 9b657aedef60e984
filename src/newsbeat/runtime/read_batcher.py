"""Asks the store once for all the sites whose rounds ask in one turn of the loop. A query costs more than its rows."""

import asyncio
from collections.abc import Callable, Collection, Mapping
from typing import Generic, TypeVar

T = TypeVar("T")


class ReadBatcher(Generic[T]):
    def __init__(self, read: Callable[[Collection[str]], Mapping[str, T]]) -> None:
        self._read = read
        self._waiting: set[str] = set()
        self._answers: dict[str, T | None] = {}

    async def get(self, site: str) -> T | None:
        """It is read after this call, and so sees all that was written before."""
        self._waiting.add(site)
        try:
            await asyncio.sleep(0)
            if site not in self._answers:
                sites = {site, *self._waiting}
                self._answers |= dict.fromkeys(sites) | dict(self._read(sites))
                self._waiting.clear()
            return self._answers[site]
        finally:
            self._waiting.discard(site)
            self._answers.pop(site, None)
