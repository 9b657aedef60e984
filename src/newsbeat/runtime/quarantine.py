"""Keeps a page that has killed the process from killing it again.

Before a page is read, its id is written to a file. An id that a dead process has left there is a suspect: that page is
first read in a child process. An innocent one, which was merely in hand at a kill, loses nothing by that.
"""

import asyncio
import os
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

from newsbeat._processes import ChildError, call_in_child
from newsbeat.errors import MarkupError
from newsbeat.markup import WouldBlockError, nonblocking
from newsbeat.runtime.leases import is_dead, new_holder
from newsbeat.urls.addresses import address_id

T = TypeVar("T")

_LARGE = 3_000_000  # bytes; smaller pages take less time than handing them to a thread is worth
_PROBE_TIME, _PROBE_MEMORY = 60.0, 2 << 30  # seconds, bytes
_SUSPECT = ".suspect"
_KEPT = 30 * 86400  # seconds; a file that is untouched for longer belongs to no living process


class FatalPageError(MarkupError):
    def __init__(self) -> None:
        super().__init__("reading it kills the process, or takes too long")


class Quarantine:
    def __init__(self, folder: Path | None) -> None:
        """Without a folder that can be written to, pages are simply read."""
        self._folder, self._file, self._width = folder, -1, 0
        self._name = new_holder().replace("/", "_").replace(":", "+")
        self._in_hand: list[str] = []
        self._one_probe = asyncio.Lock()  # each may take much memory
        self._one_costly = asyncio.Lock()  # they share one child, and must not fill the loop's threads waiting for it
        self._suspects = _suspects_in(folder) if folder else set()

    async def read(self, url: str, size: int, work: Callable[..., T], *arguments: object) -> T:
        """Does the work on a page; in a thread if it is large or costly, so that other hosts are served meanwhile."""
        await self.try_if_suspect(url, work, *arguments)
        self._in_hand.append(key := address_id(url))
        self._write()
        try:
            if size > _LARGE:
                return await asyncio.to_thread(work, *arguments)
            with suppress(WouldBlockError), nonblocking():
                return work(*arguments)
            async with self._one_costly:
                return await asyncio.to_thread(work, *arguments)
        finally:
            self._in_hand.remove(key)
            self._write()

    async def try_if_suspect(self, url: str, work: Callable[..., object], *arguments: object) -> None:
        """Raises FatalPageError. A page that passes is cleared, so `work` must be all that it is to meet."""
        if self._suspects and (key := address_id(url)) in self._suspects:
            async with self._one_probe:
                await self._probe(key, work, arguments)

    def close(self) -> None:
        if self._folder and self._file >= 0:
            os.close(self._file)
            self._file = -1
            with suppress(OSError):
                (self._folder / self._name).unlink()
                self._folder.rmdir()
        self._folder = None

    def _write(self) -> None:
        if self._folder is None:
            return
        text = " ".join(self._in_hand).ljust(self._width).encode()
        with suppress(OSError):
            if self._file < 0:
                self._folder.mkdir(mode=0o700, exist_ok=True)
                self._file = os.open(self._folder / self._name, os.O_WRONLY | os.O_CREAT)
            os.lseek(self._file, 0, os.SEEK_SET)
            self._width = os.write(self._file, text)

    async def _probe(self, key: str, work: Callable[..., object], arguments: tuple[object, ...]) -> None:
        try:
            await call_in_child(_try_in_child, work, arguments, memory=_PROBE_MEMORY, timeout=_PROBE_TIME)
        except (ChildError, MemoryError, TimeoutError):
            raise FatalPageError from None
        self._suspects.discard(key)
        if self._folder:
            with suppress(OSError):
                (self._folder / (key + _SUSPECT)).unlink()


def _try_in_child(work: Callable[..., object], arguments: tuple[object, ...]) -> None:
    try:
        work(*arguments)
    except MemoryError:
        raise
    except Exception:  # the parent will meet it too, and can tell of it
        return


def _suspects_in(folder: Path) -> set[str]:
    suspects: set[str] = set()
    with suppress(OSError):
        for file in list(folder.iterdir()):
            with suppress(OSError, ValueError):
                old = time.time() - file.stat().st_mtime > _KEPT
                keys = (
                    [file.stem]
                    if file.suffix == _SUSPECT
                    else list(filter(str.isalnum, file.read_text("ascii").split()))
                )
                suspects.update(keys)
                if is_dead(file.name.replace("_", "/").replace("+", ":")):
                    for key in keys:
                        (folder / (key + _SUSPECT)).touch()
                    old = True
                if old:
                    file.unlink()
    return suspects
