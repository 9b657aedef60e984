"""One import, from its inputs to the store."""

import asyncio
import threading
from collections import deque
from collections.abc import AsyncIterator, Callable, Iterator
from concurrent.futures import Future, InvalidStateError
from contextlib import suppress
from itertools import groupby
from pathlib import Path

from newsbeat._structs import replace
from newsbeat.collect.page_fetch import FATAL
from newsbeat.discovery.link_filter import Skip
from newsbeat.health import in_words
from newsbeat.importing.addresses import AddressFetcher
from newsbeat.importing.captures import NO_ADDRESS, Capture, Item, LeftOut, Outcome, Tally, short_hash
from newsbeat.importing.deferred import compare, needs_comparison, resolve_revisit
from newsbeat.importing.gates import first_page_of, why_not_read
from newsbeat.importing.inputs import Inputs
from newsbeat.importing.parts import CapturedParts
from newsbeat.importing.saving import Saver, was_imported
from newsbeat.importing.site_choice import SiteChoice
from newsbeat.importing.spool import Spool, Wait
from newsbeat.importing.workers import Task, Workers
from newsbeat.runtime.services import Services
from newsbeat.store import CAPTURES, CaptureLog
from newsbeat.urls.addresses import address_id

_PAGES, _BYTES, _RECORDS = 32, 2 << 20, 500  # in a batch, at most
_MOST_HELD = 1000  # pages that wait for a comparison
_TAKEN = frozenset(Outcome)


