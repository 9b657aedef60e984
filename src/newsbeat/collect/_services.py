"""Makes what all rounds of a process share, and gives it back at the end."""

import asyncio
from collections.abc import AsyncIterator, Collection
from contextlib import asynccontextmanager, suppress
from pathlib import Path

from newsbeat._clock import Clock
from newsbeat.collect._leases import Leaseholder
from newsbeat.collect._ledger import Ledger
from newsbeat.collect._quarantine import Quarantine
from newsbeat.collect._work import OPTIONS, Services
from newsbeat.crawl import Fetcher
from newsbeat.errors import StoreError
from newsbeat.sites import ScriptRunner
from newsbeat.store import Store


@asynccontextmanager
async def open_services(
    store: Store, site_names: Collection[str], clock: Clock, home: Path | None = None
) -> AsyncIterator[Services]:
    quarantine = Quarantine(home and home / ".reading")
    leases, scripts = Leaseholder(store.leases, clock), ScriptRunner()
    renewing = asyncio.create_task(_keep_renewing(leases))
    try:
        async with Fetcher(OPTIONS, gate=leases, clock=clock) as fetcher:
            yield Services(store, fetcher, leases, clock, site_names, scripts, quarantine, Ledger(store))
    finally:
        renewing.cancel()
        quarantine.close()
        with suppress(StoreError):  # they expire by themselves
            leases.release_all()
        await scripts.close()
        await asyncio.wait([renewing])


async def _keep_renewing(leases: Leaseholder) -> None:
    while True:
        with suppress(StoreError):  # the rounds meet the same error, and tell of it
            await leases.keep_renewing()
