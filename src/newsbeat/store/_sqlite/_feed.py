import json
from collections.abc import Collection, Iterator

from newsbeat.records import Article
from newsbeat.store._sqlite._articles import ARTICLE_COLUMNS, article_from
from newsbeat.store._sqlite._database import Database

_BATCH = 200
_CHANGED = f"""SELECT {ARTICLE_COLUMNS}, number, change FROM changes CROSS JOIN articles ON number = article
    WHERE change > ? AND change <= ? ORDER BY change LIMIT ?"""
_AMONG = "IN (SELECT value FROM json_each(?))"


class SqliteFeed:
    """There is one writer at a time, so changes are committed in the order of their numbers."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def identity(self) -> str:
        return str(self._database.run("SELECT identity FROM indexing")[0][0])

    def head(self) -> int:
        return int(self._database.run("SELECT total(seq) FROM sqlite_sequence WHERE name = 'changes'")[0][0])

    def changed(self, after: int, until: int, limit: int) -> list[tuple[int, int, Article]]:
        """The number of each change, that of its article, and the article."""
        return [(row[-1], row[-2], article_from(row)) for row in self._database.run(_CHANGED, (after, until, limit))]

    def between(self, after: int, until: int) -> Iterator[Article]:
        while rows := self.changed(after, until, _BATCH):
            after = rows[-1][0]
            yield from (article for _, _, article in rows)

    def arrived(self, after: int, sites: Collection[str], limit: int) -> list[tuple[int, Article]]:
        condition, values = (f"AND site {_AMONG}", [json.dumps(list(sites))]) if sites else ("", [])
        numbers = f"SELECT number FROM articles WHERE number > ? {condition} ORDER BY number LIMIT ?"
        query = f"SELECT {ARTICLE_COLUMNS}, number FROM articles WHERE number IN ({numbers}) ORDER BY number"
        return [(row[-1], article_from(row)) for row in self._database.run(query, [after, *values, limit])]

    def load(self, ids: Collection[str]) -> dict[str, Article]:
        rows = self._database.run(f"SELECT {ARTICLE_COLUMNS} FROM articles WHERE id {_AMONG}", [json.dumps(list(ids))])
        return {row[0]: article_from(row) for row in rows}
