"""Gives links that failed a new try: while the site shows them, once an outage is over, or when the operator asks."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from newsbeat.collect._retry import has_failed, is_final, may_be_revived, revived
from newsbeat.store import LinkRecord, Links, SiteRecord

_SOONEST = timedelta(hours=6)  # between two rounds that read unchanged listings for the sake of dropped links
_EARLIER = timedelta(days=2)  # a link found this long before an outage may have had its last tries in it
_ROUND = timedelta(minutes=1)  # a round's links are dated a moment before or after its start
_MOST_WOKEN = 100_000


@dataclass(frozen=True, slots=True)
class Revival:
    sought: frozenset[str] = frozenset()  # ids of dropped links that count if a listing has them, however old they are
    next_due: datetime | None = None


def plan_revival(record: SiteRecord, links: Links, now: datetime) -> Revival:
    if record.next_revival is None or record.next_revival > now:
        return Revival(next_due=record.next_revival)
    failed = [link for link in links.dropped(record.name) if has_failed(link)]
    return Revival(frozenset(link.id for link in failed if may_be_revived(link, now)), next_revival(None, failed, now))


def next_revival(planned: datetime | None, dropped: Iterable[LinkRecord], now: datetime) -> datetime | None:
    times = [max(link.due, now + _SOONEST) for link in dropped if link.due and link.due > now]
    return min([*times, planned] if planned else times, default=None)


def without_validators(record: SiteRecord) -> SiteRecord:
    """So that each listing is read at its next turn, changed or not."""
    blank = {url: replace(each, etag=None, last_modified=None, stamp=None) for url, each in record.listings.items()}
    return replace(record, listings=blank)


def retry_failures(links: Links, site: str, since: datetime, now: datetime) -> None:
    """Makes due every link that was found since then and failed, whether or not anything still shows it."""
    links.update(
        [revived(link) for link in set_back_links(links, site, now) if has_failed(link) and link.found >= since]
    )


def retry_after_outage(links: Links, site: str, began: datetime, now: datetime) -> None:
    """In an outage, even a page that seemed to be no story may have stood in for one."""
    tried = [link for link in set_back_links(links, site, now) if not is_final(link)]
    links.update([revived(link) for link in tried if link.found >= began - (_EARLIER if has_failed(link) else _ROUND)])


def set_back_links(links: Links, site: str, now: datetime) -> list[LinkRecord]:
    """Those that gave no story, and that the next round would not try."""
    waiting = links.due(site, now + timedelta(days=365), _MOST_WOKEN)
    return [*(link for link in waiting if link.due), *links.dropped(site)]
