"""What an article is compared with others by."""

from zlib import crc32

from newsbeat.records import Article
from newsbeat.store import Fingerprint
from newsbeat.text.minhash import INDEXED, SOUGHT, runs_in, smallest
from newsbeat.urls.variants import story_number


class ArticleFeatures:
    def __init__(self, article: Article, like: "ArticleFeatures | None" = None) -> None:
        """`like` saves the work if its text is the same, as that of agency copy often is."""
        self.article = article
        self.runs: set[int] = like.runs if like and like.article.body == article.body else runs_in(article.body or "")
        self._smallest: list[int] | None = None
        self.number = story_number(article.url)

    def sought(self) -> list[int]:
        """The keys under which its likes would be."""
        return self._keys(SOUGHT)

    def fingerprint(self, passages: bytes) -> Fingerprint:
        return Fingerprint(tuple(self._keys(INDEXED)), passages)

    def _keys(self, count: int) -> list[int]:
        numbered = [crc32(f"{self.article.site} {self.number}".encode())] if self.number else []
        self._smallest = self._smallest or smallest(self.runs, SOUGHT)
        return self._smallest[:count] + numbered
