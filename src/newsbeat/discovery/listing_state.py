"""What is kept of a listing from one round to the next, and what follows from it. No I/O."""

from collections.abc import Iterable, Mapping
from datetime import datetime, timedelta

from newsbeat._structs import replace
from newsbeat.discovery.date_window import Window, sitemap_period
from newsbeat.discovery.findings import Findings
from newsbeat.discovery.sitemaps import OVER
from newsbeat.store import Listing, ListingRef, Role, SiteRecord

SITEMAPS = (Role.SITEMAP, Role.RESERVE)
UNREAD = Listing()
REST = timedelta(hours=12)  # for a listing that we chose ourselves and that was not there

_REST_IF_REFUSED = timedelta(hours=1)
_REFUSALS = ("http_401", "http_403", "http_451", "wall", "challenge")
_STAMP_TRUSTED = timedelta(days=1)
_STAMP_LAG = timedelta(minutes=5)  # by which an index may be written before its part
_FORGOTTEN = timedelta(days=30)  # a listing that has shown nothing for so long is taken to be gone
_EVERY_ROUND = (Role.START, Role.FOLLOW, Role.FEED, Role.SITEMAP)


def unseen_since(record: SiteRecord, starts: Iterable[str]) -> datetime | None:
    """The time from which stories may be missing: that of the listing which has gone unread the longest."""
    regular = {*starts, *(to.url for each in record.listings.values() for to in each.leads if to.role in _EVERY_ROUND)}
    checked = {url: each.checked for url, each in record.listings.items() if each.checked}
    if not checked:
        return record.last_success
    floor = max(checked.values()) - _FORGOTTEN
    regular |= {url for url, each in record.listings.items() if each.deferred}
    times = [moment for url, moment in checked.items() if url in regular and moment >= floor]
    cursors = [cursor for url, moment in checked.items() if moment >= floor and (cursor := record.listings[url].trail)]
    times += [cursor.horizon for cursor in cursors if cursor.horizon]
    return min([*times, *(gap.start for gap in record.health.gaps)], default=record.last_success)


def is_as_stamped(ref: ListingRef, known: Listing, now: datetime) -> bool:
    """Whether its index may be believed, that it has not changed."""
    if ref.stamp is None or ref.stamp != known.stamp:
        return False
    return ref.stamp == OVER or (not known.live and now - (known.checked or known.read or now) < _STAMP_TRUSTED)


def as_asked_for(ref: ListingRef, known: Listing, now: datetime) -> Listing:
    """Which parts of an index are fresh depends on the day, so an unchanged one is read once a day all the same."""
    unknown = ref.role in SITEMAPS and known.checked is None and known.undated is None
    unnoted = known.read is not None and not known.links_hash  # so that `why` and completeness know its links
    if unknown or unnoted or known.scripted or (known.is_index and now - (known.read or now) >= _STAMP_TRUSTED):
        known = unvalidated(known)
    return replace(known, deferred=0) if known.deferred else known


def is_live(ref: ListingRef, findings: Findings, known: Listing, brought: int) -> bool:
    """Whether a sitemap changes without its index saying so, or is of a kind that does."""
    if not findings.is_sitemap or ref.stamp == OVER:
        return False
    if findings.is_news and findings.stories and not sitemap_period(ref.url):
        return True
    if ref.stamp is None or (ref.stamp != known.stamp and not findings.newest):
        return False
    if ref.stamp == known.stamp and (known.live or brought):
        return True
    return findings.newest is not None and findings.newest > datetime.fromisoformat(ref.stamp) + _STAMP_LAG


def after_putting_off(ref: ListingRef, known: Listing, window: Window) -> Listing:
    """A sitemap that came up during a long absence keeps the window open until it has been read."""
    if ref.stamp == known.stamp == OVER:
        return replace(known, checked=window.now)
    if known.checked is None and window.unseen_since and ref.role in SITEMAPS:
        return replace(known, checked=window.unseen_since)
    return replace(known, deferred=0) if known.deferred else known


def after_refusal(known: Listing, cause: str, now: datetime) -> Listing:
    """For a failure that is likely to last. One that has worked rests a tenth of the time since it last did."""
    if last := known.checked or known.read:
        rest = min((now - last) / 10, REST)
    else:
        rest = _REST_IF_REFUSED if cause in _REFUSALS else REST
    return replace(unvalidated(known), cleared=None, stamp=None, stories=0, rest_until=now + rest)


def still_working(refs: Iterable[ListingRef], listings: Mapping[str, Listing], now: datetime) -> list[ListingRef]:
    """Of the further listings that a listing no longer gives, those that are worth keeping."""
    last = {ref: each.checked or each.read for ref in refs if (each := listings.get(ref.url))}
    return [ref for ref, moment in last.items() if moment and now - moment < _FORGOTTEN]


def under_new_rules(known: Listing) -> Listing:
    """All but its place in time is forgotten."""
    kept = Listing(checked=known.checked, trail=known.trail, gap=known.gap, undated=known.undated, ends=known.ends)
    return replace(kept, tried=known.tried, shapes=known.shapes)


def unvalidated(known: Listing) -> Listing:
    return replace(known, etag=None, last_modified=None, digest=None)


def without_validators(listings: Mapping[str, Listing]) -> dict[str, Listing]:
    """So that each is read when its turn comes, changed or not."""
    return {url: replace(unvalidated(each), stamp=None) for url, each in listings.items()}
