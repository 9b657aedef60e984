"""The interface that both back ends have."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from datetime import date, datetime
from typing import Protocol

from msgspec import Struct

from newsbeat.records import Article, Page
from newsbeat.store._changes import ChangeLog, Replay
from newsbeat.store._json_records import Kind, T
from newsbeat.store._options import IndexOptions
from newsbeat.store.records._articles import ArticleBundle, DayFigures, Fingerprint, LinkRecord, LinkState
from newsbeat.store.records._health import Message
from newsbeat.store.records._sites import Backlog, SiteRecord
from newsbeat.store.records._workers import Claim, WorkerRecord

MOST_FOR_A_KEY = 8  # a stock phrase may be a key of thousands of articles
MESSAGES_KEPT = 200  # for each site

KeysOf = Callable[[str], Iterable[int]]  # further keys of a Fingerprint, by the article's address


class Links(Protocol):
    def get(self, ids: Collection[str]) -> dict[str, LinkRecord]:
        """Those that are known."""

    def add(self, links: Sequence[LinkRecord]) -> None:
        """A link that is known already stays as it is."""

    def update(self, links: Sequence[LinkRecord]) -> None:
        """A link that is stored stays as it is."""

    def put(self, links: Sequence[LinkRecord]) -> None:
        """Overwrites them, stored or not."""

    def forget(self, ids: Collection[str]) -> None: ...

    def due(self, site: str, now: datetime, limit: int) -> list[LinkRecord]:
        """Waiting links whose time has come: least tried first, then last found, then by position."""

    def unchecked(self, site: str, age: float, after: datetime, until: datetime | None, limit: int) -> list[LinkRecord]:
        """Links whose `checked` is below `age`, found within those bounds, the first found first."""

    def dropped(self, site: str) -> list[LinkRecord]: ...

    def count(self, site: str, state: LinkState) -> dict[str | None, int]:
        """By reason."""


class Articles(Protocol):
    def add(self, article: Article, page: Page | None, fingerprint: Fingerprint, links: Sequence[LinkRecord]) -> bool:
        """Writes the page, then the article, then the links that led to it.

        If the article's id is taken, only the links are written, and the result is False. Only a copy may have no page
        to give.
        """

    def revise(self, article: Article, page: Page | None, fingerprint: Fingerprint) -> None:
        """Writes the page, then puts the stored article aside if this is a later revision, then replaces it."""

    def update(self, articles: Sequence[tuple[Article, Fingerprint]]) -> None:
        """Rewrites what was extracted for these revisions, current or earlier, and their `story`. Old keys stay."""

    def put_earlier(self, article: Article, page: Page | None) -> None:
        """Replaces a revision before the current one: its page, or the lack of one, and then its record."""

    def mark_taken_down(self, article_id: str, since: datetime | None) -> None: ...

    def set_url(self, article_id: str, url: str) -> None:
        """The story was found there, so it is not taken down."""

    def set_reservations(self, article_id: str, reservations: list[str]) -> None: ...

    def earlier(self, article_id: str) -> list[Article]:
        """The revisions before the current one, oldest first."""

    def get(self, article_id: str) -> Article | None: ...

    def ids_beginning(self, prefix: str, limit: int) -> list[str]: ...

    def alike(self, keys: Collection[int]) -> list[tuple[str, str]]:
        """The id and site of articles with any of these keys, most keys first. A key gives only its latest few."""

    def page(self, article_id: str, revision: int) -> Page | None:
        """None if it was pruned or is damaged."""

    def each(self, site: str | None = None) -> Iterator[Article]:
        """In the order of their arrival, in constant memory. The store may be written to meanwhile."""

    def latest(self, site: str, *, with_imported: bool = False) -> Iterator[Article]:
        """The last to arrive first, read as they are needed. Imported stories say nothing of how a site is today."""

    def passages(self, site: str, *, with_imported: bool = False) -> Iterator[tuple[str, bytes]]:
        """The id and the passages of each of those."""

    def count(self, sites: Collection[str] | None = None) -> dict[str, int]:
        """By site, for these or for all. A site without articles is left out."""

    def total(self) -> int: ...

    def sites(self) -> set[str]:
        """Those that have articles. Unlike `count`, it never has to bring the figures up to date."""


class Records(Protocol[T]):
    """Those of one of KINDS."""

    def get(self, keys: Collection[str]) -> dict[str, T]:
        """Those that are there."""

    def put(self, records: Sequence[T]) -> None: ...

    def forget(self, keys: Collection[str]) -> None: ...

    def each(self) -> Iterator[T]:
        """By key, in constant memory. The store may be written to meanwhile."""


class Sites(Protocol):
    """The records of the kind SITES, as a round needs them."""

    def get(self, name: str) -> SiteRecord:
        """A blank record for a site that has had no round."""

    def among(self, names: Collection[str]) -> dict[str, SiteRecord]:
        """Those that are there."""

    def put(self, record: SiteRecord) -> None: ...

    def backlogs(self, names: Collection[str], now: datetime) -> dict[str, Backlog]:
        """Of those sites for which one query tells it. It spares their rounds the queries that would find nothing."""

    def reading_ahead(self, names: Iterable[str]) -> Iterator[str]:
        """The same names, for a loop that only reads. Their records and counts of links may then come in batches."""


class Messages(Protocol):
    """The outbox, and the history of what was told."""

    def add(self, message: Message) -> None:
        """One whose id is taken stays as it is. Then forgets the site's oldest, beyond MESSAGES_KEPT."""

    def update(self, messages: Sequence[Message]) -> None:
        """Rewrites those that are still there."""

    def waiting(self) -> list[Message]:
        """Oldest first; those of one moment in the order in which they were added."""

    def recent(self, site: str | None, limit: int) -> list[Message]:
        """In the reverse of that order."""


