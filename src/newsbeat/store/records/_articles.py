"""What is kept beside an article: the links that lead to it, its fingerprint, and the figures of its day."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date, datetime
from enum import StrEnum

from msgspec import Struct

from newsbeat.records import Article, Entry, Page

PRUNED = "pruned"  # the `reason` of the stored link that has the id of a dropped article
TAKEN_DOWN = "taken_down"  # and of the one under which a story was found gone
COUNTED_FIELDS = ("title", "authors", "published", "topics", "body")


class LinkState(StrEnum):
    WAITING = "waiting"  # to be fetched once it is due
    STORED = "stored"  # its page and its article are in the store
    DROPPED = "dropped"  # no story, or given up on, for `reason`; once due, a listing that shows it revives it


class LinkRecord(Struct, frozen=True, kw_only=True):
    """An address that looked like a story. It belongs to the site that found it first."""

    id: str
    site: str
    url: str
    found: datetime
    position: int = 0  # among the links found with it
    state: LinkState = LinkState.WAITING
    reason: str | None = None
    attempts: int = 0
    due: datetime | None = None  # None: at once
    article: str | None = None
    public_only: bool = False
    entry: Entry | None = None
    # On the one link under which a stored story is fetched again:
    checked: float | None = None  # the seconds from `found` to its last fetch
    etag: str | None = None


class Fingerprint(Struct, frozen=True):
    """What an article is compared with others by."""

    keys: tuple[int, ...] = ()  # an article that is nearly the same very likely has one of them too
    passages: bytes = b""  # its paragraphs, hashed


@dataclass(frozen=True, slots=True)
class ArticleBundle:
    """All that is kept of one article."""

    revisions: tuple[Article, ...]  # oldest first; the last is current
    pages: tuple[Page | None, ...]  # of each revision; None if it was pruned or is damaged
    fingerprint: Fingerprint  # with its keys in order
    damaged: bool = field(default=False, compare=False)  # a page is there, and cannot be read


class DayFigures(Struct, frozen=True):
    """Of the stories that were first seen on one day, in UTC."""

    site: str
    day: date
    stories: int
    paywalled: int
    filled: Mapping[str, int]  # for each of COUNTED_FIELDS, among the stories that are not paywalled
