"""When a story link that gave no story is tried again."""

from dataclasses import replace
from datetime import datetime, timedelta
from enum import Enum

from newsbeat import extraction
from newsbeat.crawl import CrawlError, Failure
from newsbeat.store import LinkRecord, LinkState


class Prospect(Enum):
    """The minutes to wait after each failure. When they run out, the link is dropped."""

    PASSING = (0, 0, 0, 0, 0, 10, 30, 60, 180, 360, 720, 1440, 1440, 1440)
    DOUBTFUL = (60, 360, 1440)  # a story may be linked before it is up, and a block may be lifted
    NONE = ()


def prospect_of(error: CrawlError) -> Prospect:
    if error.passing or error.kind is Failure.DISALLOWED:  # looking at robots.txt again costs the site nothing
        return Prospect.PASSING
    doubtful = error.kind is Failure.REDIRECT_LOOP or (error.kind is Failure.STATUS and error.status != 410)
    return Prospect.DOUBTFUL if doubtful else Prospect.NONE


def prospect_of_page(verdict: "extraction.NotStory") -> Prospect:
    if verdict is extraction.NotStory.ERROR:
        return Prospect.PASSING
    return Prospect.DOUBTFUL if verdict in (extraction.NotStory.WALL, extraction.NotStory.NOT_FOUND) else Prospect.NONE


def after_failure(link: LinkRecord, reason: str, prospect: Prospect, now: datetime) -> LinkRecord:
    waits: tuple[int, ...] = prospect.value
    if prospect is Prospect.DOUBTFUL and link.reason != reason:
        link = replace(link, attempts=min(link.attempts, len(waits) - 1))
    if link.attempts >= len(waits):
        return replace(link, state=LinkState.DROPPED, reason=reason, attempts=link.attempts + 1, due=None, entry=None)
    due = now + timedelta(minutes=waits[link.attempts]) if waits[link.attempts] else None
    return replace(link, reason=reason, attempts=link.attempts + 1, due=due)
