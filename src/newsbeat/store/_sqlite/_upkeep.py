"""What is done to the file as a whole."""

from pathlib import Path

import zstandard

from newsbeat.errors import StoreError
from newsbeat.store._sqlite._database import Database, create_private

_PAGES = "SELECT rowid, article, html FROM pages WHERE rowid > ? ORDER BY rowid LIMIT 200"


class SqliteUpkeep:
    def __init__(self, database: Database) -> None:
        self._database = database

    def write_to(self, path: Path) -> None:
        """In one read transaction, for which no writer waits."""
        create_private(path)
        self._database.run_long("VACUUM INTO ?", [str(path)])

    def detach(self) -> None:
        """A copy numbers its changes anew from here on, so a cursor of the original would skip some of them."""
        self._database.run("UPDATE indexing SET identity = lower(hex(randomblob(8)))")
        self._database.run("DELETE FROM leases")

    def check(self) -> tuple[int, int]:
        """The number of pages, and that of articles with a page that fails its checksum."""
        if (verdict := self._database.run_long("PRAGMA integrity_check(1)")[0][0]) != "ok":
            raise StoreError(f"{self._database.path}: the check failed: {verdict}")
        unpacker, reached, pages, damaged = zstandard.ZstdDecompressor(), 0, 0, set[str]()
        while rows := self._database.run(_PAGES, [reached]):
            reached, pages = rows[-1][0], pages + len(rows)
            for _, article, packed in rows:
                try:
                    unpacker.decompress(packed)
                except zstandard.ZstdError:
                    damaged.add(article)
        return pages, len(damaged)
