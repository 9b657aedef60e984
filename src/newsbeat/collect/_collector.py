"""Runs one round of many sites side by side."""

import asyncio
from collections.abc import Collection, Iterator, Sequence

from newsbeat._clock import Clock
from newsbeat.collect._leases import Leaseholder
from newsbeat.collect._progress import Progress
from newsbeat.collect._round import run_round
from newsbeat.collect._work import Services
from newsbeat.crawl import Fetcher, Options
from newsbeat.errors import StoreError
from newsbeat.sites import ScriptRunner, Site
from newsbeat.store import Store

_MOST_ROUNDS = 500
# The next round is the real retry, so one more try is enough here, and robots.txt is asked for again in any round.
_OPTIONS = Options(retries=1, robots_retry=0, max_connections=200)


async def collect(
    rounds: Sequence[tuple[Site, Progress]], store: Store, site_names: Collection[str], clock: Clock | None = None
) -> None:
    """A site's trouble is told in its progress, and costs the others nothing. A failing store raises StoreError."""
    clock = clock or Clock()
    leases, scripts = Leaseholder(store.leases, clock), ScriptRunner()
    try:
        async with Fetcher(_OPTIONS, gate=leases, clock=clock) as fetcher, asyncio.TaskGroup() as tasks:
            services, pending = Services(store, fetcher, leases, clock, site_names, scripts), iter(rounds)
            renewing = tasks.create_task(leases.keep_renewing())
            if workers := [tasks.create_task(_work(pending, services)) for _ in rounds[:_MOST_ROUNDS]]:
                await asyncio.wait(workers)
            renewing.cancel()
    except ExceptionGroup as errors:
        raise _first(errors) from None
    finally:
        leases.release_all()
        await scripts.close()


async def _work(pending: Iterator[tuple[Site, Progress]], services: Services) -> None:
    for site, progress in pending:
        try:
            await run_round(site, services, progress)
        except Exception as errors:
            if isinstance(error := _first(errors), StoreError):
                raise
            progress.errors.append(f"newsbeat itself failed with {error!r}. Please report it")
            progress.stage = "done"
            services.leases.release_site(site.name)


def _first(error: BaseException) -> BaseException:
    return _first(error.exceptions[0]) if isinstance(error, BaseExceptionGroup) else error
