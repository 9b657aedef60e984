"""The default store: one SQLite file in WAL mode, so that readers never wait for a writer."""

from contextlib import AbstractContextManager
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from newsbeat.store._sqlite._articles import SqliteArticles
from newsbeat.store._sqlite._database import Database
from newsbeat.store._sqlite._leases import SqliteLeases
from newsbeat.store._sqlite._links import SqliteLinks
from newsbeat.store._sqlite._messages import SqliteMessages
from newsbeat.store._sqlite._patience import USUAL
from newsbeat.store._sqlite._pruning import SqlitePruning
from newsbeat.store._sqlite._requirements import require_sqlite
from newsbeat.store._sqlite._schema import migrate
from newsbeat.store._sqlite._sites import SqliteSites
from newsbeat.store._sqlite._transfer import SqliteTransfer
from newsbeat.store._sqlite._upkeep import SqliteUpkeep
from newsbeat.store._sqlite._workers import SqliteWorkers

if TYPE_CHECKING:
    from newsbeat.store._reading import Figures, Search


class SqliteStore:
    def __init__(self, path: Path | None, *, create: bool, patience: float = USUAL, read_only: bool = False) -> None:
        """With no path it is empty, and keeps nothing."""
        require_sqlite()
        self.database = self._database = database = Database(
            path, create=create, patience=patience, read_only=read_only
        )
        self.exists = database.exists
        try:
            migrate(database)
        except BaseException:
            database.close()
            raise
        self.links = SqliteLinks(database)
        self.articles = SqliteArticles(database, self.links)
        self.sites = SqliteSites(database)
        self.messages = SqliteMessages(database)
        self.pruning = SqlitePruning(database)
        self.transfer = SqliteTransfer(database, self.articles)
        self.upkeep = SqliteUpkeep(database)
        self.leases = SqliteLeases(database)
        self.workers = SqliteWorkers(database)

    @cached_property
    def figures(self) -> "Figures":
        from newsbeat.store._sqlite._figures import SqliteFigures

        return SqliteFigures(self._database)

    @cached_property
    def search(self) -> "Search":
        """Loaded on first use: a round has no need of it."""
        from newsbeat.store._search._engine import Engine
        from newsbeat.store._sqlite._feed import SqliteFeed
        from newsbeat.store._sqlite._search import SqliteIndex

        feed = SqliteFeed(self._database, self.articles)
        return Engine(self.articles, feed, SqliteIndex(self._database, feed))

    def together(self) -> AbstractContextManager[None]:
        return self._database.transaction()

    def close(self) -> None:
        self._database.close()
