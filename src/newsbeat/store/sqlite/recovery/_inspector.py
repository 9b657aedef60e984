"""The checks of an audit that are particular to SQLite."""

import sqlite3
from collections.abc import Iterator
from pathlib import Path

from newsbeat.errors import DamagedStoreError
from newsbeat.records import Fault
from newsbeat.store._interface import Store
from newsbeat.store.sqlite._access import SALVAGE, is_locked, why_unwritable
from newsbeat.store.sqlite._store import SqliteStore

_LOCK_WAIT = 2.0
_QUICK_UP_TO = 50_000_000  # bytes; a larger file's pages are all read only in a full check
# Each is one statement, and so sees one moment while rounds go on.
_DISAGREEMENTS = {
    "The figures do not agree with the articles.": """
        WITH days AS (SELECT site, substr(first_seen, 1, 10) AS day, count(*) AS stories FROM articles GROUP BY 1, 2)
        SELECT EXISTS (SELECT * FROM days EXCEPT SELECT site, day, stories FROM figures)
            OR EXISTS (SELECT site, sum(stories) FROM days GROUP BY site EXCEPT SELECT * FROM totals)
            OR (SELECT total(stories) FROM days) != (SELECT total(stories) FROM figures)""",
    "Some articles are missing from the sequence of changes, and so from search and cursors.": """
        SELECT EXISTS (SELECT number FROM articles EXCEPT SELECT article FROM changes)""",
}
_MISCOUNTED = "SELECT (SELECT total(articles) FROM totals) != (SELECT count(*) FROM articles)"


class SqliteInspector:
    remedy = SALVAGE

    def __init__(self, path: Path) -> None:
        # First, since a process shares one view of the log's index, and the inspector's is read-only.
        self._locked = not why_unwritable(path) and is_locked(path, _LOCK_WAIT)
        self._path, opened = path, SqliteStore(path, create=False, lock_wait=_LOCK_WAIT, read_only=True)
        self.store: Store = opened
        self._database, self.damage = opened.database, opened.database.damage

    def summary(self) -> str:
        if not self.store.exists:
            return f"{self._path} is not there yet; the first round makes it"
        version = self._database.unmigrated_format or self._database.run("PRAGMA user_version")[0][0]
        return f"SQLite {sqlite3.sqlite_version}, format {version}, {self._path.stat().st_size / 1e6:,.1f} MB"

    def faults(self, *, full: bool) -> Iterator[Fault]:
        if not self.store.exists:
            return
        if reason := why_unwritable(self._path):
            yield Fault(reason)
        elif self._locked:
            yield Fault(f"Another program has kept {self._path} locked for {_LOCK_WAIT:g} s.", "Close that program.")
        if full or self._path.stat().st_size < _QUICK_UP_TO:
            check = "integrity_check" if full else "quick_check"
            if self._database.run(f"PRAGMA {check}(1)") != [("ok",)]:
                raise DamagedStoreError
        queries = _DISAGREEMENTS if full else {"The figures do not agree with the articles.": _MISCOUNTED}
        yield from (Fault(text, self.relinking([])) for text, query in queries.items() if self._holds(query))

    def relinking(self, ids: list[str]) -> str:
        return "To build the store anew from its records: newsbeat salvage"

    def _holds(self, query: str) -> bool:
        return bool(self._database.run(query)[0][0])
