"""Reads a store without writing a byte, not even the index that SQLite keeps beside its log."""

import os
import sqlite3
from dataclasses import dataclass
from pathlib import Path

Stamp = tuple[tuple[int, ...] | None, ...]


@dataclass(frozen=True, slots=True)
class View:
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
