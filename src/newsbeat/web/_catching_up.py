"""Keeps what pages hold about every site current between visits, so that no visitor waits for all that has changed."""

import asyncio
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from anyio.to_thread import run_sync

from newsbeat.errors import NewsbeatError

_EVERY = 5.0  # seconds
_REST = 2  # times as long as catching up took. Resting longer would only leave the same work to a visitor


@contextmanager
def catching_up(catch_up: Callable[[], None]) -> Iterator[None]:
    """In the server's loop. It is called in a thread, at once and then again and again."""

    async def keep_up() -> None:
        while True:
            began = time.monotonic()
            with suppress(NewsbeatError):  # the next visitor is told
                await run_sync(catch_up, abandon_on_cancel=True)
            await asyncio.sleep(max(_EVERY, _REST * (time.monotonic() - began)))

    task = asyncio.create_task(keep_up())
    try:
        yield
    finally:
        task.cancel()
