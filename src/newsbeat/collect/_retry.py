"""When a story link that gave no story is tried again."""

from dataclasses import replace
from datetime import datetime, timedelta
from enum import Enum

from newsbeat import extraction
from newsbeat.collect._link_gate import Skip
from newsbeat.crawl import CrawlError, Failure
from newsbeat.store import LinkRecord, LinkState

FATAL = "kills_the_process"
NOT_HTML = "not_html"

_DAY = timedelta(days=1)
_LONGEST_WAIT = _LONGEST_OUTAGE = timedelta(days=30)
_FINAL = frozenset({FATAL, Skip.IGNORED_BY_RULE})
# These say what the page is. Every other reason says that it could not be had.
_VERDICTS = _FINAL | {"listing", "standing_page", "http_410", "binary", "too_large", "markup", NOT_HTML}


class Prospect(Enum):
    """The minutes to wait after each failure. When they run out, the link is dropped."""

    PASSING = (0, 0, 0, 0, 0, 10, 30, 60, 180, 360, 720, 1440, 1440, 1440)
    DOUBTFUL = (60, 360, 1440)  # a story may be linked before it is up, and a block may be lifted
    UNLIKELY = (60,)  # an apology among teasers reads like a listing
    NONE = ()


def prospect_of(error: CrawlError) -> Prospect:
    if error.passing or error.kind is Failure.DISALLOWED:  # looking at robots.txt again costs the site nothing
        return Prospect.PASSING
    return Prospect.NONE if error.label in _VERDICTS else Prospect.DOUBTFUL


def prospect_of_page(verdict: "extraction.NotStory") -> Prospect:
    if verdict is extraction.NotStory.ERROR:
        return Prospect.PASSING
    if verdict is extraction.NotStory.LISTING:
        return Prospect.UNLIKELY
    return Prospect.NONE if verdict in _VERDICTS else Prospect.DOUBTFUL


def has_failed(link: LinkRecord) -> bool:
    """Whether it may be a story that could not be had, as against a page that is no story."""
    return link.state is not LinkState.STORED and link.reason is not None and link.reason not in _VERDICTS


def after_failure(link: LinkRecord, reason: str, prospect: Prospect, now: datetime) -> LinkRecord:
    waits: tuple[int, ...] = prospect.value
    if prospect is Prospect.DOUBTFUL and link.reason != reason:
        link = replace(link, attempts=min(link.attempts, len(waits) - 1))
    if link.attempts >= len(waits):
        return _dropped(replace(link, reason=reason, attempts=link.attempts + 1), now)
    due = now + timedelta(minutes=waits[link.attempts]) if waits[link.attempts] else None
    return replace(link, reason=reason, attempts=link.attempts + 1, due=due)


def _dropped(link: LinkRecord, now: datetime) -> LinkRecord:
    """The longer it has been known, the longer it waits, so a dead link in a site's footer costs next to nothing."""
    failed = has_failed(link)
    wait = min(max((now - link.found) / (7 if failed else 1), _DAY), _LONGEST_WAIT)
    return replace(link, state=LinkState.DROPPED, due=now + wait, entry=link.entry if failed else None)


def excused(link: LinkRecord, now: datetime) -> LinkRecord | None:
    """A link that was dropped while its whole site failed, waiting again. None once that has gone on for too long."""
    return replace(link, state=LinkState.WAITING, due=now + _DAY) if now - link.found < _LONGEST_OUTAGE else None


def is_final(link: LinkRecord) -> bool:
    return link.reason in _FINAL


def may_be_revived(link: LinkRecord, now: datetime) -> bool:
    return link.state is LinkState.DROPPED and not is_final(link) and (link.due is None or link.due <= now)


def revived(link: LinkRecord) -> LinkRecord:
    """It keeps its count of attempts, so new stories go first and one more failure drops it again."""
    return replace(link, state=LinkState.WAITING, due=None)
