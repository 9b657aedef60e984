"""The MongoDB store, and how it is read for a copy."""

from collections.abc import Collection, Iterator, Mapping
from contextlib import AbstractContextManager, nullcontext, suppress

from newsbeat.records import Article, Page
from newsbeat.store._integrity import UNREADABLE
from newsbeat.store._interface import Receipt
from newsbeat.store._json_records import Kind, T, from_json
from newsbeat.store._options import IndexOptions
from newsbeat.store.mongo._articles import MongoArticles, MongoPages
from newsbeat.store.mongo._changes import MongoChanges
from newsbeat.store.mongo._collections import (
    MongoLeases,
    MongoLinks,
    MongoMessages,
    MongoRecords,
    MongoSites,
    MongoWorkers,
    ReadAhead,
)
from newsbeat.store.mongo._database import Database, Document
from newsbeat.store.mongo._documents import Documents
from newsbeat.store.mongo._encoding import article_in, revision_key
from newsbeat.store.mongo._figures import MongoFigures, MongoPruning
from newsbeat.store.mongo._renaming import MongoRenaming
from newsbeat.store.mongo._replay import MongoReplay
from newsbeat.store.mongo._schema import migrate, version_of
from newsbeat.store.mongo._site_changes import MongoSiteChanges
from newsbeat.store.records._articles import ArticleBundle, Fingerprint
from newsbeat.store.records._health import Message


class MongoStore:
    def __init__(self, address: str, *, create: bool, as_it_is: bool = False) -> None:
        self.database = database = Database(address)
        try:
            self.exists = version_of(database) is not None if as_it_is else migrate(database, create=create)
        except BaseException:
            database.close()
            raise
        ahead = ReadAhead()
        self.links = MongoLinks(database, ahead)
        self.changes = MongoChanges(database)
        self.replay, self.index = MongoReplay(database, self.changes), IndexOptions(None)
        self.figures = MongoFigures(database, self.changes)
        self.pruning = MongoPruning(database, self.figures)
        self.articles = MongoArticles(database, self.links, self.figures)
        self.sites, self.site_changes = MongoSites(database, ahead), MongoSiteChanges(database, self.figures)
        self.messages = MongoMessages(database)
        self.renaming = MongoRenaming(database, self.figures)
        self.transfer = MongoTransfer(database)
        self.leases = MongoLeases(database)
        self.workers = MongoWorkers(database)

    def records(self, kind: Kind[T]) -> MongoRecords[T]:
        return MongoRecords(self.database, kind)

    def together(self) -> AbstractContextManager[None]:
        return nullcontext()

    def close(self) -> None:
        self.database.close()


class MongoTransfer:
    def __init__(self, database: Database) -> None:
        self._database, self._pages = database, MongoPages(database)

    def identity(self) -> str:
        with self._database:
            found = next(self._database.driver.list_collections(filter={"name": "schema"}))
        uuid = found.get("info", {}).get("uuid")
        return bytes(uuid).hex() if isinstance(uuid, bytes) else str(uuid or self._database.name)

    def count(self, table: str) -> int:
        with self._database:
            return self._database[table].count_documents({}, hint="_id_")

    def ids(self, table: str, size: int) -> Iterator[list[str]]:
        order, condition = "number" if table in ("articles", "messages") else "_id", Document()
        while found := Documents(self._database, table).find(condition, [order], sort=[order], limit=size):
            condition = {order: {"$gt": found[-1][order]}}
            yield [each["_id"] for each in found]

    def bundles(self, ids: Collection[str]) -> dict[str, ArticleBundle]:
        found, read = self._among("articles", ids), Documents(self._database, "articles").read
        revisions = {each.id or "": [each] for each in read("article", article_in, found)}
        current = {each["_id"]: each for each in found if each["_id"] in revisions}
        revised = [key for key, each in current.items() if each["revision"] > 1]
        for each in sorted(self._among("revisions", revised, "article"), key=lambda each: each["revision"]):
            if each["revision"] < current[each["article"]]["revision"]:
                revisions[each["article"]][-1:-1] = read("a revision of article", article_in, [each])
        pages = self._pages_of([revision_key(key, each.revision) for key in current for each in revisions[key]])
        return {
            key: ArticleBundle(
                tuple(revisions[key]),
                tuple(pages.get(revision_key(key, each.revision)) for each in revisions[key]),
                Fingerprint(tuple(sorted(set(document["keys"]))), document["passages"]),
                any(pages.get(revision_key(key, each.revision), True) is None for each in revisions[key]),
            )
            for key, document in current.items()
        }

    def put_page(self, article: Article, page: Page) -> None:
        self._pages.documents.put([self._pages.document(article, page)])

    def messages(self, ids: Collection[str]) -> dict[str, Message]:
        found, read = self._among("messages", ids), Documents(self._database, "messages").read
        return {each.id: each for each in read("message", lambda each: from_json(Message, each["record"]), found)}

    def receipts(self, keys: Collection[str]) -> dict[str, Receipt]:
        return {each["_id"]: Receipt(each["turn"], each["digest"]) for each in self._among("receipts", keys)}

    def put_receipts(self, receipts: Mapping[str, Receipt]) -> None:
        documents = [{"_id": key, "turn": each.serial, "digest": each.hash} for key, each in receipts.items()]
        Documents(self._database, "receipts").put(documents)

    def _pages_of(self, keys: list[str]) -> dict[str, Page | None]:
        """None for one that is damaged."""
        pages: dict[str, Page | None] = {}
        for each in self._among("pages", keys):
            pages[each["_id"]] = None
            with suppress(*UNREADABLE):
                pages[each["_id"]] = self._pages.page_in(each)
        return pages

    def _among(self, name: str, keys: Collection[str], field: str = "_id") -> list[Document]:
        return Documents(self._database, name).find({field: {"$in": list(keys)}}) if keys else []
