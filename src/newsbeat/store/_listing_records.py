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


@dataclass(frozen=True, slots=True)
class Lead:
    """A listing that is to be read."""

    url: str
    role: Role
    public_only: bool = False


@dataclass(frozen=True, slots=True, kw_only=True)
class Listing:
    """What was learnt from a listing, so that it need not be read again while it is unchanged."""

    etag: str | None = None
    last_modified: str | None = None
    leads: tuple[Lead, ...] = ()
    stories: int = 0  # story links on it, known or new
    rest_until: datetime | None = None  # it was not there, and is not asked for before this
