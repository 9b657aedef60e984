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
    RESERVE = "reserve"  # a sitemap beside a news sitemap, for when that is not enough


@dataclass(frozen=True, slots=True)
class Lead:
    """A listing that is to be read."""

    url: str
    role: Role
    public_only: bool = False
    stamp: str | None = None  # what its index says of a sitemap's last change


@dataclass(frozen=True, slots=True, kw_only=True)
class Trail:
    """Where a catch-up through a listing's older pages goes on."""

    url: str
    number: int = 2  # of that page
    horizon: datetime | None = None  # it ends at stories that were found by then
    guessed: bool = False  # no link gave `url`
    failures: int = 0
    public_only: bool = False


@dataclass(frozen=True, slots=True, kw_only=True)
class Listing:
    """What was learnt from a listing, so that it need not be read again while it is unchanged."""

    etag: str | None = None
    last_modified: str | None = None
    cleared: datetime | None = None  # up to then, robots.txt need not be read to ask whether it has changed
    leads: tuple[Lead, ...] = ()
    stories: int = 0  # story links on it, known or new
    rest_until: datetime | None = None  # it was not there, and is not asked for before this
    read: datetime | None = None  # the round that last took in its links
    outdated: bool = False  # it lists stories that were too old
    scripted: bool = False  # it shows nothing without JavaScript
    trail: Trail | None = None
    no_guess_until: datetime | None = None  # its guessed second page was not there
    stamp: str | None = None  # its lead's, when it was read
    ends: tuple[str, ...] | None = None  # of a sitemap: the ids of its first and last undated stories
    barren: int = 0  # of a section: readings since it brought a story of its own
    wait: int = 0  # of a section: rounds until it is due
