"""Counts a site's completeness anew, after one of its stories has arrived outside a round."""

from contextlib import suppress

from newsbeat._clock import Clock
from newsbeat._structs import replace
from newsbeat.errors import StoreError
from newsbeat.health import count_stories
from newsbeat.runtime.leases import Leaseholder
from newsbeat.sites import Site
from newsbeat.store import Store


async def recount(site: Site, store: Store, clock: Clock) -> None:
    """It waits for a round of the site to end, which would otherwise write the old figures back."""
    leases = Leaseholder(store.leases, clock)
    try:
        await leases.hold_site(site.name)
        record = store.sites.get(site.name)
        if before := record.health.completeness:
            counted = count_stories(store, site, before, clock.now()).completeness
            store.sites.put(replace(record, health=replace(record.health, completeness=counted)))
    finally:
        with suppress(StoreError):  # it expires by itself
            leases.release_all()
