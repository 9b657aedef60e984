"""The sequence of changes to sites. As with articles, a writer leaves a mark and a reader numbers it.

A mark counts as later than any number, so a reader that may not write misses nothing.
"""

from contextlib import suppress

from newsbeat.errors import ReadOnlyStoreError
from newsbeat.store.mongo._changes import UNNUMBERED, number_marks
from newsbeat.store.mongo._database import Database
from newsbeat.store.mongo._documents import Documents
from newsbeat.store.mongo._figures import MongoFigures

_COUNTER = "site_changes"


class MongoSiteChanges:
    def __init__(self, database: Database, figures: MongoFigures) -> None:
        self._database, self._figures = database, figures
        self._marked = [Documents(database, name) for name in ("sites", "site_changes")]

    def head(self) -> int:
        with suppress(ReadOnlyStoreError):
            self._figures.catch_up()
            for marked in self._marked:
                number_marks(self._database, marked, _COUNTER)
        return int((Documents(self._database, "counters").get(_COUNTER) or {}).get("last", 0))

    def after(self, head: int) -> set[str]:
        """In the order in which a change passes through these, so that it cannot slip by meanwhile."""
        names = self._figures.uncounted_sites()
        for condition in (UNNUMBERED, {"change": {"$gt": head}}):
            names.update(each["_id"] for marked in self._marked for each in marked.find(condition, ["change"]))
        return names
