"""Runs one round of many sites side by side."""

import asyncio
from collections.abc import Collection, Sequence
from datetime import datetime
from pathlib import Path

from newsbeat._clock import Clock
from newsbeat._structs import replace
from newsbeat.alerts.sender import deliver, undelivered
from newsbeat.alerts.store_alarm import StoreAlarm
from newsbeat.collect.round import run_round
from newsbeat.errors import first_of
from newsbeat.runtime.leases import open_leases
from newsbeat.runtime.progress import Progress
from newsbeat.runtime.services import Services, open_services
from newsbeat.service.jobs import contained, renamed_to
from newsbeat.service.watching import Watching
from newsbeat.sites import Channel, Site
from newsbeat.store import SiteRecord, Store

_MOST_ROUNDS = 500
# Of the loop. Those that begin together share their queries and commits, but over TLS each one more takes a megabyte.
_ROUNDS_A_TURN = 12


async def collect(
    rounds: Sequence[tuple[Site, Progress]],
    store: Store,
    site_names: Collection[str],
    clock: Clock | None = None,
    *,
    since: datetime | None = None,
    channels: Sequence[Channel] = (),
    home: Path | None = None,
    watching: Watching | None = None,
) -> list[str]:
    """A site's failure is told in its progress, and costs the others nothing. A failing store raises StoreError.

    Alerts and the watches' matches go out at the end. The result says why any alert could not.
    """
    clock = clock or Clock()
    if alarm := home and StoreAlarm(home, clock):
        alarm.reserve()
    try:
        async with open_services(store, site_names, clock, home) as opened:
            services = replace(opened, since=since)
            if watching:
                await watching.before_rounds(services)
            await _run_all(rounds, services)
            if alarm and alarm.outage and rounds:
                alarm.end(store)
            async with asyncio.TaskGroup() as senders:
                alerts = senders.create_task(deliver(services, channels))
                if watching:
                    await watching.after_rounds(services)
            return [undelivered(channel, why) for channel, why in alerts.result().items() if why]
    except ExceptionGroup as errors:
        raise first_of(errors) from None


async def fill_in(site: Site, since: datetime, services: Services, progress: Progress) -> None:
    """Beside a scheduler that has the same services. With a lease of its own, it never meets a round of the site."""
    async with open_leases(services.store.leases, services.clock) as leases:
        await _run_one(site, progress, replace(services, leases=leases, since=since))


async def _run_all(rounds: Sequence[tuple[Site, Progress]], services: Services) -> None:
    """Rounds begin only as fast as answers are dealt with. So many are in hand if hosts are slow, and few if not."""
    room = asyncio.Semaphore(_MOST_ROUNDS)
    async with asyncio.TaskGroup() as tasks:
        for number, (site, progress) in enumerate(rounds, 1):
            await room.acquire()
            await services.fetcher.catch_up()
            tasks.create_task(_run_one(site, progress, services)).add_done_callback(lambda _: room.release())
            if number % _ROUNDS_A_TURN == 0:
                await asyncio.sleep(0)


async def _run_one(site: Site, progress: Progress, services: Services) -> None:
    with contained(site, services, progress):
        progress.stage = "waiting"
        await services.leases.hold_site(site.name)
        record = await services.site_records.get(site.name) or SiteRecord(name=site.name)
        if record.last_round is None and (new := renamed_to(site.name, services)):  # a rename takes the record
            progress.notes.append(f"it has just been renamed. To collect it: newsbeat collect {new}")
            progress.stage = "done"
            services.leases.release_site(site.name)
        else:
            await run_round(site, record, services, progress)
