"""Keeps the search index up to date behind `run` and `serve`.

The work is done in a child process, which ends afterwards. In a thread it would keep the interpreter from the rounds
for as long as a large archive takes, and its memory would stay.
"""

import os
import threading
import time
from collections.abc import Callable
from contextlib import closing, suppress
from pathlib import Path
from typing import NamedTuple

from newsbeat._processes import Child, ChildError
from newsbeat._structs import replace
from newsbeat.errors import NewsbeatError
from newsbeat.runtime.home_index import index_of
from newsbeat.search.index.disk.folder import META, IndexFolder
from newsbeat.search.index.live import SearchIndex
from newsbeat.sites import Home
from newsbeat.store import LONG_UPDATE, Position, Replay, open_store

_EVERY = 30.0  # seconds, as are the next
_FOR_CHILD_TO_END = 2.0
_FEW_MAY_WAIT = 600.0
_FEW = 200  # changes, which a search indexes in less time than a process takes to start


class _Updated(NamedTuple):
    """How things stood at an update."""

    time: float
    position: Position
    files_hash: str | None  # of the site files
    sizes: dict[str, int]  # of the index's files


class BackgroundIndexer:
    """Use it in a `with`. `options` are for the stores of those who search meanwhile."""

    def __init__(self, home: Home, tell: Callable[[str], None]) -> None:
        self._home, self._address, self._tell = home.path, home.store_address, tell
        self.options = replace(index_of(home), defer=self._defer)
        self._woken, self._stopped = threading.Event(), False
        self._child: Child | None = None
        self._thread = threading.Thread(target=self._keep_updating, name="indexing", daemon=True)
        self._last: _Updated | None = None
        self._problem: str | None = None

    def __enter__(self) -> "BackgroundIndexer":
        self._thread.start()
        return self

    def __exit__(self, kind: object, error: object, traceback: object) -> None:
        self._stopped = True
        self._woken.set()
        if child := self._child:
            child.kill()
            # SQLite folds its log into the file only if the collector is the last to close it.
            self._thread.join(_FOR_CHILD_TO_END)

    def update(self) -> None:
        """Starts no process while nothing changes, and seldom one for a few new articles."""
        assert self.options.folder is not None
        if not (folder := IndexFolder(self.options.folder)).is_writable():
            return
        with closing(open_store(self._address, create=False)) as store:
            position, masking = store.replay.position(), self.options.masking()
            now = _Updated(time.monotonic(), position, masking.files_hash() if masking else None, folder.sizes())
            if not (position.change or now.sizes) or _can_wait(now, self._last, store.replay):
                return
        try:
            problem, is_current = self._update_in_child()
        except (OSError, MemoryError, ChildError) as error:
            problem, is_current = f"The search index could not be updated: {str(error) or 'memory ran out'}.", False
        if problem and problem != self._problem and not self._stopped:
            self._tell(problem)
        self._problem, self._last = problem, now._replace(sizes=folder.sizes()) if is_current else None

    def _keep_updating(self) -> None:
        while not self._stopped:
            self._woken.clear()
            with suppress(NewsbeatError):  # the rounds and the requests tell of it
                self.update()
            self._woken.wait(_EVERY)

    def _defer(self) -> bool:
        self._last = None
        self._woken.set()
        return self._problem is None

    def _update_in_child(self) -> tuple[str | None, bool]:
        with closing(child := Child()):
            self._child = child
            if self._stopped:
                return None, False
            behind = child.call(_behind, self._home, self._address)
            if is_long := behind >= LONG_UPDATE and not self._problem:
                self._tell(f"Indexing {behind:,} articles in the background.")
            problem, is_current = child.call(_update, self._home, self._address, os.getpid())
            if is_long and not problem:
                self._tell("The search index is ready.")
            return problem, is_current


def _can_wait(now: _Updated, last: _Updated | None, replay: Replay) -> bool:
    """Words that must leave the disk cannot, nor can an index that is gone."""
    if last is None or now.files_hash != last.files_hash or META not in now.sizes:
        return False
    if now.time - last.time >= _FEW_MAY_WAIT:
        return (now.position, now.sizes) == (last.position, last.sizes)
    changes = last.position.change, now.position.change
    return len(range(*changes)) < _FEW and replay.has_passed(last.position) and not any(replay.dropped(*changes))


def _behind(home: Path, address: Path | str) -> int:
    with closing(open_store(address, create=False, index=index_of(Home(home)))) as store:
        return SearchIndex(store).behind()


def _update(home: Path, address: Path | str, parent: int) -> tuple[str | None, bool]:
    """What kept it from writing, if anything, and whether all is done."""

    def end_if_orphaned(done: int, total: int) -> None:
        if os.name == "posix" and os.getppid() != parent:
            raise KeyboardInterrupt

    options = replace(index_of(Home(home)), on_progress=end_if_orphaned)
    with closing(open_store(address, create=False, index=options)) as store:
        index = SearchIndex(store)
        is_current = all([index.catch_up(), index.forget_dropped()])
        return options.failure and options.failure[1], is_current
