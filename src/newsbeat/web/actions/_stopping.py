"""Lets the owner stop a task whose work is a coroutine."""

import asyncio
from collections.abc import Coroutine
from typing import Any, TypeVar

from newsbeat.web._tasks import Task

T = TypeVar("T")

_LOOK_EVERY = 0.1  # seconds, for a request to stop


async def until_stopped(work: Coroutine[Any, Any, T], task: Task) -> T:
    """Cancels it once the task is asked to stop."""
    working = asyncio.create_task(work)
    while not (working.done() or task.stopping.is_set()):
        await asyncio.wait([working], timeout=_LOOK_EVERY)
    working.cancel()
    return await working
