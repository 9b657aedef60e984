"""Which stored stories are due to be fetched again, and when the next one will be."""

from datetime import datetime, timedelta

from newsbeat.sites import Site
from newsbeat.store import LinkRecord, Links, SiteRecord

_SLACK = 0.1  # of the shortest `recheck`; waiting this long gathers a busy site's rechecks into batches
_DAY = timedelta(days=1)


def may_have_rechecks(record: SiteRecord, site: Site, now: datetime) -> bool:
    """As far as its plan tells, which saves a quiet round the queries."""
    return record.recheck_ages != site.recheck or (record.next_recheck is not None and record.next_recheck <= now)


def due_rechecks(links: Links, site: Site, now: datetime) -> list[LinkRecord]:
    """A recheck that is late by `max_age` is not made."""
    return [link for age in site.recheck for link in _reached(links, site, age, now)]


def next_recheck(links: Links, site: Site, now: datetime) -> datetime | None:
    """The site is woken then, if no round comes first."""
    times = [
        max(link.found + timedelta(seconds=age), link.due or now)
        for age in site.recheck
        for link in (
            *_reached(links, site, age, now),
            *links.unchecked(site.name, age, now - timedelta(seconds=age), None, 1),
        )
    ]
    return max(min(times), now + timedelta(seconds=_SLACK * min(site.recheck))) if times else None


def after_failed_recheck(link: LinkRecord, site: Site, now: datetime) -> datetime:
    """The later it is already, the longer it waits, up to a day."""
    age = min((age for age in site.recheck if age > (link.checked or 0)), default=0)
    late = now - link.found - timedelta(seconds=age)
    return now + max(min(late, _DAY), timedelta(seconds=_SLACK * min(site.recheck, default=0)))


def _reached(links: Links, site: Site, age: float, now: datetime) -> list[LinkRecord]:
    edge = now - timedelta(seconds=age)
    return links.unchecked(site.name, age, edge - timedelta(seconds=site.max_age), edge, site.max_requests)