class Import:
    def __init__(
        self,
        services: Services,
        sites: SiteChoice,
        workers: Workers,
        spool: Spool,
        tally: Tally,
        tell: Callable[[str], None],
    ) -> None:
        """`tell` gets what the user should know at once."""
        self._services, self._store, self._sites, self._workers = services, services.store, sites, workers
        self._spool, self._tally, self._tell = spool, tally, tell
        self._saver = Saver(services, sites, tally)
        self._notices: dict[str, tuple[str, ...]] = {}  # by site
        self._one_at_a_time = asyncio.Lock()

    async def run(self, paths: list[Path], addresses: list[str], url: str | None = None) -> None:
        """`url` is the address of the one saved page that `paths` name."""
        inputs = Inputs(self._sites.largest_page, self._services.clock.now(), self._tally, self._tell, url)
        await self._read_all(inputs.captures(paths))
        await self._join_parts()
        await self._compare_held()
        await self._resolve_revisits()
        fetcher = AddressFetcher(self._services, self._sites, self._tally, self._take_fetched)
        await fetcher.fetch_all([*addresses, *inputs.addresses])
        await self._compare_held()
        await self._saver.learn_all()
        for name, notes in self._saver.notes.items():
            for note in notes:
                self._tell(f"{name}: {note.replace('this round', 'this import')}")

    async def _read_all(self, captures: Iterator[Capture]) -> None:
        """The next batch is unpacked, and the last is stored, while the workers read those between."""
        reading: deque[asyncio.Task[list[Item]]] = deque()
        async with asyncio.TaskGroup() as group:
            async for batch in _in_a_thread(_batches(captures)):
                reading.append(group.create_task(self._read(self._screened(batch))))
                while len(reading) > self._workers.width + 1 or (reading and reading[0].done()):
                    await self._take(await reading.popleft())
            while reading:
                await self._take(await reading.popleft())

    def _screened(self, captures: list[Capture]) -> list[Item]:
        """Those that need not be read have their reason."""
        now = self._services.clock.now()
        captures = [replace(each, time=now, is_dated=False) if each.time > now else each for each in captures]
        logs = self._store.records(CAPTURES).get({each.id for each in captures if not each.refusal})
        return [
            Item(each, reason=each.refusal, is_final=False) if each.refusal else self._screen(each, logs.get(each.id))
            for each in captures
        ]

    def _screen(self, capture: Capture, known: CaptureLog | None) -> Item:
        item = Item(capture, name := self._sites.name_for(capture.url))
        if problem := self._sites.roster.broken.get(name):
            self._sites.broken[name] = problem
            return item.refused(LeftOut.SITE_BROKEN, is_final=False)
        site = self._sites.site(name)
        item.rules = short_hash(f"{self._sites.rules_hash(name)}{bool(capture.named)}".encode())
        if logged := was_imported(capture, known, item.rules):
            self._saver.met.update([name] * bool(known and known.article))
            item.is_logged = True
            return item.refused(logged.reason if logged.rules else Outcome.KNOWN)
        skip = why_not_read(capture, site.links)
        return item.refused(skip, is_final=False) if skip else item

    async def _read(self, items: list[Item]) -> list[Item]:
        wanted = [item for item in items if not (item.reason or item.capture.original)]
        for item in wanted:
            item.boilerplate = hash(self._sites.site(item.site).rules.furniture)
        results = await self._workers.read([Task(item.capture, item.site) for item in wanted], self._sites.site)
        for item, (fetched, refusal, features) in zip(wanted, results, strict=True):
            item.fetched, item.features = fetched, features
            if refusal:
                item.refused(refusal, is_final=refusal != FATAL)
        return items

    async def _take(self, items: list[Item]) -> None:
        """Stores them, but for those that depend on what is still to come."""
        ready = []
        for item in items:
            if wait := self._what_it_waits_for(item):
                item.is_final &= not item.reason  # what is no story by itself may be a page of one
                self._spool.add(wait, item)
            else:
                ready.append(item)
        await self._take_whole(ready)
        if self._spool.counts[Wait.COMPARISON] >= _MOST_HELD:
            await self._compare_held()

    def _what_it_waits_for(self, item: Item) -> Wait | None:
        capture, links = item.capture, item.fetched and item.fetched.links
        if (
            capture.refusal
            or item.is_logged
            or item.reason == LeftOut.SITE_BROKEN
            or capture.url.startswith(NO_ADDRESS)
        ):
            return None
        may_be_later = bool((links and links.first) or first_page_of(capture.url) or self._spool.is_wanted(capture.id))
        if capture.original:
            return Wait.ORIGINAL if may_be_later or not item.reason else None
        for link in filter(None, (links.next, links.one_page) if links else ()):
            self._spool.want(address_id(link.url))
        return Wait.FIRST_PAGE if may_be_later else Wait.PARTS if links and links.are_several else None

    async def _take_whole(self, items: list[Item]) -> None:
        ready = []
        for item in await self._wanted_by_scripts(items):
            if needs_comparison(item):
                item.capture = replace(item.capture, body=b"")
                self._spool.add(Wait.COMPARISON, item)
            else:
                ready.append(item)
        await self._save(ready)

    async def _take_fetched(self, items: list[Item]) -> None:
        async with self._one_at_a_time:  # a site's lease is let go by whichever task ends first
            await self._take_whole(items)

    async def _wanted_by_scripts(self, items: list[Item]) -> list[Item]:
        """`should_visit` gets a page's title for the text of its link."""
        for item in items:
            if item.fetched and (site := self._sites.site(item.site)).script:
                link = item.fetched.page.url, item.fetched.reading.article.title or ""
                if (verdicts := await self._saver.script(site).wanted([link])) is None:
                    item.refused(LeftOut.SCRIPT_FAILED, is_final=False)
                elif not verdicts[0]:
                    item.refused(Skip.BY_SCRIPT)
        return items

    async def _join_parts(self) -> None:
        """First pages are joined side by side. What is left of the others is then taken in turn, the lowest first."""
        spool = self._spool
        for batch in spool.batches(Wait.ORIGINAL):
            await self._revisit_parts(batch)
        for batch in spool.batches(Wait.PARTS):
            async with asyncio.TaskGroup() as group:
                for item in batch:
                    group.create_task(self._join(item))
            await self._take_whole(batch)
        await self._compare_held()
        for batch in spool.batches(Wait.FIRST_PAGE):
            for item in batch:
                await self._join(item)
                await self._take_whole([item])

    async def _revisit_parts(self, revisits: list[Item]) -> None:
        """A page that has not changed is joined with the other pages of its own time."""
        items = []
        for item in revisits:
            if original := self._spooled_original(item):
                capture = replace(original.capture, url=item.capture.url, time=item.capture.time)
                items.append(replace(item, capture=capture))
        await self._take(await self._read(items))

    def _spooled_original(self, item: Item) -> Item | None:
        capture = item.capture
        assert capture.original is not None
        return self._spool.page(address_id(capture.original.url), capture.time, capture.digest)

    async def _join(self, item: Item) -> None:
        await CapturedParts(item, self._spool, self._workers, self._sites, self._store).join()

    async def _compare_held(self) -> None:
        for batch in self._spool.batches(Wait.COMPARISON):
            for name, items in groupby(batch, lambda item: item.site):
                known = self._notices.get(name, ())
                if notices := compare(list(items), self._sites.site(name), self._services, known, self._saver.doubts):
                    self._notices[name] = notices
            await self._save(batch)
        self._spool.clear(Wait.COMPARISON)

    async def _resolve_revisits(self) -> None:
        """In the order of time. One that changes its story is stored before the next is looked at."""
        for batch in self._spool.batches(Wait.ORIGINAL):
            ready = []
            for item in (each for each in batch if not self._spooled_original(each)):
                if not item.reason:
                    resolve_revisit(item, self._sites.site(item.site), self._store)
                ready.append(item)
                if item.fetched:
                    await self._save(ready[:-1])
                    await self._save([item])
                    ready = []
            await self._save(ready)

    async def _save(self, items: list[Item]) -> None:
        await self._saver.save(items)
        for item in items:
            if item.capture.named and item.reason not in _TAKEN:
                self._tell(f"{item.capture.named} is left out. {in_words(item.reason)}.")


def _batches(captures: Iterator[Capture]) -> Iterator[list[Capture]]:
    batch, pages, size = list[Capture](), 0, 0
    for capture in captures:
        batch.append(capture)
        pages, size = pages + bool(capture.body), size + len(capture.body)
        if pages >= _PAGES or size >= _BYTES or len(batch) >= _RECORDS:
            yield batch
            batch, pages, size = [], 0, 0
    if batch:
        yield batch


async def _in_a_thread(batches: Iterator[list[Capture]]) -> AsyncIterator[list[Capture]]:
    """One ahead. Unlike an executor's, the thread does not keep the process alive while it waits for a pipe."""

    def read(answer: Future[list[Capture]]) -> None:
        with suppress(InvalidStateError):  # the import was stopped
            try:
                batch = next(batches, [])
            except Exception as error:
                answer.set_exception(error)
            else:
                answer.set_result(batch)

    def ask() -> Future[list[Capture]]:
        threading.Thread(target=read, args=[answer := Future[list[Capture]]()], daemon=True).start()
        return answer

    ahead = ask()
    while batch := await asyncio.wrap_future(ahead):
        ahead = ask()
        yield batch
