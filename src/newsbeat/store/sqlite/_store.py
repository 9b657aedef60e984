"""The SQLite store, and what is done to it as a whole: reading it for a copy, and writing a backup."""

import json
from collections.abc import Collection, Iterator, Mapping
from contextlib import AbstractContextManager
from pathlib import Path

import zstandard

from newsbeat.errors import StoreError
from newsbeat.records import Article, Page
from newsbeat.store._interface import Receipt
from newsbeat.store._json_records import Kind, T
from newsbeat.store._options import IndexOptions
from newsbeat.store.records._articles import ArticleBundle, Fingerprint
from newsbeat.store.records._health import Message
from newsbeat.store.sqlite._access import USUAL_LOCK_WAIT, require_sqlite
from newsbeat.store.sqlite._articles import SqliteArticles, SqliteChanges, SqlitePruning
from newsbeat.store.sqlite._database import Database, create_private
from newsbeat.store.sqlite._renaming import SqliteRenaming
from newsbeat.store.sqlite._replay import SqliteReplay
from newsbeat.store.sqlite._schema import migrate
from newsbeat.store.sqlite._tables import (
    SqliteFigures,
    SqliteLeases,
    SqliteLinks,
    SqliteMessages,
    SqliteRecords,
    SqliteSiteChanges,
    SqliteSites,
    SqliteWorkers,
    keys_in,
)

_AMONG = "IN (SELECT value FROM json_each(?))"
_PAGES = "SELECT rowid, article, html FROM pages WHERE rowid > ? ORDER BY rowid LIMIT 200"


class SqliteStore:
    def __init__(
        self, path: Path | None, *, create: bool, lock_wait: float = USUAL_LOCK_WAIT, read_only: bool = False
    ) -> None:
        """With no path it is empty, and keeps nothing."""
        require_sqlite()
        self.database = database = Database(path, create=create, lock_wait=lock_wait, read_only=read_only)
        self.exists = database.exists
        try:
            migrate(database)
        except BaseException:
            database.close()
            raise
        self.links = SqliteLinks(database)
        self.articles = SqliteArticles(database, self.links)
        self.changes = SqliteChanges(database, self.articles)
        self.replay, self.index = SqliteReplay(database), IndexOptions(None)
        self.figures = SqliteFigures(database)
        self.sites, self.site_changes = SqliteSites(database), SqliteSiteChanges(database)
        self.messages = SqliteMessages(database)
        self.pruning = SqlitePruning(database)
        self.renaming = SqliteRenaming(database)
        self.transfer = SqliteTransfer(database, self.articles)
        self.backup = SqliteBackup(database)
        self.leases = SqliteLeases(database)
        self.workers = SqliteWorkers(database)

    def records(self, kind: Kind[T]) -> SqliteRecords[T]:
        return SqliteRecords(self.database, kind)

    def together(self) -> AbstractContextManager[None]:
        return self.database.transaction()

    def close(self) -> None:
        self.database.close()


class SqliteTransfer:
    def __init__(self, database: Database, articles: SqliteArticles) -> None:
        self._database, self._articles = database, articles

    def identity(self) -> str:
        if not (self._database.path and self._database.exists):
            return f"memory:{id(self)}"
        facts = self._database.path.stat()
        return f"file:{facts.st_dev}:{facts.st_ino}"

    def count(self, table: str) -> int:
        return int(self._database.run(f"SELECT count(*) FROM {table}")[0][0])

    def ids(self, table: str, size: int) -> Iterator[list[str]]:
        return keys_in(self._database, table, size)

    def bundles(self, ids: Collection[str]) -> dict[str, ArticleBundle]:
        query = f"SELECT id, number, passages FROM articles WHERE id {_AMONG}"
        rows = self._database.run(query, [json.dumps(list(ids))])
        return {row[0]: bundle for row in rows if (bundle := self._bundle(*row))}

    def put_page(self, article: Article, page: Page) -> None:
        self._articles.put_page(article, page)

    def messages(self, ids: Collection[str]) -> dict[str, Message]:
        found = SqliteMessages(self._database).rows.records(f"WHERE id {_AMONG}", [json.dumps(list(ids))])
        return {message.id: message for message in found}

    def receipts(self, keys: Collection[str]) -> dict[str, Receipt]:
        rows = self._database.run(f"SELECT * FROM receipts WHERE key {_AMONG}", [json.dumps(list(keys))])
        return {key: Receipt(serial, digest) for key, serial, digest in rows}

    def put_receipts(self, receipts: Mapping[str, Receipt]) -> None:
        if receipts:
            rows = [(key, each.serial, each.hash) for key, each in receipts.items()]
            self._database.run_for_each("REPLACE INTO receipts VALUES (?, ?, ?)", rows)

    def _bundle(self, key: str, number: int, passages: bytes) -> ArticleBundle | None:
        if (current := self._articles.get(key)) is None:
            return None
        revisions = (*(each for each in self._articles.earlier(key) if each.revision < current.revision), current)
        keys = self._database.run("SELECT key FROM likeness WHERE article = ? ORDER BY key", [number])
        found = [
            self._articles.pages.rows("WHERE article = ? AND revision = ?", (key, each.revision)) for each in revisions
        ]
        pages = [rows[0][1] if rows else None for rows in found]
        damaged = any(page is None for rows in found for _, page in rows)
        return ArticleBundle(revisions, tuple(pages), Fingerprint(tuple(row[0] for row in keys), passages), damaged)


class SqliteBackup:
    def __init__(self, database: Database) -> None:
        self._database = database

    def write_to(self, path: Path) -> None:
        """In one read transaction, for which no writer waits."""
        create_private(path)
        self._database.run_long("VACUUM INTO ?", [str(path)])

    def renew_identity(self) -> None:
        """A copy numbers its changes anew from here on, so a cursor of the original would skip some of them."""
        self._database.run("UPDATE identity SET value = lower(hex(randomblob(8)))")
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
