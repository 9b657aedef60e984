"""When a story link that gave no story is tried again, and when one that was dropped is revived."""

from collections.abc import Iterable
from datetime import datetime, timedelta
from enum import Enum

from msgspec import Struct

from newsbeat._structs import replace
from newsbeat.collect.page_fetch import FATAL, NOT_HTML
from newsbeat.crawl import Failure
from newsbeat.discovery.link_filter import Skip
from newsbeat.health import SCRIPTED
from newsbeat.sites import Site
from newsbeat.store import LinkRecord, Links, LinkState

WITHDRAWN = "http_410"
PART = "part_"  # before the reason for which a story lacks one of its pages
PART_IGNORED = PART + Skip.IGNORED_BY_RULE

_DAY = timedelta(days=1)
_LONGEST_WAIT = _LONGEST_OUTAGE = timedelta(days=30)
_HANG_ON_RULES = (
    *(Failure.TOO_LARGE, Failure.MARKUP, Skip.IGNORED_BY_RULE, SCRIPTED),
    *(PART + each for each in (Failure.TOO_LARGE, Failure.MARKUP, SCRIPTED)),
    PART + Failure.OUT_OF_SCOPE,  # by a redirect
)
_FINAL = frozenset({FATAL, Skip.IGNORED_BY_RULE, PART_IGNORED})
# These say what the page is. Every other reason says that it could not be had.
_NO_STORIES = {"listing", "standing_page", "shop_page", "unlike_stories"}
_VERDICTS = _FINAL | _NO_STORIES | {WITHDRAWN, "binary", "too_large", "markup", NOT_HTML}
_VERDICTS |= {"pdf_scanned", "pdf_locked", "pdf_garbled", "pdf_too_large"}  # a damaged one may be half uploaded

_SOONEST = timedelta(hours=6)  # between two rounds that read unchanged listings for the sake of dropped links
_EARLIER = timedelta(days=2)  # a link found this long before an outage may have had its last tries in it
_ROUND = timedelta(minutes=1)  # a round's links are dated a moment before or after its start
_MOST_WOKEN = 100_000


class RetryPolicy(Enum):
    """The minutes to wait after each failure. When they run out, the link is dropped."""

    TRANSIENT = (0, 0, 0, 0, 0, 10, 30, 60, 180, 360, 720, 1440, 1440, 1440)
    DOUBTFUL = (60, 360, 1440)  # a story may be linked before it is up, and a block may be lifted
    UNLIKELY = (60,)  # an apology among teasers reads like a listing
    NONE = ()


def policy_for(reason: str, *, transient: bool = False) -> RetryPolicy:
    if transient or reason == Failure.DISALLOWED:  # looking at robots.txt again costs the site nothing
        return RetryPolicy.TRANSIENT
    if reason in ("listing", "unlike_stories"):
        return RetryPolicy.UNLIKELY
    return RetryPolicy.NONE if reason in _VERDICTS else RetryPolicy.DOUBTFUL


def is_unwanted(reason: str) -> bool:
    """Whether the link is left out on purpose, so that its entry in a feed is no story either."""
    return reason in (Skip.IGNORED_BY_RULE, WITHDRAWN, "standing_page", "shop_page")


def has_failed(link: LinkRecord) -> bool:
    """Whether it may be a story that could not be had, as against a page that is no story."""
    return link.state is not LinkState.STORED and link.reason is not None and link.reason not in _VERDICTS


def after_failure(link: LinkRecord, reason: str, policy: RetryPolicy, now: datetime) -> LinkRecord:
    waits: tuple[int, ...] = policy.value
    if policy is RetryPolicy.DOUBTFUL and link.reason != reason:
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


class Revival(Struct, frozen=True):
    sought: frozenset[str] = frozenset()  # ids of dropped links that count if a listing has them, however old they are
    next_due: datetime | None = None


def plan_revival(links: Links, site: str, planned: datetime | None, now: datetime) -> Revival:
    if planned is None or planned > now:
        return Revival(next_due=planned)
    failed = [link for link in links.dropped(site) if has_failed(link)]
    return Revival(frozenset(link.id for link in failed if may_be_revived(link, now)), next_revival(None, failed, now))


def next_revival(planned: datetime | None, dropped: Iterable[LinkRecord], now: datetime) -> datetime | None:
    times = [max(link.due, now + _SOONEST) for link in dropped if link.due and link.due > now]
    return min([*times, planned] if planned else times, default=None)


def retry_under_new_rules(links: Links, site: Site, now: datetime) -> None:
    """Pages that the site's rules or limits now want get a fresh start."""
    tried = [link for link in failed_links(links, site.name, now) if link.reason != PART_IGNORED]
    wanted = [link for link in tried if link.reason in _HANG_ON_RULES or site.links.is_article(link.url)]
    links.update([replace(revived(link), reason=None, attempts=0) for link in wanted])


def retry_failures(links: Links, site: str, since: datetime, now: datetime) -> None:
    """Makes due every link that was found since then and failed, whether or not anything still shows it."""
    links.update([revived(link) for link in failed_links(links, site, now) if has_failed(link) and link.found >= since])


def retry_with_browser(links: Links, site: str, now: datetime) -> None:
    """Once it is installed. One that is there and will not start must not have them fetched in every round."""
    waiting = (link for link in failed_links(links, site, now) if (link.reason or "").endswith(Failure.NO_BROWSER))
    links.update([revived(link) for link in waiting if link.attempts < len(RetryPolicy.TRANSIENT.value)])


def retry_after_outage(links: Links, site: str, began: datetime, now: datetime) -> None:
    """In an outage, even a page that seemed to be no story may have stood in for one."""
    tried = [link for link in failed_links(links, site, now) if not is_final(link)]
    links.update([revived(link) for link in tried if link.found >= began - (_EARLIER if has_failed(link) else _ROUND)])


def failed_links(links: Links, site: str, now: datetime) -> list[LinkRecord]:
    """Those that gave no story, and that the next round would not try."""
    waiting = links.due(site, now + timedelta(days=365), _MOST_WOKEN)
    return [*(link for link in waiting if link.due), *links.dropped(site)]
