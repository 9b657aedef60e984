"""The store for several machines: a MongoDB database. One server is enough, as nothing here needs a transaction."""

from newsbeat.store._mongo._articles import MongoArticles
from newsbeat.store._mongo._database import Database
from newsbeat.store._mongo._leases import MongoLeases
from newsbeat.store._mongo._links import MongoLinks
from newsbeat.store._mongo._messages import MongoMessages
from newsbeat.store._mongo._schema import migrate
from newsbeat.store._mongo._sites import MongoSites


class MongoStore:
    def __init__(self, address: str, *, create: bool) -> None:
        self._database = database = Database(address)
        try:
            self.exists = migrate(database, create=create)
        except BaseException:
            database.close()
            raise
        self.links = MongoLinks(database)
        self.articles = MongoArticles(database, self.links)
        self.sites = MongoSites(database)
        self.messages = MongoMessages(database)
        self.leases = MongoLeases(database)

    def close(self) -> None:
        self._database.close()
