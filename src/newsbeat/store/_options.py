"""What a store may be opened with: the masking of keys, and the place of the search index that is derived from it."""

from collections.abc import Callable, Set
from pathlib import Path
from typing import Protocol

from msgspec import Struct

from newsbeat.records import Article, Page

LONG_UPDATE = 2000  # articles that take long enough to index for a word about it, or to be left to the background


class Masking(Protocol):
    """What articles and pages pass through as they are read, in a store that is opened to show them."""

    def article(self, article: Article) -> Article: ...

    def page(self, page: Page, site: str) -> Page: ...

    def files_hash(self) -> str:
        """Cheap. While it stays the same, so do all keys."""

    def keys_hash(self, site: str) -> str: ...


class IndexOptions(Struct):
    folder: Path | None  # without one, every search reads every article
    masking: Callable[[], Masking | None] = lambda: None  # as the site files stand now, however the store is read
    on_progress: Callable[[int, int], None] | None = None  # is given the articles done, and their total
    # Hands a long update to the background, and says whether it is taken up there. A search then waits only briefly.
    defer: Callable[[], bool] | None = None
    # The hashes of the keys of those among some sites that have any, as a server holds them in memory. While they are
    # those of the index, no site's file is looked at.
    keys_in_force: Callable[[Set[str]], dict[str, str]] | None = None
    # When the index last could not be written, on the monotonic clock, and why. It is not tried with every search.
    failure: tuple[float, str] | None = None
