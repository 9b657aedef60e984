"""How other threads, those of the web interface, have a running collector do something."""

import asyncio
from collections.abc import Callable, Coroutine
from concurrent.futures import Future
from typing import Any, TypeVar

from newsbeat.errors import ConflictError
from newsbeat.runtime.services import Services

T = TypeVar("T")

_START_TIMEOUT = 10.0  # seconds


class CollectorControl:
    """Made on the collector's loop. Its methods are for any other thread."""

    def __init__(self, take_roster: Callable[[], None]) -> None:
        self._loop, self._take_roster = asyncio.get_running_loop(), take_roster
        self.services: Future[Services] = Future()  # the collector sets them as it starts

    def take_roster(self) -> None:
        """Before anything that is submitted later, and without waiting for the next look at the files."""
        self._loop.call_soon_threadsafe(self._take_roster)

    def submit(self, work: Callable[[Services], Coroutine[Any, Any, T]]) -> Future[T]:
        """Runs it on the collector's loop, so that its requests keep each host's pace. It may be cancelled."""
        try:
            services = self.services.result(_START_TIMEOUT)
        except TimeoutError:
            raise ConflictError("The collector is still starting. Try again in a moment.") from None
        return asyncio.run_coroutine_threadsafe(work(services), self._loop)
