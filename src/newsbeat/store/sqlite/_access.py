"""What stands between a process and the file: an old library, errors, locks, and having no right to write."""

import logging
import os
import shutil
import sqlite3
import sys
import time
from collections.abc import Iterator
from contextlib import closing, suppress
from pathlib import Path

from msgspec import Struct

from newsbeat.errors import DamagedStoreError, StoreError

log = logging.getLogger("newsbeat.store")

_OLDEST = (3, 35)  # for RETURNING
_FEATURES = {"JSON": "SELECT * FROM json_each('[]')", "FTS5": "CREATE VIRTUAL TABLE probe USING fts5 (text)"}
_GET_SQLITE = "Use a Python with a recent, complete SQLite, such as one from python.org, uv or conda-forge."

SALVAGE = "Restore a backup, or save what can be read: newsbeat salvage"
_NEARLY_FULL = 1 << 20  # bytes
_FULL = "the disk is full. Free some space and try again; what was stored is safe."
_ADVICE = {
    sqlite3.SQLITE_BUSY: "another program keeps it locked. Close that program and try again.",
    sqlite3.SQLITE_READONLY: "it may not be written to. Check the permissions of the file and of its folder.",
    sqlite3.SQLITE_CANTOPEN: "it cannot be opened. Check that it is a file, and that this user may use it.",
    sqlite3.SQLITE_IOERR: "the disk refused to read or write. Check its space, quota and health, and try again.",
}

USUAL_LOCK_WAIT = 30.0  # seconds
_TELL_AFTER = 2.0
_FIRST_PAUSE, _LONGEST_PAUSE = 0.001, 0.02
_NO_WAIT_FOR = 3600.0  # seconds for which a wait in vain is not repeated

Stamp = tuple[tuple[int, ...] | None, ...]


def require_sqlite() -> None:
    """Called before a file is opened: to an old library, a sound store looks damaged."""
    version = sqlite3.sqlite_version
    if sqlite3.sqlite_version_info < _OLDEST:
        oldest = ".".join(map(str, _OLDEST))
        raise StoreError(
            f"The store needs SQLite {oldest} or later, and this Python has SQLite {version}. {_GET_SQLITE}"
        )
    with closing(sqlite3.connect(":memory:")) as connection:
        for feature, statement in _FEATURES.items():
            try:
                connection.execute(statement)
            except sqlite3.OperationalError:
                raise StoreError(
                    f"The store needs {feature}, and this Python's SQLite {version} was built without it. {_GET_SQLITE}"
                ) from None


def code_of(error: BaseException) -> int:
    return int(getattr(error, "sqlite_errorcode", 0) & 0xFF)


def explained(path: Path | None, error: Exception) -> StoreError:
    """SQLite's error in plain words, with what to do."""
    code = code_of(error)
    if code == sqlite3.SQLITE_NOTADB:
        return DamagedStoreError(f"{path}: it is damaged or is something else. {SALVAGE}")
    if code == sqlite3.SQLITE_CORRUPT or isinstance(error, UnicodeDecodeError) or "not decode" in str(error):
        return DamagedStoreError(f"{path}: the file is damaged. {SALVAGE}")
    if code == sqlite3.SQLITE_FULL or (code in (sqlite3.SQLITE_IOERR, sqlite3.SQLITE_CANTOPEN) and _is_full(path)):
        return StoreError(f"{path}: {_FULL}")
    return StoreError(f"{path}: {_ADVICE.get(code, f'{error}. To check the store: newsbeat doctor --full')}")


def why_unwritable(path: Path) -> str | None:
    """SQLite writes the file, and its log and the log's index beside it."""
    real = Path(os.path.realpath(path))
    for each in (real.parent, real, Path(f"{real}-wal"), Path(f"{real}-shm")):
        if os.path.lexists(each) and not os.access(each, os.W_OK) and os.path.lexists(each):
            return f"{each} is read-only for this user. Change its permissions or its mount, or run as its owner."
    return None


def _is_full(path: Path | None) -> bool:
    folder = path.parent if path else "."
    with suppress(OSError):
        if sys.platform != "win32" and (disk := os.statvfs(folder)).f_files and not disk.f_favail:  # no inode is left
            return True
        return shutil.disk_usage(folder).free < _NEARLY_FULL
    return False


class LockWait:
    """After one wait in vain there is no other until a write succeeds: each would freeze all that a service does."""

    def __init__(self, path: Path | None, seconds: float) -> None:
        self._path, self._seconds, self._refused = path, seconds, -_NO_WAIT_FOR

    def pauses(self) -> Iterator[bool]:
        """Sleeps before each item."""
        began, pause, told = time.monotonic(), _FIRST_PAUSE, False
        limit = 0 if began - self._refused < _NO_WAIT_FOR else self._seconds
        while (waited := time.monotonic() - began) < limit:
            if waited > _TELL_AFTER and not told:
                told = True
                log.warning("%s is locked by another program. Waiting up to %g s for it.", self._path, limit)
            time.sleep(pause := min(2 * pause, _LONGEST_PAUSE))
            yield True
        self._refused = time.monotonic()

    def reset(self) -> None:
        self._refused = -_NO_WAIT_FOR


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


class View(Struct, frozen=True):
    """Reads a store without writing a byte, not even the index that SQLite keeps beside its log."""

    path: Path
    options: str
    stamp: Stamp | None  # of the files, if no lock keeps a writer from changing them under the reader

    @property
    def is_stale(self) -> bool:
        return self.stamp is not None and self.stamp != _stamp(self.path)

    def connect(self) -> sqlite3.Connection:
        connection = sqlite3.connect(f"{self.path.as_uri()}?{self.options}", isolation_level=None, uri=True, timeout=0)
        if "vfs" in self.options:
            connection.execute("PRAGMA locking_mode = EXCLUSIVE")  # the log's index is then kept in memory
        # A file that is cut short is otherwise refused whole.
        connection.execute("PRAGMA writable_schema = ON")
        return connection


def view_of(path: Path) -> View:
    path = Path(os.path.realpath(path))
    stamp = _, log, index = _stamp(path)
    if log and index:
        return View(path, "mode=ro&readonly_shm=1", None)
    if not log or not log[0]:
        return View(path, "immutable=1", stamp)
    if os.access(path.parent, os.W_OK):
        return View(path, "mode=ro", None)
    return View(path, "mode=ro&vfs=unix-none", stamp)  # a copy that was made without the index


def _stamp(path: Path) -> Stamp:
    return tuple(_facts(f"{path}{end}") for end in ("", "-wal", "-shm"))


def _facts(file: str) -> tuple[int, ...] | None:
    try:
        facts = os.stat(file)  # noqa: PTH116
    except OSError:
        return None
    return facts.st_size, facts.st_mtime_ns, facts.st_ino
