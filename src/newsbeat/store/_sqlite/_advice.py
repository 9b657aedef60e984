"""SQLite's errors in plain words, each with what to do."""

import os
import shutil
import sqlite3
import sys
from contextlib import suppress
from pathlib import Path

from newsbeat.errors import DamagedStoreError, StoreError

SALVAGE = "Restore a backup, or save what can be read: newsbeat salvage"

_NEARLY_FULL = 1 << 20  # bytes
_FULL = "the disk is full. Free some space and try again; what was stored is safe."
_ADVICE = {
    sqlite3.SQLITE_BUSY: "another program keeps it locked. Close that program and try again.",
    sqlite3.SQLITE_READONLY: "it may not be written to. Check the permissions of the file and of its folder.",
    sqlite3.SQLITE_CANTOPEN: "it cannot be opened. Check that it is a file, and that this user may use it.",
    sqlite3.SQLITE_IOERR: "the disk refused to read or write. Check its space, quota and health, and try again.",
}


def code_of(error: BaseException) -> int:
    return int(getattr(error, "sqlite_errorcode", 0) & 0xFF)


def explained(path: Path | None, error: Exception) -> StoreError:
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
