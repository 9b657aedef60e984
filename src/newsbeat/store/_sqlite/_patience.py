"""How long to wait for a store that another program has locked."""

import logging
import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from newsbeat.store._sqlite._advice import code_of

log = logging.getLogger("newsbeat.store")

USUAL = 30.0  # seconds

_TELL_AFTER = 2.0
_FIRST_PAUSE, _LONGEST_PAUSE = 0.001, 0.02
_MEMORY = 3600.0  # seconds for which a wait in vain is not repeated


class LockWait:
    """After one wait in vain there is no other until a write succeeds: each would freeze all that a service does."""

    def __init__(self, path: Path | None, seconds: float) -> None:
        self._path, self._seconds, self._refused = path, seconds, -_MEMORY
        self.brief: float | None = None  # for a write that can be left for later

    def pauses(self) -> Iterator[bool]:
        """Sleeps before each item."""
        began, pause, told = time.monotonic(), _FIRST_PAUSE, False
        limit = 0 if began - self._refused < _MEMORY else self.brief or self._seconds
        while (waited := time.monotonic() - began) < limit:
            if waited > _TELL_AFTER and not told:
                told = True
                log.warning("%s is locked by another program. Waiting up to %g s for it.", self._path, limit)
            time.sleep(pause := min(2 * pause, _LONGEST_PAUSE))
            yield True
        if not self.brief:
            self._refused = time.monotonic()

    def restore(self) -> None:
        self._refused = -_MEMORY


def is_locked(path: Path, seconds: float) -> bool:
    """Takes the write lock for an instant, and writes nothing."""
    real = path.resolve()
    if not Path(f"{real}-shm").exists():  # so nobody has it open
        return False
    # As the last to close it, a writer would fold the log into the file. So a reader stays until after it.
    with closing(sqlite3.connect(f"{real.as_uri()}?mode=ro", uri=True, timeout=seconds)) as reader:
        try:
            reader.execute("PRAGMA schema_version").fetchall()
            with closing(sqlite3.connect(real, timeout=seconds)) as writer:
                writer.execute("BEGIN IMMEDIATE")
        except sqlite3.Error as error:
            return code_of(error) == sqlite3.SQLITE_BUSY
    return False
