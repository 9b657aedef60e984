"""Re-extracts many sites, with the pages read by other processes.

All writing is done here, site after site and in the order of arrival. Which story an article joins depends on those
written before it, so any other order could give another result than a single process does.
"""

import asyncio
from collections import deque
from collections.abc import AsyncGenerator, Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from datetime import datetime
from itertools import islice

from newsbeat._clock import Clock
from newsbeat._structs import replace
from newsbeat.errors import StoreError, first_of
from newsbeat.health import find_incidents, queue_alerts
from newsbeat.records import Article
from newsbeat.reextract.rereading import Readers, Reread
from newsbeat.reextract.site_job import Boilerplate, Reextraction, Selection, as_learnt, reread_site
from newsbeat.runtime.leases import Leaseholder
from newsbeat.sites import ScriptRunner, Site
from newsbeat.store import Message, Store

_BATCH_SIZE = 20  # articles
_MOST_BATCHES = 32  # of one site, read ahead
_MOST_SITES = 8  # read ahead, so that small sites too keep every reader busy
_QUIET_WAIT = 2.0


class ArchiveJob:
    def __init__(
        self,
        store: Store,
        selection: Selection,
        clock: Clock,
        tell: Callable[[str], None],
        *,
        dry_run: bool = False,
        on_article: Callable[[], None] = lambda: None,
        is_held: bool = False,
    ) -> None:
        """`is_held`: the caller holds the sites' leases."""
        self._store, self._selection, self._clock, self._tell = store, selection, clock, tell
        self._dry_run, self._on_article, self._is_held = dry_run, on_article, is_held
        self._scripts = ScriptRunner()
        self.results: dict[str, Reextraction] = {}
        self.messages: list[Message] = []  # the alerts and all-clears that it queued

    async def run(self, sites: Sequence[Site], readers: Readers) -> None:
        gates = [asyncio.Event() for _ in range(len(sites) + 1)]  # each opens when the sites before it are written
        gates[0].set()
        try:
            async with asyncio.TaskGroup() as tasks:
                for number, site in enumerate(sites):
                    await gates[max(0, number - min(readers.width, _MOST_SITES))].wait()
                    tasks.create_task(self._see_to(site, readers, gates[number], gates[number + 1]))
        except ExceptionGroup as errors:
            raise first_of(errors) from None
        finally:
            await self._scripts.close()

    async def _see_to(self, site: Site, readers: Readers, may_write: asyncio.Event, written: asyncio.Event) -> None:
        result = self.results[site.name] = Reextraction()
        boilerplate = await reread_site(
            site,
            self._store,
            self._scripts,
            self._selection,
            result,
            dry_run=self._dry_run,
            on_article=self._on_article,
            ahead=_ReadAhead(readers, may_write, result),
        )
        written.set()
        if boilerplate:
            await self._save(site, boilerplate)

    async def _save(self, site: Site, boilerplate: Boilerplate) -> None:
        """A round in flight would write its older record over this one."""
        leases, waiting = Leaseholder(self._store.leases, self._clock), f"{site.name}: waiting for its round to end."
        telling = asyncio.get_running_loop().call_later(_QUIET_WAIT, self._tell, waiting)
        try:
            if not self._is_held:
                await leases.hold_site(site.name)
            boilerplate.save(site.name, self._store)
            self.messages += check_archive(site, self._store, self._clock.now())
        finally:
            telling.cancel()
            with suppress(StoreError):  # it expires by itself
                leases.release_all()


class _ReadAhead:
    def __init__(self, readers: Readers, may_write: asyncio.Event, result: Reextraction) -> None:
        self._readers, self._may_write, self._result = readers, may_write, result

    async def __call__(
        self, site: Site, articles: Iterable[Article]
    ) -> AsyncGenerator[tuple[Article, Reread | None], None]:
        batches, out = (
            _batches_of(iter(articles)),
            deque[tuple[list[Article], asyncio.Task[list[Reread | None] | None]]](),
        )
        try:
            while True:
                for batch in islice(batches, min(2 * self._readers.width + 1, _MOST_BATCHES) - len(out)):
                    out.append((batch, asyncio.create_task(self._read(site, batch))))
                await self._may_write.wait()
                if not out:
                    return
                batch, reading = out.popleft()
                for each in zip(batch, await reading or [None] * len(batch), strict=True):
                    yield each
        finally:
            for _, reading in out:
                reading.cancel()

    async def _read(self, site: Site, batch: list[Article]) -> list[Reread | None] | None:
        if self._result.unscripted:  # a script that hangs would cost every batch its timeout
            return None
        return await self._readers.read(site, [(each.id or "", each.revision) for each in batch])


def _batches_of(articles: Iterator[Article]) -> Iterator[list[Article]]:
    while batch := list(islice(articles, _BATCH_SIZE)):
        yield batch


def check_archive(site: Site, store: Store, now: datetime) -> list[Message]:
    """After a re-extraction, which may have healed the site or broken it."""
    record = store.sites.get(site.name)
    health = find_incidents(as_learnt(site, record), record, store.articles, again=True)
    health, messages = queue_alerts(site.name, record.health, health, store.messages, now)
    store.sites.put(replace(store.sites.get(site.name), health=health))
    return messages
