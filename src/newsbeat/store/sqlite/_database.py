"""The connection and its transactions."""

import json
import os
import sqlite3
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, TypeVar

from newsbeat.errors import DamagedStoreError, StoreError
from newsbeat.store._integrity import Damage
from newsbeat.store._options import Masking
from newsbeat.store.sqlite._access import USUAL_LOCK_WAIT, LockWait, View, code_of, explained, view_of, why_unwritable
from newsbeat.text.sanitize import SURROGATE

T = TypeVar("T")
_ANY_READ = "SELECT count(*) FROM sqlite_master"
_AS_JSON = json.JSONEncoder(ensure_ascii=False).encode  # `json.dumps` would make one for each value
_LOG_KEPT = 32 << 20  # bytes, once it has been folded into the file


class Database:
    """Without `create`, a store that cannot be written to is opened for reading, and each write then says why."""

    masking: Masking | None = None

    def __init__(
        self, path: Path | None, *, create: bool, lock_wait: float = USUAL_LOCK_WAIT, read_only: bool = False
    ) -> None:
        self.path, self.damage, self._lock_wait = path, Damage(str(path)), LockWait(path, lock_wait)
        self.refusal: StoreError | None = None  # why it cannot be written to
        self.unmigrated_format: int | None = None  # the file's, while a migrated copy is read in its place
        self._view: View | None = None
        self._connection = sqlite3.connect(":memory:", isolation_level=None)
        try:
            if path and create:
                path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
                create_private(path)
            self.exists = path is not None and (create or path.exists())
            if path and self.exists:
                self._open(path, create=create, read_only=read_only)
        except BaseException as error:
            self.close()
            if isinstance(error, OSError):
                advice = "Check the permissions and the free space of its folder."
                raise StoreError(f"{path}: cannot be opened: {error.strerror}. {advice}") from error
            raise

    def close(self) -> None:
        self._connection.close()

    def run(self, statement: str, parameters: Sequence[object] = ()) -> list[Any]:
        try:
            return self._retrying(lambda: self._connection.execute(statement, parameters).fetchall())
        except UnicodeEncodeError:
            return self.run(statement, _bindable(parameters))

    def run_long(self, statement: str, parameters: Sequence[object] = ()) -> list[Any]:
        """Lets Ctrl-C in. Python sees a signal only in code of its own, and SQLite then just says "interrupted"."""
        self._connection.set_progress_handler(lambda: 0, 10_000)
        try:
            return self.run(statement, parameters)
        except StoreError as error:
            if getattr(error.__cause__, "sqlite_errorcode", 0) == sqlite3.SQLITE_INTERRUPT:
                raise KeyboardInterrupt from None
            raise
        finally:
            self._connection.set_progress_handler(None, 0)

    def run_for_each(self, statement: str, rows: Iterable[Sequence[object]]) -> None:
        if not self._connection.in_transaction:
            with self.transaction():
                return self.run_for_each(statement, rows)
        listed = list(rows)
        try:
            self._retrying(lambda: self._connection.executemany(statement, listed))
        except UnicodeEncodeError:  # every write may be repeated
            self.run_for_each(statement, map(_bindable, listed))

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """Takes the write lock at once: upgrading a read lock fails without waiting. Inside another, it joins it."""
        if self._connection.in_transaction:
            yield
            return
        if self.refusal:
            raise self.refusal.with_traceback(None)
        try:
            self.run("BEGIN IMMEDIATE")
            self._lock_wait.reset()
            yield
            self.run("COMMIT")
        finally:
            with suppress(sqlite3.Error):  # what made it necessary is the better message
                self._connection.rollback()

    @contextmanager
    def changing_format(self) -> Iterator[None]:
        """A transaction. A store that cannot be written to is changed in a temporary copy, which is then read."""
        refusal, self.refusal = self.refusal, None
        if refusal:
            ((self.unmigrated_format,),) = self.run("PRAGMA user_version")
            copy = sqlite3.connect("", isolation_level=None)
            self._retrying(lambda: self._connection.backup(copy))
            self._use(copy)
            self._view = None
        ((usual,),) = self.run("PRAGMA secure_delete")
        self.run("PRAGMA secure_delete = FAST")  # or a dropped table is written once more, as zeros, into the log
        try:
            with self.transaction():
                yield
        finally:
            self.run(f"PRAGMA secure_delete = {('OFF', 'ON', 'FAST')[usual]}")
        self.refusal = refusal
        self.run(f"PRAGMA query_only = {refusal is not None}")

    def use_wal(self) -> None:
        if not self.refusal:
            self.run("PRAGMA journal_mode = WAL")
            # A kill loses nothing. A power cut may lose the last writes, whole, and the next round repeats them.
            self.run("PRAGMA synchronous = NORMAL")
            self.run("PRAGMA wal_autocheckpoint = 4000")
            self.run(f"PRAGMA journal_size_limit = {_LOG_KEPT}")

    def _open(self, path: Path, *, create: bool, read_only: bool) -> None:
        try:
            if reason := why_unwritable(path) or (read_only and f"{path} is open for reading alone."):
                raise StoreError(reason)
            self._retrying(lambda: self._use(sqlite3.connect(path, timeout=0, isolation_level=None)))
            self.run(_ANY_READ)
        except StoreError as error:
            if create or not path.is_file() or code_of(error.__cause__ or error) == sqlite3.SQLITE_BUSY:
                raise
            self.refusal = error
            self._retrying(lambda: self._open_view(path))
            if isinstance(error, DamagedStoreError):
                self.damage.note("the file is cut short or damaged. What is left of it is read.")

    def _open_view(self, path: Path) -> None:
        self._view = view_of(path)
        self._use(self._view.connect())
        try:
            self._connection.execute(_ANY_READ).fetchall()
        except sqlite3.OperationalError:
            if view_of(path).options == self._view.options:
                raise
            self._open_view(path)  # the last writer has left just now, and taken the log

    def _use(self, connection: sqlite3.Connection) -> None:
        self._connection.close()
        self._connection = connection

    def _retrying(self, act: Callable[[], T]) -> T:
        """Waits out a lock. What was read while an unlocked view changed is read again, from a new one."""
        pauses = None
        while True:
            try:
                if self._view and self._is_stale():
                    self._open_view(self._view.path)
                result = act()
            except (sqlite3.Error, UnicodeDecodeError) as error:
                pauses = pauses or self._lock_wait.pauses()
                if not (self._is_stale() or (code_of(error) == sqlite3.SQLITE_BUSY and next(pauses, False))):
                    raise self._explained(error) from error
            else:
                if not self._is_stale():
                    return result

    def _is_stale(self) -> bool:
        return self._view is not None and self._view.is_stale

    def _explained(self, error: Exception) -> StoreError:
        if self.refusal and code_of(error) == sqlite3.SQLITE_READONLY:
            return StoreError(str(self.refusal))
        return explained(self.path, error)


def create_private(path: Path) -> None:
    """SQLite would let everyone read a new file. It gives its log the mode of the file that it finds."""
    with suppress(OSError):  # it exists, or opening it will tell what is wrong
        Path(os.path.realpath(path)).touch(mode=0o600, exist_ok=False)


def _bindable(values: Sequence[object]) -> list[object]:
    """Text with a lone surrogate is not UTF-8, and is kept as a blob."""
    return [
        each.encode(errors="surrogatepass") if isinstance(each, str) and SURROGATE.search(each) else each
        for each in values
    ]


def as_column(value: object) -> object:
    """The value of an article's field."""
    if isinstance(value, list | tuple | dict):
        return _AS_JSON(value)
    return as_text(value) if isinstance(value, datetime) else value


def as_written(texts: Sequence[Any]) -> list[Any]:
    return [each.decode(errors="surrogatepass") if type(each) is bytes else each for each in texts]


def as_text(moment: datetime | None) -> str | None:
    """In UTC and of one width, so that the texts sort as the times do."""
    return moment.astimezone(UTC).isoformat(timespec="microseconds") if moment else None


def as_time(text: str | None) -> datetime | None:
    return datetime.fromisoformat(text) if text else None
