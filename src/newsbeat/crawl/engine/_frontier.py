"""The addresses that a crawl has seen and has still to fetch, in SQLite, so that memory stays flat."""

import json
import sqlite3
from contextlib import suppress
from dataclasses import dataclass
from enum import IntEnum
from hashlib import blake2b
from pathlib import Path
from typing import Any

from newsbeat.crawl._context import Context
from newsbeat.errors import NewerStoreError, StoreError
from newsbeat.urls.addresses import host_of, origin_of

FORMAT = 1
_SCHEMA = f"""
BEGIN;
CREATE TABLE seen (key INTEGER PRIMARY KEY, visited INTEGER NOT NULL);
CREATE TABLE queue (
    id INTEGER PRIMARY KEY, host TEXT NOT NULL, parked INTEGER NOT NULL, key INTEGER NOT NULL, again INTEGER NOT NULL,
    url TEXT NOT NULL, source_url TEXT, depth INTEGER NOT NULL, state TEXT, priority NOT NULL,
    head_before_get INTEGER NOT NULL, text TEXT NOT NULL, tag TEXT, public_only INTEGER NOT NULL);
CREATE INDEX queue_in_order ON queue (host, parked, priority DESC);
CREATE TABLE waiting_hosts (host TEXT NOT NULL UNIQUE);
PRAGMA user_version = {FORMAT};
COMMIT;
"""
_NEXT = """
SELECT id, key, again, (SELECT visited FROM seen WHERE seen.key = queue.key),
    url, source_url, depth, state, priority, head_before_get, text, tag, public_only
FROM queue WHERE host = ? AND parked = 0 ORDER BY priority DESC, id LIMIT 1
"""
_CACHE_KB = 32_000
_MOST_UNAVAILABLE = 20_000


class ParkedUntil(IntEnum):
    """How long a parked address stays out of its host's queue."""

    NEXT_RUN = 1
    HOST_IS_BACK = 2


@dataclass(slots=True)
class Queued:
    id: int
    key: int
    again: bool  # `filter` accepted it although it had been seen
    visited: bool
    ctx: Context
    detours: int  # the frontier's count of them when `visited` was read


def key_of(normalized: str) -> int:
    return int.from_bytes(blake2b(normalized.encode("utf-8", "replace"), digest_size=8).digest(), signed=True)


