"""The store, the fetcher and the rest that all rounds of a process share, and each site's options for that fetcher."""

from collections.abc import AsyncIterator, Collection
from contextlib import asynccontextmanager
from datetime import datetime
from pathlib import Path
from typing import Any

from msgspec import Struct

from newsbeat._clock import Clock
from newsbeat.crawl import Credentials, Fetcher, FormLogin, Options
from newsbeat.runtime.leases import Leaseholder, open_leases
from newsbeat.runtime.quarantine import Quarantine
from newsbeat.runtime.read_batcher import ReadBatcher
from newsbeat.runtime.robots_copies import RobotsCopies
from newsbeat.runtime.write_batcher import WriteBatcher
from newsbeat.sites import ScriptRunner, Site
from newsbeat.store import Backlog, SiteRecord, Store

# There are more connections than rounds in flight, so that each round keeps its own from one request to the next.
# The next round is the real retry, so one more try is enough here, and robots.txt is asked for again in any round.
_SHARED_OPTIONS: dict[str, Any] = {"retries": 1, "robots_retry": 0, "max_connections": 600}
OPTIONS = Options(**_SHARED_OPTIONS)


class Services(Struct, frozen=True):
    store: Store
    fetcher: Fetcher
    leases: Leaseholder
    clock: Clock
    site_names: Collection[str]  # of every site in the home folder
    scripts: ScriptRunner
    quarantine: Quarantine
    writes: WriteBatcher
    site_records: ReadBatcher[SiteRecord]
    backlogs: ReadBatcher[Backlog]
    home: Path | None = None
    since: datetime | None = None  # rounds fill in the archive back to this
    lasting: bool = False  # they are a service's, which comes back to the same hosts


@asynccontextmanager
async def open_services(
    store: Store, site_names: Collection[str], clock: Clock, home: Path | None = None, *, lasting: bool = False
) -> AsyncIterator[Services]:
    quarantine = Quarantine(home and home / ".reading")
    scripts, writes = ScriptRunner(), WriteBatcher(store)
    robots = RobotsCopies(store, writes, clock)
    try:
        async with (
            open_leases(store.leases, clock) as leases,
            Fetcher(OPTIONS, gate=leases, clock=clock, robots_store=robots) as fetcher,
        ):
            backlogs = ReadBatcher(lambda names: store.sites.backlogs(names, clock.now()))
            batchers = writes, ReadBatcher(store.sites.among), backlogs
            yield Services(
                store, fetcher, leases, clock, site_names, scripts, quarantine, *batchers, home, lasting=lasting
            )
    finally:
        quarantine.close()
        await scripts.close()


def options_for(site: Site) -> Options:
    """The crawler's options with the site's own settings in them."""
    settings = _SHARED_OPTIONS | dict(site.crawl_options)
    # Sites with the same login share its session, since a server may allow an account only one.
    return Options(**settings, credentials=_credentials(site), cookie_jar="" if site.access.login else site.name)


def _credentials(site: Site) -> list[Credentials]:
    access = site.access
    accounts = [Credentials(origin, basic=basic) for origin, basic in access.accounts.items()]
    if not (access.headers or access.cookies or access.basic or access.login):
        return accounts
    login = FormLogin(*access.login) if access.login else None
    return [
        Credentials(url, basic=access.basic, headers=access.headers, cookies=access.cookies, login=login)
        for url in access.hosts
    ] + accounts
