"""What a back end adds for a copy. A copy writes through the ordinary interface, so indexes keep themselves up."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Literal, Protocol

from newsbeat.records import Article, Page
from newsbeat.store._health_records import Message
from newsbeat.store._records import Fingerprint

Table = Literal["articles", "links", "sites", "messages"]


@dataclass(frozen=True, slots=True)
class ArticleBundle:
    """All that is kept of one article."""

    revisions: tuple[Article, ...]  # oldest first; the last is current
    pages: tuple[Page | None, ...]  # of each revision; None if it was pruned or is damaged
    fingerprint: Fingerprint  # with its keys in order
    damaged: bool = field(default=False, compare=False)  # a page is there, and cannot be read


@dataclass(frozen=True, slots=True)
class Receipt:
    """What a record was when two stores last agreed on it. It is kept by the one that was the target."""

    turn: int  # the higher, the later
    digest: bytes  # empty while the record is being overwritten


class Transfer(Protocol):
    def identity(self) -> str:
        """The same under any spelling of the store's address, and different for a duplicate of the store."""

    def count(self, table: Table) -> int: ...

    def ids(self, table: Table, size: int) -> Iterator[list[str]]:
        """In lots of `size`. Articles and messages come in the order of their arrival."""

    def dossiers(self, ids: Collection[str]) -> dict[str, ArticleBundle]: ...

    def put_page(self, article: Article, page: Page) -> None:
        """Of an earlier revision."""

    def messages(self, ids: Collection[str]) -> dict[str, Message]: ...

    def receipts(self, keys: Collection[str]) -> dict[str, Receipt]: ...

    def put_receipts(self, receipts: Mapping[str, Receipt]) -> None: ...
