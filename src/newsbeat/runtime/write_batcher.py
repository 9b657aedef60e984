"""Commits together what rounds write in one turn of the loop, since a commit costs as much as the write."""

import asyncio
from collections.abc import Callable
from itertools import islice
from typing import Any, TypeVar

from newsbeat.errors import StoreError
from newsbeat.store import Store

T = TypeVar("T")

_MOST_TOGETHER = 64  # other processes wait meanwhile


class WriteBatcher:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._waiting: dict[Callable[[], object], None] = {}
        self._outcomes: dict[Callable[[], object], Any] = {}

    async def enter(self, write: Callable[[], T]) -> T:
        """Gives or raises what `write` does, once that is stored. It sees the writes that were entered before it."""
        self._waiting[write] = None
        try:
            await asyncio.sleep(0)
            while write in self._waiting:
                self._commit(list(islice(self._waiting, _MOST_TOGETHER)))
            outcome: T | Exception = self._outcomes[write]
        finally:
            self._waiting.pop(write, None)
            self._outcomes.pop(write, None)
        if isinstance(outcome, Exception):
            raise outcome
        return outcome

    def _commit(self, writes: list[Callable[[], object]]) -> None:
        try:
            with self._store.together():
                outcomes = {write: _outcome_of(write) for write in writes}
        except StoreError as error:
            outcomes = dict.fromkeys(writes, error)
        self._outcomes |= outcomes
        for write in writes:
            del self._waiting[write]


def _outcome_of(write: Callable[[], object]) -> object:
    try:
        return write()
    except StoreError:
        raise
    except Exception as error:  # a fault of ours must cost only its own round
        return error
