"""What is remembered of the pages, feeds and sitemaps on which stories turn up."""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum


class Role(StrEnum):
    """Why a listing is read."""

    START = "start"
    FOLLOW = "follow"
    SECTION = "section"
    FEED = "feed"
    SITEMAP = "sitemap"
    RESERVE = "reserve"  # a sitemap that is unlikely to add anything, and is read now and then


@dataclass(frozen=True, slots=True)
class ListingRef:
    """A listing that is to be read."""

    url: str
    role: Role
    public_only: bool = False
    stamp: str | None = None  # what its index says of a sitemap's last change


@dataclass(frozen=True, slots=True, kw_only=True)
class PagingCursor:
    """Where a catch-up through a listing's older pages goes on."""

    url: str
    number: int = 2  # of that page
    horizon: datetime | None = None  # it ends at stories that were found by then
    guessed: bool = False  # no link gave `url`
    failures: int = 0
    due: datetime | None = None  # after a failure; None: at once
    behind: int = 0  # stories that the listing showed before the gap, and that its older pages should lead back to
    sticky: tuple[str, ...] = ()  # the ids of the known stories on the first page, which later ones may show too
    public_only: bool = False


@dataclass(frozen=True, slots=True)
class Gap:
    """A time in which stories may have come and gone on a listing, unseen."""

    url: str
    start: datetime
    end: datetime
    sample: tuple[
        str, ...
    ] = ()  # the ids of a few stories that were on it at the end, to know a listing that covers it


@dataclass(frozen=True, slots=True, kw_only=True)
class Listing:
    """What was learnt from a listing, so that it need not be read again while it is unchanged."""

    etag: str | None = None
    last_modified: str | None = None
    validated_at: str | None = None  # the address that gave these two, if it is not the listing's own
    cleared: datetime | None = None  # up to then, robots.txt need not be read to ask whether it has changed
    leads: tuple[ListingRef, ...] = ()
    stories: int = 0  # story links on it, known or new
    rest_until: datetime | None = None  # it was not there, and is not asked for before this
    read: datetime | None = None  # the round that last took in its links
    checked: datetime | None = None  # the round that last found it showing any, changed or not
    is_feed: bool = False
    is_index: bool = False  # of sitemaps
    outdated: bool = False  # it lists stories that were too old
    scripted: bool = False  # it shows nothing without JavaScript
    trail: PagingCursor | None = None
    gap: Gap | None = None  # that the trail is still to close
    no_guess_until: datetime | None = None  # its guessed second page was not there
    stamp: str | None = None  # its lead's, when it was read
    live: bool = False  # of a sitemap: it may change at any time, whatever its index says
    is_news: bool = False  # of a sitemap: its entries have dates of publication
    undated: bytes | None = None  # of a sitemap: a short hash of each of its undated stories, or of its parts
    ends: tuple[str, ...] | None = None  # in place of that, as 0.1.0 stored it: the ids of the first and last of them
    deferred: int = 0  # rounds in a row that had no time or no requests left for it
    barren: int = 0  # of a section or a reserve: readings since it brought a story of its own
    wait: int = 0  # of the same: rounds until it is due
