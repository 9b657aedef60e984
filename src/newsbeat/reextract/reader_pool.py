"""Reads batches of stored pages in child processes."""

import asyncio
import os
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import partial

from newsbeat._processes import RESOURCES, Child, ChildError
from newsbeat.reextract.rereading import Batch, Reread, read_batch
from newsbeat.sites import ScriptRunner, Site
from newsbeat.store import Store

_WORTH_A_POOL = 200  # pages; a child takes as long to start as some 60 take to read
_MOST_BY_DEFAULT = 16  # the one process that writes cannot keep up with more


class ReaderPool:
    """`opener` is pickled. Without `jobs` there is a child for each core, once the job has proved large enough."""

    def __init__(self, opener: Callable[[], Store], jobs: int | None = None) -> None:
        wanted = jobs or min(_cores(), _MOST_BY_DEFAULT)
        self.width = wanted if wanted > 1 else 0
        self._opener, self._left_to_caller = opener, 0 if jobs else _WORTH_A_POOL
        self._seats = asyncio.Semaphore(self.width)
        self._threads = ThreadPoolExecutor(wanted)  # each waits for a child
        self._children: list[Child] = []
        self._idle: list[Child] = []
        self._deaths = 0

    async def read(self, site: Site, batch: Batch) -> list[Reread | None] | None:
        self._left_to_caller -= len(batch)
        if not self.width or self._left_to_caller >= 0:
            return None
        async with self._seats:
            try:
                return None if self._deaths > self.width else await self._ask(site, batch)
            except (OSError, ChildError, MemoryError):  # the command reads those pages itself
                self._deaths += 1
                return None

    async def aclose(self) -> None:
        for child in self._children:
            if child not in self._idle:
                child.kill()
        await asyncio.to_thread(self._threads.shutdown)
        await asyncio.gather(*(asyncio.to_thread(child.close) for child in self._children))

    async def _ask(self, site: Site, batch: Batch) -> list[Reread | None]:
        if self._idle:
            child = self._idle.pop()
        else:
            self._children.append(child := Child(quiet=False))
        call = partial(child.call, _read_in_child, self._opener, site, batch)
        results = await asyncio.get_running_loop().run_in_executor(self._threads, call)
        self._idle.append(child)
        return results


class _Reader:
    """What a child keeps open from one batch to the next."""

    current: "_Reader | None" = None

    def __init__(self, opener: Callable[[], Store]) -> None:
        self.store = RESOURCES.enter_context(closing(opener()))
        self.runner = RESOURCES.enter_context(asyncio.Runner())
        self.scripts = ScriptRunner()
        RESOURCES.callback(lambda: self.runner.run(self.scripts.close()))


def _read_in_child(opener: Callable[[], Store], site: Site, batch: Batch) -> list[Reread | None]:
    reader = _Reader.current = _Reader.current or _Reader(opener)
    return reader.runner.run(read_batch(site, batch, reader.store.articles, reader.scripts))


def _cores() -> int:
    if sys.platform == "linux":
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1
