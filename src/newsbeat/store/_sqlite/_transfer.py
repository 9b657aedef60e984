import json
from collections.abc import Collection, Iterator, Mapping

from newsbeat.records import Article, Page
from newsbeat.store._health_records import Message
from newsbeat.store._records import Fingerprint
from newsbeat.store._sqlite._articles import SqliteArticles
from newsbeat.store._sqlite._database import Database
from newsbeat.store._sqlite._messages import SqliteMessages
from newsbeat.store._transfer import ArticleBundle, Receipt, Table

_AMONG = "IN (SELECT value FROM json_each(?))"


class SqliteTransfer:
    def __init__(self, database: Database, articles: SqliteArticles) -> None:
        self._database, self._articles = database, articles

    def identity(self) -> str:
        if not (self._database.path and self._database.exists):
            return f"memory:{id(self)}"
        facts = self._database.path.stat()
        return f"file:{facts.st_dev}:{facts.st_ino}"

    def count(self, table: Table) -> int:
        return int(self._database.run(f"SELECT count(*) FROM {table}")[0][0])

    def ids(self, table: Table, size: int) -> Iterator[list[str]]:
        key, order = ("name", "name") if table == "sites" else ("id", "rowid")  # a site's row moves with each round
        query = f"SELECT {key}, {order} FROM {table} WHERE {order} > ? ORDER BY {order} LIMIT ?"
        reached = "" if table == "sites" else 0
        while rows := self._database.run(query, (reached, size)):
            reached = rows[-1][1]
            yield [row[0] for row in rows]

    def dossiers(self, ids: Collection[str]) -> dict[str, ArticleBundle]:
        query = f"SELECT id, number, passages FROM articles WHERE id {_AMONG}"
        rows = self._database.run(query, [json.dumps(list(ids))])
        return {row[0]: bundle for row in rows if (bundle := self._dossier(*row))}

    def put_page(self, article: Article, page: Page) -> None:
        self._articles.put_page(article, page)

    def messages(self, ids: Collection[str]) -> dict[str, Message]:
        found = SqliteMessages(self._database).rows.records(f"WHERE id {_AMONG}", [json.dumps(list(ids))])
        return {message.id: message for message in found}

    def receipts(self, keys: Collection[str]) -> dict[str, Receipt]:
        rows = self._database.run(f"SELECT * FROM receipts WHERE key {_AMONG}", [json.dumps(list(keys))])
        return {key: Receipt(turn, digest) for key, turn, digest in rows}

    def put_receipts(self, receipts: Mapping[str, Receipt]) -> None:
        if receipts:
            rows = [(key, each.turn, each.digest) for key, each in receipts.items()]
            self._database.run_for_each("REPLACE INTO receipts VALUES (?, ?, ?)", rows)

    def _dossier(self, key: str, number: int, passages: bytes) -> ArticleBundle | None:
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
