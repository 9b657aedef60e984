"""The connection, its transactions, and SQLite's errors in plain words."""

import os
import re
import sqlite3
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from newsbeat.errors import StoreError

_PATIENCE = 30.0  # seconds to wait for another writer
_SURROGATE = re.compile("[\ud800-\udfff]")
_ADVICE = {
    sqlite3.SQLITE_BUSY: "Another program has kept it locked. Close that program and try again.",
    sqlite3.SQLITE_FULL: "Free some space and try again; what was stored is safe.",
    sqlite3.SQLITE_READONLY: "Check the permissions of the file and of its folder.",
    sqlite3.SQLITE_CANTOPEN: "Check that its folder exists and may be written to.",
    sqlite3.SQLITE_CORRUPT: "Restore it from a backup, or salvage it with the .recover command of sqlite3.",
    sqlite3.SQLITE_NOTADB: "It is damaged or is something else. Move it away, or name another store.",
}


class Database:
    def __init__(self, path: Path | None, *, create: bool) -> None:
        self.path = path
        try:
            if path and create:
                path.parent.mkdir(parents=True, exist_ok=True)
            self.exists = path is not None and (create or path.exists())
            target = path if path and self.exists else ":memory:"
            self._sealed = bool(path and self.exists and not create and _is_sealed(path))
            if self._sealed:
                target = f"{Path(target).absolute().as_uri()}?immutable=1"
            self._connection = sqlite3.connect(target, timeout=_PATIENCE, isolation_level=None, uri=self._sealed)
        except OSError as error:
            raise StoreError(f"{path}: cannot be opened: {error.strerror}.") from error
        except sqlite3.Error as error:
            raise self._explained(error) from error

    def close(self) -> None:
        self._connection.close()

    def run(self, statement: str, parameters: Sequence[object] = ()) -> list[Any]:
        try:
            return self._connection.execute(statement, parameters).fetchall()
        except UnicodeEncodeError:
            return self.run(statement, _bindable(parameters))
        except sqlite3.Error as error:
            raise self._explained(error) from error

    def run_for_each(self, statement: str, rows: Iterable[Sequence[object]]) -> None:
        with self.transaction():
            try:
                self._connection.executemany(statement, rows := list(rows))
            except UnicodeEncodeError:  # every write may be repeated
                self.run_for_each(statement, map(_bindable, rows))
            except sqlite3.Error as error:
                raise self._explained(error) from error

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """Takes the write lock at once: upgrading a read lock fails without waiting. Inside another, it joins it."""
        if self._connection.in_transaction:
            yield
            return
        try:
            self.run("BEGIN IMMEDIATE")
            yield
            self.run("COMMIT")
        finally:
            self._connection.rollback()

    @contextmanager
    def impatient(self, patience: float) -> Iterator[None]:
        """For writes that can be left for later: they wait only so many seconds for another writer."""
        self.run(f"PRAGMA busy_timeout = {int(patience * 1000)}")
        try:
            yield
        finally:
            self.run(f"PRAGMA busy_timeout = {int(_PATIENCE * 1000)}")

    def use_wal(self) -> None:
        if self._sealed:
            return
        # Changing the mode does not wait for other connections, as all else does.
        for _ in range(int(_PATIENCE / 0.05)):
            try:
                self._connection.execute("PRAGMA journal_mode = WAL").fetchall()
                break
            except sqlite3.Error as error:
                if error.sqlite_errorcode & 0xFF != sqlite3.SQLITE_BUSY:
                    raise self._explained(error) from error
                time.sleep(0.05)
        # A kill loses nothing. A power cut may lose the last writes, whole, and the next round repeats them.
        self.run("PRAGMA synchronous = NORMAL")
        self.run("PRAGMA wal_autocheckpoint = 4000")

    def _explained(self, error: sqlite3.Error) -> StoreError:
        advice = _ADVICE.get(getattr(error, "sqlite_errorcode", 0) & 0xFF, "")
        return StoreError(f"{self.path}: {error}. {advice}".rstrip())


def _bindable(values: Sequence[object]) -> list[object]:
    """Text with a lone surrogate is not UTF-8, and is kept as a blob."""
    return [
        each.encode(errors="surrogatepass") if isinstance(each, str) and _SURROGATE.search(each) else each
        for each in values
    ]


def as_written(texts: Sequence[Any]) -> list[Any]:
    return [each.decode(errors="surrogatepass") if type(each) is bytes else each for each in texts]


def _is_sealed(path: Path) -> bool:
    """Even to read, SQLite makes a log beside the file. Where none is and none can be made, it must be told not to."""
    real = path.resolve()
    return not os.access(real.parent, os.W_OK) and not Path(f"{real}-wal").exists()


def as_text(moment: datetime | None) -> str | None:
    """In UTC and of one width, so that the texts sort as the times do."""
    return moment.astimezone(UTC).isoformat(timespec="microseconds") if moment else None


def as_time(text: str | None) -> datetime | None:
    return datetime.fromisoformat(text) if text else None
