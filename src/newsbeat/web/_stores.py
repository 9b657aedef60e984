"""Lends each request a store that nothing else is using."""

from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from newsbeat.sites import Masks
from newsbeat.store import Store, open_store

_MOST_IDLE = 4


class Stores:
    """An SQLite file is opened for each request: that is cheap, and a connection must stay in its thread.

    Connections to a server are kept, unless they failed or found no store.
    """

    def __init__(self, address: Path | str) -> None:
        self._address = address
        self._idle: deque[Store] = deque()
        self._masks: Masks | None = None
        self._keeps = not isinstance(address, Path)

    @contextmanager
    def lend(self, masks: Masks) -> Iterator[Store]:
        if masks is not self._masks:  # a site file has changed
            self._masks = masks
            self._close_idle()
        store = self._take_idle() or open_store(self._address, create=False, masking=masks)
        try:
            yield store
        except BaseException:
            store.close()
            raise
        if self._keeps and masks is self._masks and store.exists and len(self._idle) < _MOST_IDLE:
            self._idle.append(store)
        else:
            store.close()

    def close(self) -> None:
        self._keeps = False
        self._close_idle()

    def _close_idle(self) -> None:
        while store := self._take_idle():
            store.close()

    def _take_idle(self) -> Store | None:
        try:
            return self._idle.pop()
        except IndexError:
            return None
