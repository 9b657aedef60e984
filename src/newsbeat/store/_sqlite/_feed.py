import json
from collections.abc import Collection, Iterator

from newsbeat.records import Article
from newsbeat.store._sqlite._articles import SqliteArticles
from newsbeat.store._sqlite._database import Database

_BATCH = 200
_CHANGED = "SELECT change, article FROM changes WHERE change > ? AND change <= ? ORDER BY change LIMIT ?"
_AMONG = "IN (SELECT value FROM json_each(?))"


class SqliteFeed:
    """There is one writer at a time, so changes are committed in the order of their numbers."""

    def __init__(self, database: Database, articles: SqliteArticles) -> None:
        self._database, self._articles = database, articles

    def identity(self) -> str:
        return str(self._database.run("SELECT identity FROM indexing")[0][0])

    def head(self) -> int:
        return int(self._database.run("SELECT total(seq) FROM sqlite_sequence WHERE name = 'changes'")[0][0])

    def changed(self, after: int, until: int, limit: int) -> list[tuple[int, int, Article | None]]:
        """The number of each change, that of its article, and the article unless it is damaged or just dropped."""
        changes = self._database.run(_CHANGED, (after, until, limit))
        found = dict(self._articles.rows.among([number for _, number in changes]))
        return [(change, number, found.get(number)) for change, number in changes]

    def between(self, after: int, until: int) -> Iterator[Article]:
        while rows := self.changed(after, until, _BATCH):
            after = rows[-1][0]
            yield from (article for _, _, article in rows if article)

    def arrived(self, after: int, sites: Collection[str], limit: int) -> list[tuple[int, Article]]:
        return self._articles.arrived(after, sites, limit)

    def latest(self, before: int, sites: Collection[str], limit: int) -> list[tuple[int, Article | None]]:
        condition, values = (f"site {_AMONG}", [json.dumps(list(sites))]) if sites else ("1", [])
        numbers = f"SELECT rowid FROM articles WHERE rowid < ? AND {condition} ORDER BY rowid DESC LIMIT ?"
        return self._articles.rows.rows(f"WHERE rowid IN ({numbers}) ORDER BY rowid DESC", [before, *values, limit])

    def load(self, ids: Collection[str]) -> dict[str, Article]:
        found = self._articles.rows.records(f"WHERE id {_AMONG}", [json.dumps(list(ids))])
        return {article.id or "": article for article in found}
