from collections import Counter
from collections.abc import Collection

from newsbeat.store._mongo._database import Database
from newsbeat.store._mongo._documents import Documents
from newsbeat.store._mongo._dropping import delete_whole, plan_drop, revision_keys
from newsbeat.store._mongo._figures import MongoFigures

_LOT = 1000


class MongoPruning:
    def __init__(self, database: Database, figures: MongoFigures) -> None:
        self._database, self._figures = database, figures

    def count_pages(self, ids: Collection[str]) -> dict[str, int]:
        articles, pages = (Documents(self._database, name) for name in ("articles", "pages"))
        keys = (revision_keys(articles.find({"_id": {"$in": lot}}, ["revision"])) for lot in _lots(ids))
        found = (page for each in keys for page in pages.find({"_id": {"$in": each}}, ["slimmer"]))
        return dict(Counter(page["_id"].rpartition("/")[0] for page in found))

    def spare(self) -> None:
        return None

    def shrink(self) -> int:
        return 0

    def drop_pages(self, ids: Collection[str]) -> int:
        articles = Documents(self._database, "articles")
        found = (articles.find({"_id": {"$in": lot}}, ["revision"]) for lot in _lots(ids))
        return sum(delete_whole(self._database, "pages", revision_keys(each)) for each in found)

    def drop_articles(self, ids: Collection[str]) -> int:
        dropped = 0
        for lot in _lots(ids):
            dropped += plan_drop(self._database, lot)
            self._figures.catch_up()
        return dropped


def _lots(ids: Collection[str]) -> list[list[str]]:
    listed = list(ids)
    return [listed[start : start + _LOT] for start in range(0, len(listed), _LOT)]
