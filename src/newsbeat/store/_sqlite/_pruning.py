import json
from collections.abc import Collection

from newsbeat.store._records import PRUNED
from newsbeat.store._sqlite._database import Database

_AMONG = "IN (SELECT value FROM json_each(?))"


class SqlitePruning:
    def __init__(self, database: Database) -> None:
        self._database = database

    def count_pages(self, ids: Collection[str]) -> dict[str, int]:
        query = f"SELECT article, count(*) FROM pages WHERE article {_AMONG} GROUP BY article"
        return dict(self._database.run(query, [json.dumps(list(ids))]))

    def spare(self) -> int:
        return self._bytes("freelist_count")

    def shrink(self) -> int:
        before = self._bytes("page_count")
        self._database.run_long("INSERT INTO words (words) VALUES ('optimize')")  # until then a deletion takes room
        self._database.run_long("VACUUM")
        self._database.run("PRAGMA wal_checkpoint(TRUNCATE)")
        return max(before - self._bytes("page_count"), 0)

    def drop_pages(self, ids: Collection[str]) -> int:
        return len(self._database.run(f"DELETE FROM pages WHERE article {_AMONG} RETURNING 1", [json.dumps(list(ids))]))

    def drop_articles(self, ids: Collection[str]) -> int:
        from newsbeat.store._sqlite._indexing import forget_outdated

        database, which = self._database, [json.dumps(list(ids))]
        with database.transaction():
            numbers = [
                row[0] for row in database.run(f"DELETE FROM articles WHERE id {_AMONG} RETURNING number", which)
            ]
            database.run(f"UPDATE links SET checked = NULL WHERE checked IS NOT NULL AND article {_AMONG}", which)
            database.run(f"UPDATE links SET reason = ? WHERE state = 'stored' AND id {_AMONG}", [PRUNED, *which])
            database.run(f"DELETE FROM likeness WHERE article {_AMONG}", [json.dumps(numbers)])
            database.run(f"DELETE FROM revisions WHERE article {_AMONG}", which)
            self.drop_pages(ids)
            forget_outdated(database, numbers)
        return len(numbers)

    def _bytes(self, pages: str) -> int:
        return int(self._database.run(f"SELECT {pages} * page_size FROM pragma_{pages}, pragma_page_size")[0][0])
