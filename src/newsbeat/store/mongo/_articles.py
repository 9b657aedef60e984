"""Articles with their revisions and pages."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from contextlib import nullcontext
from datetime import datetime
from functools import partial

from newsbeat.records import IMPORTED_REVISION, Article, Entry, Page
from newsbeat.store._interface import MOST_FOR_A_KEY
from newsbeat.store._page_packing import PagePacker, unpacked
from newsbeat.store.mongo._changes import change_mark, content_hash
from newsbeat.store.mongo._collections import MongoLinks
from newsbeat.store.mongo._database import Database, Document
from newsbeat.store.mongo._documents import Documents
from newsbeat.store.mongo._encoding import (
    all_fields,
    date_in,
    dated,
    revision_document,
    revision_key,
    rewritten_fields,
    shown_article,
)
from newsbeat.store.mongo._figures import MongoFigures
from newsbeat.store.records._articles import Fingerprint, LinkRecord

_BATCH = 200  # read at a time, each by a query of its own: a cursor that lies idle is closed by the server
_COLLECTED: Document = {"imported": {"$in": [None, IMPORTED_REVISION]}}


class MongoArticles:
    def __init__(self, database: Database, links: MongoLinks, figures: MongoFigures) -> None:
        self._read = partial(shown_article, database)
        self._figures = figures
        self._database, self._links, self._pages = database, links, MongoPages(database)
        self._articles, self._revisions = Documents(database, "articles"), Documents(database, "revisions")

    def add(self, article: Article, page: Page | None, fingerprint: Fingerprint, links: Sequence[LinkRecord]) -> bool:
        kept = page and self._pages.document(article, page)
        if not kept or self._pages.documents.insert(kept):
            fresh = self._insert(article, fingerprint)
        else:
            fresh = self._add_over(article, kept, fingerprint)
        self._links.update(links)
        return fresh

    def revise(self, article: Article, page: Page | None, fingerprint: Fingerprint) -> None:
        while (old := self.get(article.id or "")) and old.revision <= article.revision:
            self._pages.documents.put([self._pages.document(article, page)] if page else [])
            if old.revision < article.revision:
                self._revisions.put([revision_document(old)])
            with self._figures.leaving_day(old) if article.first_seen != old.first_seen else nullcontext():
                if self._articles.change([_rewriting(old, all_fields(article) | change_mark(article), fingerprint)]):
                    return

    def update(self, articles: Sequence[tuple[Article, Fingerprint]]) -> None:
        changes = [change for article, fingerprint in articles for change in _reextracting(article, fingerprint)]
        if self._articles.change(changes) < len(articles):
            earlier = (revision_document(article) for article, _ in articles)
            self._revisions.change([({"_id": each.pop("_id")}, each, {}) for each in earlier])

    def put_earlier(self, article: Article, page: Page | None) -> None:
        if page:
            self._pages.documents.put([self._pages.document(article, page)])
        else:
            self._pages.documents.delete([revision_key(article.id, article.revision)])
        self._revisions.put([revision_document(article)])

    def mark_taken_down(self, article_id: str, since: datetime | None) -> None:
        values = dated("taken_down", since)
        which = {"_id": article_id, "$nor": [values]}
        self._articles.change([(which, values | change_mark(), {})])

    def set_url(self, article_id: str, url: str) -> None:
        values = {"url": url} | dated("taken_down", None)
        self._articles.change([({"_id": article_id, "$nor": [values]}, values | change_mark(), {})])

    def set_reservations(self, article_id: str, reservations: list[str]) -> None:
        values = {"reservations": reservations}
        self._articles.change([({"_id": article_id, "$nor": [values]}, values | change_mark(), {})])

    def earlier(self, article_id: str) -> list[Article]:
        if not (found := self._revisions.find({"article": article_id}, sort=["revision"])):
            return []
        current = self.get(article_id)  # it is among them if a kill came just after it was put aside
        earlier = self._revisions.read("a revision of article", self._read, found)
        return [each for each in earlier if current and each.revision < current.revision]

    def get(self, article_id: str) -> Article | None:
        return next(iter(self._articles.read("article", self._read, [self._articles.get(article_id)])), None)

    def ids_beginning(self, prefix: str, limit: int) -> list[str]:
        found = self._articles.find({"_id": {"$gte": prefix, "$lt": prefix + "~"}}, ["site"], sort=["_id"], limit=limit)
        return [each["_id"] for each in found][:limit]

    def alike(self, keys: Collection[int]) -> list[tuple[str, str]]:
        shared = Counter(
            (each["number"], each["_id"], each["site"])
            for holders in self._latest_by_key(set(keys))
            for each in holders
        )
        return [each[1:] for each in sorted(shared, key=lambda each: (-shared[each], each))]

    def page(self, article_id: str, revision: int) -> Page | None:
        page = self._pages.get(article_id, revision)
        if page and (masking := self._database.masking) and (article := self.get(article_id)):
            return masking.page(page, article.site or "")
        return page

    def each(self, site: str | None = None) -> Iterator[Article]:
        condition, index = ({}, "by_arrival") if site is None else ({"site": site}, "by_site")
        reached = 0
        while found := self._articles.find(
            condition | {"number": {"$gt": reached}}, sort=["number"], hint=index, limit=_BATCH, batch_size=_BATCH + 1
        ):
            reached = found[-1]["number"]
            yield from self._articles.read("article", self._read, found)

    def latest(self, site: str, *, with_imported: bool = False) -> Iterator[Article]:
        found = self._backwards(site, (), with_imported)
        return (one for each in found for one in self._articles.read("article", self._read, [each]))

    def passages(self, site: str, *, with_imported: bool = False) -> Iterator[tuple[str, bytes]]:
        found = self._backwards(site, ("passages", "number"), with_imported)
        return ((each["_id"], each["passages"]) for each in found)

    def count(self, sites: Collection[str] | None = None) -> dict[str, int]:
        return self._figures.totals(sites)

    def total(self) -> int:
        return self._figures.total()

    def sites(self) -> set[str]:
        with self._database:
            return set(self._database["articles"].distinct("site"))

    def _insert(self, article: Article, fingerprint: Fingerprint) -> bool:
        own = {
            "number": self._database.next_number("articles"),
            "keys": list(fingerprint.keys),
            "passages": fingerprint.passages,
        }
        return self._articles.insert({"_id": article.id} | all_fields(article) | own | change_mark(article))

    def _add_over(self, article: Article, page: Document, fingerprint: Fingerprint) -> bool:
        """A page is there already: a stored article's, one that a kill left behind, or another writer's."""
        pages = self._pages.documents
        if self._articles.get(article.id or ""):
            return False
        other = pages.get(page["_id"])
        pages.put([page])
        if not (fresh := self._insert(article, fingerprint)) and other:
            pages.put([other])
        return fresh

    def _latest_by_key(self, keys: set[int]) -> Iterator[list[Document]]:
        """One query, unless a stock phrase fills its answer. Then the keys that it crowded out are asked again."""
        order = None  # sorting is dear to plan, and most answers are empty
        while keys:
            limit, condition = MOST_FOR_A_KEY * len(keys), {"keys": {"$in": list(keys)}}
            found = self._articles.find(
                condition, ("site", "number", "keys"), sort=order, hint="by_likeness", limit=limit
            )
            if (complete := len(found) < limit) or order:
                found.sort(key=lambda each: -each["number"])
                for key in list(keys) if found else ():
                    holders = [each for each in found if key in each["keys"]][:MOST_FOR_A_KEY]
                    if complete or len(holders) == MOST_FOR_A_KEY:
                        keys.remove(key)
                        yield holders
            if complete:
                return
            order = [("number", -1)]

    def _backwards(self, site: str, fields: Sequence[str], with_imported: bool) -> Iterator[Document]:
        reached, limit = 2**62, 1  # most rounds need to see only the last
        which, index = ({}, "by_site") if with_imported else (_COLLECTED, "collected_by_site")
        while True:
            condition = {"site": site, "number": {"$lt": reached}, **which}
            found = self._articles.find(
                condition, fields, sort=[("number", -1)], hint=index, limit=limit, batch_size=limit + 1
            )
            yield from found
            if len(found) < limit:
                return
            reached, limit = found[-1]["number"], min(limit * 32, _BATCH)


def _rewriting(old: Article, fields: Document, fingerprint: Fingerprint) -> tuple[Document, Document, Document]:
    """The keys of an earlier text stay: a copy of that text is the same story still."""
    keys = {"$addToSet": {"keys": {"$each": list(fingerprint.keys)}}}
    return {"_id": old.id, "revision": old.revision}, fields | {"passages": fingerprint.passages}, keys


def _reextracting(article: Article, fingerprint: Fingerprint) -> list[tuple[Document, Document, Document]]:
    """One of the two applies: the second, which counts as a change, only if a value is new."""
    (which, fields, keys), digest = _rewriting(article, rewritten_fields(article), fingerprint), content_hash(article)
    return [
        (which | {"digest": digest}, fields, keys),
        (which | {"digest": {"$ne": digest}}, fields | change_mark(article), keys),
    ]


class MongoPages:
    def __init__(self, database: Database) -> None:
        self.documents = Documents(database, "pages")
        self._packer = PagePacker()

    def get(self, article_id: str, revision: int) -> Page | None:
        found = self.documents.get(revision_key(article_id, revision))
        return next(iter(self.documents.read("the page", self.page_in, [found])), None)

    def document(self, article: Article, page: Page) -> Document:
        return {
            "_id": revision_key(article.id, article.revision),
            "url": page.url,
            **dated("fetched", page.fetched),
            "slimmer": page.slimmer,
            "entry": page.entry and page.entry.to_dict(),
            "html": self._packer.pack(page),
        }

    def page_in(self, document: Document) -> Page:
        fetched, entry = date_in(document, "fetched"), document["entry"]
        assert fetched is not None
        return unpacked(
            Page(document["url"], document["html"], fetched, document["slimmer"], entry and Entry.from_dict(entry))
        )
