"""Reads shares in child processes.

They have process groups of their own, so Ctrl-C reaches the command alone, and they end with their input, so a killed
command leaves none behind. ProcessPoolExecutor gives neither.
"""

import asyncio
import os
import pickle
import sys
from collections.abc import Callable
from contextlib import closing, suppress
from typing import Any

from newsbeat._processes import OWN_GROUP
from newsbeat.reextract.rereading import Batch, Reread, read_batch
from newsbeat.sites import ScriptRunner, Site
from newsbeat.store import Store

_WORTH_A_POOL = 200  # pages; a child takes as long to start as some 60 take to read
_MOST_BY_DEFAULT = 16  # the one process that writes cannot keep up with more
_SIZE = 8  # bytes, of the length before each message
_PROGRAM = f"from {__name__} import serve; serve()"


class ReaderPool:
    """`opener` is pickled. Without `jobs` there is a child for each core, once the job has proved large enough."""

    def __init__(self, opener: Callable[[], Store], jobs: int | None = None) -> None:
        wanted = jobs or min(_cores(), _MOST_BY_DEFAULT)
        self.width = wanted if wanted > 1 else 0
        self._opener, self._left_to_caller = opener, 0 if jobs else _WORTH_A_POOL
        self._seats = asyncio.Semaphore(self.width)
        self._children: list[asyncio.subprocess.Process] = []
        self._idle: list[asyncio.subprocess.Process] = []
        self._deaths = 0

    async def read(self, site: Site, batch: Batch) -> list[Reread | None] | None:
        self._left_to_caller -= len(batch)
        if not self.width or self._left_to_caller >= 0:
            return None
        async with self._seats:
            try:
                return None if self._deaths > self.width else await self._ask(site, batch)
            except (OSError, EOFError):
                self._deaths += 1
                return None

    async def aclose(self) -> None:
        for child in self._children:
            assert child.stdin
            child.stdin.close()
            if child not in self._idle:
                with suppress(ProcessLookupError):
                    child.kill()
        await asyncio.gather(*(child.communicate() for child in self._children))

    async def _ask(self, site: Site, batch: Batch) -> list[Reread | None]:
        child = self._idle.pop() if self._idle else await self._start()
        assert child.stdin and child.stdout
        child.stdin.write(_framed((site, batch)))
        answer = await child.stdout.readexactly(int.from_bytes(await child.stdout.readexactly(_SIZE)))
        self._idle.append(child)
        results: list[Reread | None] = pickle.loads(answer)
        return results

    async def _start(self) -> asyncio.subprocess.Process:
        child = await asyncio.create_subprocess_exec(
            *(sys.executable, "-Pc", _PROGRAM),
            stdin=asyncio.subprocess.PIPE,
            stdout=asyncio.subprocess.PIPE,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))},
            **OWN_GROUP,
        )
        self._children.append(child)
        assert child.stdin
        child.stdin.write(_framed(self._opener))
        return child


def serve() -> None:
    """The child. It keeps quiet about a failure: the command reads those pages itself, and meets the same one."""
    with suppress(Exception), closing(_received()()) as store, asyncio.Runner() as runner:
        scripts = ScriptRunner()
        try:
            while True:
                site, batch = _received()
                answer = memoryview(_framed(runner.run(read_batch(site, batch, store.articles, scripts))))
                while answer:
                    answer = answer[os.write(sys.stdout.fileno(), answer) :]
        finally:
            runner.run(scripts.close())


def _received() -> Any:
    return pickle.loads(sys.stdin.buffer.read(int.from_bytes(sys.stdin.buffer.read(_SIZE))))


def _framed(message: object) -> bytes:
    data = pickle.dumps(message)
    return len(data).to_bytes(_SIZE) + data


def _cores() -> int:
    if sys.platform == "linux":
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1
