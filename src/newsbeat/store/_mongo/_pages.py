import zstandard

from newsbeat.records import Article, Entry, Page
from newsbeat.store._damage import unpacked
from newsbeat.store._mongo._article_documents import revision_key
from newsbeat.store._mongo._database import Database, Document
from newsbeat.store._mongo._documents import Documents
from newsbeat.store._mongo._times import date_in, dated


class MongoPages:
    def __init__(self, database: Database) -> None:
        self.documents = Documents(database, "pages")
        self._packer = zstandard.ZstdCompressor(level=1, write_checksum=True)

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
            "html": self._packer.compress(page.html),
        }

    def page_in(self, document: Document) -> Page:
        html = unpacked(document["html"])
        fetched, entry = date_in(document, "fetched"), document["entry"]
        assert fetched is not None
        return Page(document["url"], html, fetched, document["slimmer"], entry and Entry.from_dict(entry))