class Frontier:
    """An address stays queued until it is finished, so that a kill loses none. Changes last from the next `save`."""

    def __init__(self, state_dir: Path | None) -> None:
        self._persistent, self._place = state_dir is not None, state_dir or "The frontier's temporary file"
        self._states: dict[int, Any] = {}  # without a folder, a state may be any object
        self._detours = 0  # visits by way of a redirect or a second queueing, which may be to another entry's page
        self._unavailable: set[str] | None = (
            set()
        )  # origins, to save a query for each page; None once there are too many
        try:
            if state_dir is not None:
                state_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
                with suppress(FileExistsError):  # addresses may hold keys
                    (state_dir / "frontier.db").touch(mode=0o600, exist_ok=False)
            # With no name, SQLite makes a file of its own once its cache is full, and deletes it afterwards.
            self._db = sqlite3.connect(state_dir / "frontier.db" if state_dir else "", timeout=1)
        except (OSError, sqlite3.Error) as error:
            raise self.explained(error) from error
        try:
            self.size: int = self._prepare()
        except BaseException:
            self._db.close()
            raise

    def _prepare(self) -> int:
        db = self._db
        try:
            db.execute("PRAGMA locking_mode = EXCLUSIVE")
            (version,) = db.execute("PRAGMA user_version").fetchone()
            if version > FORMAT:
                raise NewerStoreError(f"{self._place}: a newer release of newsbeat wrote this state. Upgrade newsbeat.")
            journal = "WAL" if self._persistent else "OFF"
            db.executescript(
                f"PRAGMA page_size = 2048; PRAGMA journal_mode = {journal}; PRAGMA synchronous = NORMAL;"
                f"PRAGMA wal_autocheckpoint = 8000; PRAGMA cache_size = -{_CACHE_KB}; {'' if version else _SCHEMA}"
            )
            db.execute("UPDATE queue SET parked = 0 WHERE parked != 0")
            db.execute("INSERT OR IGNORE INTO waiting_hosts SELECT DISTINCT host FROM queue")
            db.commit()
            return int(db.execute("SELECT count(*) FROM queue").fetchone()[0])
        except sqlite3.Error as error:
            raise self.explained(error) from error

    def explained(self, error: Exception) -> StoreError:
        if getattr(error, "sqlite_errorcode", 0) == sqlite3.SQLITE_BUSY:
            return StoreError(f"{self._place}: another crawl is using this state folder.")
        return StoreError(f"{self._place}: the crawl's state cannot be kept: {getattr(error, 'strerror', error)}.")

    def save(self) -> None:
        if self._persistent:
            self._db.commit()

    def close(self) -> None:
        self._db.close()

    def has_seen(self, key: int) -> bool:
        return self._db.execute("SELECT 1 FROM seen WHERE key = ?", (key,)).fetchone() is not None

    def see(self, key: int) -> bool:
        """False if it had been seen already."""
        return bool(self._db.execute("INSERT OR IGNORE INTO seen VALUES (?, 0)", (key,)).rowcount)

    def has_visited(self, key: int, queued: Queued) -> bool:
        """`key` is that of the page to which `queued` has led."""
        if key == queued.key and queued.detours == self._detours:
            return queued.visited
        return self._db.execute("SELECT 1 FROM seen WHERE key = ? AND visited", (key,)).fetchone() is not None

    def add(self, ctx: Context, key: int, *, again: bool, is_noted: bool = False) -> bool:
        """False if it was seen meanwhile. Raises TypeError or ValueError if a state that must be JSON is not.

        `is_noted` says that the caller has just called `see` for it, with nothing awaited since.
        """
        state = json.dumps(ctx.state) if self._persistent and ctx.state is not None else None
        if not is_noted and not self.see(key) and not again:
            return False
        facts = (ctx.source_url, ctx.depth, state, ctx.priority, bool(ctx.head_before_get), ctx.text, ctx.tag)
        added = self._db.execute(
            "INSERT INTO queue VALUES (NULL, ?, 0, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            (host_of(ctx.url), key, again, ctx.url, *facts, ctx.public_only),
        )
        if ctx.state is not None and not self._persistent:
            self._states[added.lastrowid or 0] = ctx.state
        self.size += 1
        return True

    def next(self, host: str) -> Queued | None:
        """The highest priority, and within it the oldest."""
        if (row := self._db.execute(_NEXT, (host,)).fetchone()) is None:
            return None
        number, key, again, visited, url, source_url, depth, state, priority, head, text, tag, public_only = row
        state = self._states.get(number) if state is None else json.loads(state)
        ctx = Context(url, source_url, depth, state, priority, bool(head), text, tag, bool(public_only))
        return Queued(number, key, bool(again), bool(visited), ctx, self._detours)

    def finish(self, queued: Queued, visited_key: int | None = None) -> None:
        if visited_key is not None:
            self._db.execute("REPLACE INTO seen VALUES (?, 1)", (visited_key,))
            self._detours += queued.again or visited_key != queued.key
        self._db.execute("DELETE FROM queue WHERE id = ?", (queued.id,))
        self._states.pop(queued.id, None)
        self.size -= 1

    def park(self, queued: Queued, url: str, until: ParkedUntil) -> None:
        self._db.execute("UPDATE queue SET parked = ? WHERE id = ?", (until.value, queued.id))
        if until is ParkedUntil.HOST_IS_BACK and self._unavailable is not None:
            self._unavailable.add(origin_of(url))
            if len(self._unavailable) > _MOST_UNAVAILABLE:
                self._unavailable = None

    def unpark(self, url: str) -> bool:
        """Queues again what waited for the origin of `url` to return. False if nothing did."""
        if self._unavailable is not None:
            if not self._unavailable or origin_of(url) not in self._unavailable:
                return False
            self._unavailable.remove(origin_of(url))
        back = self._db.execute(
            "UPDATE queue SET parked = 0 WHERE host = ? AND parked = ? AND instr(url, ?) = 1",
            (host_of(url), ParkedUntil.HOST_IS_BACK.value, origin_of(url) + "/"),
        )
        return back.rowcount > 0

    def defer_host(self, host: str) -> None:
        self._db.execute("INSERT OR IGNORE INTO waiting_hosts VALUES (?)", (host,))

    def next_host(self) -> str | None:
        """Takes the host that has waited longest for a worker."""
        if (row := self._db.execute("SELECT rowid, host FROM waiting_hosts ORDER BY rowid LIMIT 1").fetchone()) is None:
            return None
        self._db.execute("DELETE FROM waiting_hosts WHERE rowid = ?", row[:1])
        return str(row[1])
