"""Keeps on disk what must wait for the rest of the input. SQLite deletes the file however the process ends."""

import pickle
import sqlite3
from collections import Counter
from collections.abc import Iterator
from datetime import datetime
from enum import IntEnum, auto

import zstandard

from newsbeat.importing.captures import Item

_BATCH = 30


class Wait(IntEnum):
    """What an item waits for."""

    PARTS = auto()  # it is a story's first page
    FIRST_PAGE = auto()  # it may be a later one
    ORIGINAL = auto()  # it is a revisit
    COMPARISON = auto()  # with its site's stories


_ORDER = {Wait.FIRST_PAGE: "size, time", Wait.COMPARISON: "site, rowid"}


class Spool:
    def __init__(self) -> None:
        self._file = sqlite3.connect("", isolation_level=None)
        self._file.executescript("""
            PRAGMA journal_mode = OFF;
            CREATE TABLE items (wait, site, id, time, digest, size, item);
            CREATE INDEX by_id ON items (id);
            CREATE INDEX by_wait ON items (wait);
            CREATE TABLE wanted (id PRIMARY KEY) WITHOUT ROWID""")
        self.counts = Counter[Wait]()
        self._wants_any = False

    def close(self) -> None:
        self._file.close()

    def add(self, wait: Wait, item: Item) -> None:
        capture, packed = item.capture, zstandard.compress(pickle.dumps(item), 1)
        row = (wait, item.site, capture.id, capture.time.timestamp(), capture.digest, len(capture.url), packed)
        self._file.execute("INSERT INTO items VALUES (?, ?, ?, ?, ?, ?, ?)", row)
        self.counts[wait] += 1

    def want(self, key: str) -> None:
        """A story's page links to this address as to its next."""
        self._file.execute("INSERT OR IGNORE INTO wanted VALUES (?)", [key])
        self._wants_any = True

    def is_wanted(self, key: str) -> bool:
        return self._wants_any and bool(self._file.execute("SELECT 1 FROM wanted WHERE id = ?", [key]).fetchone())

    def page(self, key: str, time: datetime, digest: str | None = None) -> Item | None:
        """Of the captures of that address that wait to be joined, the nearest in time."""
        query = """SELECT item FROM items INDEXED BY by_id WHERE id = ? AND wait <= ? AND digest = coalesce(?, digest)
            ORDER BY abs(time - ?) LIMIT 1"""
        row = self._file.execute(query, (key, Wait.FIRST_PAGE, digest, time.timestamp())).fetchone()
        return _unpacked(row[0]) if row else None

    def batches(self, wait: Wait) -> Iterator[list[Item]]:
        """Those that are there now. They stay."""
        run, order = self._file.execute, _ORDER.get(wait, "time, rowid")
        queue = f"queue_{wait:d}"
        run(f"CREATE TABLE {queue} AS SELECT rowid AS number FROM items WHERE wait = {wait:d} ORDER BY {order}")
        query = f"""SELECT item FROM {queue} AS queue JOIN items ON items.rowid = number
            WHERE queue.rowid BETWEEN ? AND ? ORDER BY queue.rowid"""
        for start in range(1, self.counts[wait] + 1, _BATCH):
            yield [_unpacked(row[0]) for row in run(query, (start, start + _BATCH - 1)).fetchall()]
        run(f"DROP TABLE {queue}")

    def clear(self, wait: Wait) -> None:
        self._file.execute("DELETE FROM items WHERE wait = ?", [wait])
        self.counts[wait] = 0


def _unpacked(packed: bytes) -> Item:
    item: Item = pickle.loads(zstandard.decompress(packed))
    return item
