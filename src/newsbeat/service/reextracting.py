"""Has the pages of a re-extraction read: by the workers that have the same rules, else on this machine."""

from collections.abc import Callable
from contextlib import aclosing
from functools import partial

from newsbeat._clock import Clock
from newsbeat.errors import SettingsError
from newsbeat.reextract.archive_job import ArchiveJob
from newsbeat.reextract.reader_pool import ReaderPool
from newsbeat.service import cluster
from newsbeat.sites import Home, Site
from newsbeat.store import Store, open_store

Tell = Callable[[str], None]


async def run_archive_job(
    job: ArchiveJob, sites: list[Site], home: Home, store: Store, clock: Clock, tell: Tell, jobs: int | None = None
) -> None:
    """With `jobs`, so many processes of this machine read, and no worker."""
    async with aclosing(ReaderPool(partial(open_store, home.store_address, create=False), jobs)) as pool:
        if jobs or not (workers := _workers_for(sites, home, store, pool, clock, tell)):
            await job.run(sites, pool)
        else:
            async with aclosing(workers):
                await job.run(sites, workers)


def _workers_for(
    sites: list[Site], home: Home, store: Store, pool: ReaderPool, clock: Clock, tell: Tell
) -> "cluster.WorkerReaders | None":
    try:
        if not sites or home.broker is None:
            return None
        cluster.require_celery()
    except SettingsError as error:
        tell(f"{error}\nThe pages are read on this machine.")
        return None
    registry = cluster.WorkerRegistry(store.workers, cluster.ConfigHashes({site.name: site for site in sites}), clock)
    workers = cluster.WorkerReaders(home.broker, registry, pool, tell, clock)
    able = {site.name: workers.able(site.name) for site in sites}
    if number := len({each.record.id for members in able.values() for each in members}):
        tell(f"Reading on {number:,} worker{'s' * (number > 1)}.")
    if here := [name for name, members in able.items() if not members]:
        which = here[0] if len(here) == 1 else f"{len(here):,} sites"
        why = (
            f"No worker has this checkout's rules for {which}"
            if workers.workers
            else "No worker of this release is alive"
        )
        tell(f"{why}, so {'those' if number else 'the'} pages are read on this machine.")
    return workers
