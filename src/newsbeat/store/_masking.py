"""What articles and pages pass through as they are read, in a store that is opened to show them."""

from typing import Protocol

from newsbeat.records import Article, Page


class Masking(Protocol):
    def article(self, article: Article) -> Article: ...

    def page(self, page: Page, site: str) -> Page: ...
