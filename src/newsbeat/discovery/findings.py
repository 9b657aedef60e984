"""What a listing is searched for, and what is found on it."""

from collections import Counter
from collections.abc import Collection, Iterable
from datetime import datetime
from enum import Enum
from zlib import crc32

from msgspec import Struct, field

from newsbeat.discovery.date_window import Window
from newsbeat.discovery.link_filter import Skip
from newsbeat.discovery.link_shapes import Unsure
from newsbeat.discovery.pager import Older, wordpress_page
from newsbeat.records import Entry
from newsbeat.sites import LinkRules
from newsbeat.store import Listing, ListingRef
from newsbeat.urls.addresses import address_id, host_of, same_domain


class Found(Struct, frozen=True):
    """A link that looks like a story."""

    url: str
    text: str = ""
    entry: Entry | None = None


class Shell(Enum):
    POSSIBLE = "possible"  # it has a text of its own, and a place that scripts may fill
    SURE = "sure"


class Findings(Struct):
    stories: dict[str, Found] = field(default_factory=dict)  # by id
    leads: list[ListingRef] = field(default_factory=list)
    skipped: Counter[str] = field(default_factory=Counter)
    skips: list[tuple[str, str, datetime | None]] = field(default_factory=list)  # the address, the reason, its date
    unsure: dict[str, Unsure] = field(default_factory=dict)  # by id: skipped links that may yet prove to be stories
    older: Older | None = None
    runs: list[list[str]] = field(default_factory=list)  # the ids, list by list, in order
    too_old: set[str] = field(default_factory=set)  # ids that are in `runs` and not in `stories`
    undated: bytes | None = None  # see Listing
    is_index: bool = False
    new_parts: list[str] = field(default_factory=list)  # that an index did not have at its last reading
    overflow: bool = False  # more undated entries were added than are taken
    is_news: bool = False  # see Listing
    newest: datetime | None = None  # the date of a sitemap's latest story
    strays: list[str] = field(default_factory=list)  # like stories, and left out by [links] articles
    others: list[str] = field(default_factory=list)  # left out by it, and unlike stories
    of_comments: bool = False
    is_page: bool = False
    by_markup_alone: bool = False  # of a page: its scripts had no say
    by_links_alone: bool = False  # nor had the text around its links
    is_feed: bool = False
    scripted: bool = False  # see Listing
    shell: Shell | None = None  # a browser may find more on it

    def skip(self, url: str, reason: str, dated: datetime | None = None) -> None:
        self.skipped[reason] += 1
        self.skips.append((url, reason, dated))

    def unskip(self, urls: Collection[str]) -> None:
        self.skipped -= Counter(reason for url, reason, _ in self.skips if url in urls)
        self.skips = [each for each in self.skips if each[0] not in urls]

    @property
    def links_hash(self) -> int:
        """See Listing."""
        text = "".join([*self.stories, *[url + reason for url, reason, _ in self.skips]])
        return crc32(text.encode(errors="replace"), 1)

    @property
    def ids(self) -> set[str]:
        return self.stories.keys() | self.too_old

    @property
    def is_sitemap(self) -> bool:
        return not (self.is_page or self.is_feed)

    @property
    def is_bare(self) -> bool:
        """It shows nothing at all, as a notice in its place would."""
        return not (self.stories or self.too_old) and (self.is_page or not (self.leads or self.skipped))


class Scope:
    """The hosts of a site: the registrable domains of its start pages, and of where those lead."""

    def __init__(self, urls: Iterable[str]) -> None:
        self._hosts = set(map(host_of, urls))

    @property
    def hosts(self) -> list[str]:
        return sorted(self._hosts)

    def widen(self, url: str) -> None:
        self._hosts.add(host_of(url))

    def __contains__(self, url: str) -> bool:
        host = host_of(url)
        return host in self._hosts or any(same_domain(host, own) for own in self._hosts)


def why_ruled_out(url: str, rules: LinkRules) -> Skip | None:
    if rules.ignores(url):
        return Skip.IGNORED_BY_RULE
    if rules.articles and not rules.is_article(url):
        return Skip.NOT_IN_ARTICLES_RULE
    return None


class Search(Struct, frozen=True):
    """What one listing is read for."""

    ref: ListingRef
    rules: LinkRules
    scope: Scope
    window: Window
    number: int = 1  # of the page
    passed: Collection[str] = ()  # the ids of the pages before it
    known: Listing = field(default_factory=Listing)  # as it was last read
    undated: Collection[bytes] = ()  # of all the site's sitemaps; see Listing
    sought: Collection[str] = ()  # the ids of links that count however old they are
    with_runs: bool = False  # even if there is no older page

    def is_further(self, url: str, here: str) -> bool:
        key = address_id(url)
        behind = key in self.passed or key in (address_id(here), address_id(self.ref.url))
        return not behind and not self.rules.ignores(url)

    def guess(self, here: str, *, feed: bool) -> Older | None:
        url = wordpress_page(here, self.number + 1, feed=feed)
        return Older(url, guessed=True) if self.is_further(url, here) else None