class Leases(Protocol):
    """Lets one process at a time work on a host or a site."""

    def claim(self, keys: Collection[str], holder: str, now: datetime, until: datetime) -> dict[str, Claim]:
        """Wins each lease that is free, expired or `holder`'s own."""

    def renew(self, holder: str, until: datetime) -> set[str]:
        """Moves the end of all of `holder`'s leases, and gives their keys."""

    def release(self, holder: str, free_at: Mapping[str, datetime]) -> None: ...


class Workers(Protocol):
    """Who is at work. None of this is part of the archive."""

    def enrol(self, record: WorkerRecord, sites: Mapping[str, str]) -> None:
        """Writes the hash of each of the worker's sites, then its record."""

    def update(self, record: WorkerRecord) -> bool:
        """False if it is not enrolled."""

    def forget(self, worker_id: str) -> None: ...

    def each(self) -> list[WorkerRecord]: ...

    def sites(self, worker_id: str, rules: str) -> dict[str, str] | None:
        """As they were enrolled with these `rules`. None if it has others by now."""

    def time(self) -> datetime:
        """By the clock of the machine that the store is on."""


class Figures(Protocol):
    def days(self, since: date, *sites: str) -> list[DayFigures]:
        """Of these sites, or of all. By site, then by day. A day without stories is left out."""

    def stories(self, since: date, *sites: str) -> list[tuple[str, str, int]]:
        """Only the site, the day in ISO 8601 and the number of stories, which is far quicker. In no order."""


class SiteChanges(Protocol):
    """Tells whose record or articles were written, so that a reader need not look at every site to stay current."""

    def head(self) -> int:
        """Take it before reading. What is written later comes `after` it."""

    def after(self, head: int) -> set[str]:
        """It may name a site that was named before."""


class Pruning(Protocol):
    def count_pages(self, ids: Collection[str]) -> dict[str, int]:
        """For each of these articles that has any."""

    def spare(self) -> int | None:
        """The bytes that are free within the store's file. None if a server sees to its own space."""

    def shrink(self) -> int:
        """Gives them back to the disk, and says how many. Writers wait meanwhile."""

    def drop_pages(self, ids: Collection[str]) -> int:
        """Of every revision of these articles. Gives the number of pages."""

    def drop_articles(self, ids: Collection[str]) -> int:
        """With their revisions and pages. No search finds them. Their links stay `stored`, and are not rechecked."""


class Renaming(Protocol):
    """The first two give one batch of a site's records another site, and say how many. 0: none is left."""

    def articles(self, old: str, new: str, keys_of: KeysOf) -> int:
        """With their earlier revisions. Each counts as changed."""

    def links(self, old: str, new: str) -> int: ...

    def recount(self, site: str) -> None:
        """Sets the figures of a site right once articles have left it."""


class Receipt(Struct, frozen=True):
    """What a record was when two stores last agreed on it. It is kept by the one that was the target."""

    serial: int  # the higher, the later
    hash: bytes  # empty while the record is being overwritten


class Transfer(Protocol):
    """What a copy needs besides. It writes through the ordinary interface, so derived tables keep themselves up."""

    def identity(self) -> str:
        """The same under any spelling of the store's address, and different for a duplicate of the store."""

    def count(self, table: str) -> int:
        """Of "articles", "links", "messages", or the name of one of KINDS."""

    def ids(self, table: str, size: int) -> Iterator[list[str]]:
        """In batches of `size`. Articles and messages come in the order of their arrival."""

    def bundles(self, ids: Collection[str]) -> dict[str, ArticleBundle]: ...

    def put_page(self, article: Article, page: Page) -> None:
        """Of an earlier revision."""

    def messages(self, ids: Collection[str]) -> dict[str, Message]: ...

    def receipts(self, keys: Collection[str]) -> dict[str, Receipt]: ...

    def put_receipts(self, receipts: Mapping[str, Receipt]) -> None: ...


class Store(Protocol):
    index: IndexOptions

    @property
    def exists(self) -> bool:
        """False for a missing store that reads as empty."""

    @property
    def links(self) -> Links: ...

    @property
    def articles(self) -> Articles: ...

    @property
    def sites(self) -> Sites: ...

    @property
    def site_changes(self) -> SiteChanges: ...

    @property
    def leases(self) -> Leases: ...

    @property
    def messages(self) -> Messages: ...

    @property
    def changes(self) -> ChangeLog: ...

    @property
    def replay(self) -> Replay: ...

    @property
    def figures(self) -> Figures: ...

    @property
    def pruning(self) -> Pruning: ...

    @property
    def renaming(self) -> Renaming: ...

    @property
    def transfer(self) -> Transfer: ...

    @property
    def workers(self) -> Workers: ...

    def records(self, kind: Kind[T]) -> Records[T]: ...

    def together(self) -> AbstractContextManager[None]:
        """The writes inside may be committed as one, at the end. If it raises, each is there whole or not at all."""

    def close(self) -> None: ...
