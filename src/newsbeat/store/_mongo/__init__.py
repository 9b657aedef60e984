"""The store for several machines: a MongoDB database. One server is enough, as nothing here needs a transaction."""

from contextlib import AbstractContextManager, nullcontext
from functools import cached_property

from newsbeat.store._mongo._articles import MongoArticles
from newsbeat.store._mongo._database import Database
from newsbeat.store._mongo._feed import MongoFeed
from newsbeat.store._mongo._figures import MongoFigures
from newsbeat.store._mongo._leases import MongoLeases
from newsbeat.store._mongo._links import MongoLinks
from newsbeat.store._mongo._lot import Lot
from newsbeat.store._mongo._messages import MongoMessages
from newsbeat.store._mongo._pruning import MongoPruning
from newsbeat.store._mongo._schema import migrate, version_of
from newsbeat.store._mongo._sites import MongoSites
from newsbeat.store._mongo._transfer import MongoTransfer
from newsbeat.store._mongo._workers import MongoWorkers
from newsbeat.store._reading import Search


class MongoStore:
    def __init__(self, address: str, *, create: bool, as_it_is: bool = False) -> None:
        self.database = self._database = database = Database(address)
        try:
            self.exists = version_of(database) is not None if as_it_is else migrate(database, create=create)
        except BaseException:
            database.close()
            raise
        lot = Lot()
        self.links = MongoLinks(database, lot)
        self.figures = MongoFigures(database, MongoFeed(database))
        self.pruning = MongoPruning(database, self.figures)
        self.articles = MongoArticles(database, self.links, self.figures)
        self.sites = MongoSites(database, lot)
        self.messages = MongoMessages(database)
        self.transfer = MongoTransfer(database)
        self.leases = MongoLeases(database)
        self.workers = MongoWorkers(database)

    @cached_property
    def search(self) -> Search:
        """Loaded on first use: a round has no need of it."""
        from newsbeat.store._mongo._search import MongoIndex
        from newsbeat.store._search._engine import Engine

        feed = MongoFeed(self._database)
        return Engine(self.articles, feed, MongoIndex(self._database, feed))

    def together(self) -> AbstractContextManager[None]:
        return nullcontext()

    def close(self) -> None:
        self._database.close()
