"""One crawl, from its seeds to its report, and the inbox through which other threads reach it."""

import asyncio
import logging
import sqlite3
import threading
from collections import Counter
from collections.abc import Callable, Coroutine, Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from newsbeat._clock import Clock
from newsbeat.crawl._context import Context
from newsbeat.crawl._credentials import credentials_in
from newsbeat.crawl._errors import CrawlError
from newsbeat.crawl._options import Options
from newsbeat.crawl.engine._admission import Admission, chosen_by, with_states
from newsbeat.crawl.engine._frontier import Frontier
from newsbeat.crawl.engine._host_workers import Visitor, Workers
from newsbeat.crawl.engine._tally import Tally
from newsbeat.crawl.fetch._fetcher import Fetcher
from newsbeat.crawl.fetch._hooks import Hooks, Links, Reason, Report

log = logging.getLogger("newsbeat.crawl")

_GRACE = 2.0  # seconds that `visit` hooks get to finish after a stop
_YIELD_EVERY = 500  # seeds that are admitted before the workers get a turn


class Inbox:
    """What other threads have asked of a crawl: more seeds, or a stop."""

    def __init__(self) -> None:
        self._lock = threading.RLock()  # a signal handler may call in while its own thread holds it
        self._seeds: list[tuple[object, Any]] = []
        self._notify: Callable[[], object] | None = None
        self.stopped = False

    def put(self, seeds: Iterable[tuple[object, Any]]) -> None:
        fresh = list(seeds)
        with self._lock:
            self._seeds += fresh
            if self._notify:
                self._notify()

    def stop(self) -> None:
        with self._lock:
            self.stopped = True
            if self._notify:
                self._notify()

    def take(self) -> list[tuple[object, Any]]:
        with self._lock:
            seeds, self._seeds = self._seeds, []
        return seeds

    @contextmanager
    def notifying(self, notify: Callable[[], object]) -> Iterator[None]:
        """Calls `notify`, from whichever thread, whenever something is asked."""
        with self._lock:
            self._notify = notify
        try:
            yield
        finally:
            with self._lock:
                self._notify = None


class Run:
    def __init__(self, hooks: Hooks, options: Options, fetcher: Fetcher, inbox: Inbox, clock: Clock) -> None:
        self._hooks, self._options, self._inbox, self._clock = hooks, options, inbox, clock
        self._began, self._changed = clock.monotonic(), asyncio.Event()
        self._tally = Tally(hooks)
        self._frontier = frontier = Frontier(None if options.state_dir is None else Path(options.state_dir))
        self._workers = Workers(
            frontier, options, lambda host, queued: self._visitor.handle(host, queued), self._changed.set
        )
        self._admission = Admission(frontier, options, hooks, self._tally, fetcher, self._workers.wake)
        self._visitor: Visitor = Visitor(
            fetcher, frontier, self._admission, options, hooks, self._tally, self._may_go_on
        )
        self._feeding: asyncio.Task[None] | None = None

    def status(self, reason: Reason | None = None) -> Report:
        """Safe to call from any thread."""
        return Report(
            reason=reason,
            visits=self._visitor.visits,
            errors=self._tally.errors,
            queued=self._frontier.size,
            hosts=len(self._workers),
            seconds=self._clock.monotonic() - self._began,
            counts=+Counter(dict.copy(self._tally.counts)),
        )

    async def crawl(self, seeds: Links) -> Reason:
        loop = asyncio.get_running_loop()
        with closing(self._frontier), self._inbox.notifying(lambda: loop.call_soon_threadsafe(self._changed.set)):
            try:
                try:
                    self._feed(self._begin(seeds))
                    reason = await self._until_it_ends()
                    await self._let_visits_finish()
                finally:
                    await self._abandon_everything()
                self._raise_any_crash()
            except sqlite3.Error as error:
                raise self._frontier.explained(error) from error
        return reason

    async def announce_end(self, report: Report) -> None:
        log.info("ended (%s) after %d visits and %d errors", report.reason, report.visits, report.errors)
        await self._tally.tell("end", Context(""), report)

    def _may_go_on(self) -> bool:
        if self._inbox.stopped or self._visitor.is_full:
            self._workers.closing = True
            self._changed.set()
        return not self._workers.closing

    async def _until_it_ends(self) -> Reason:
        while True:
            self._changed.clear()
            self._raise_any_crash()
            if self._inbox.stopped:
                return "stopped"
            assert self._feeding is not None
            if self._visitor.is_full and self._feeding.done():
                return "max_visits"
            if self._feeding.done():
                if more := self._inbox.take():
                    self._feed(self._admit_seeds(more))
                elif not self._workers.busy and not self._options.keep_alive:
                    return "done"
            await self._changed.wait()

    async def _let_visits_finish(self) -> None:
        """A page whose `visit` has begun is seen through, so that a resumed crawl does not visit it again."""
        visiting = self._visitor.visiting_hosts
        await self._workers.close(spare=visiting)
        while self._workers.busy and not self._inbox.stopped:
            self._changed.clear()
            await self._changed.wait()
        with suppress(TimeoutError):
            async with asyncio.timeout(_GRACE):
                while self._workers.busy:
                    self._changed.clear()
                    await self._changed.wait()

    async def _abandon_everything(self) -> None:
        if self._feeding is not None and self._feeding.cancel():
            await asyncio.wait([self._feeding])
        await self._workers.close()

    def _raise_any_crash(self) -> None:
        if self._feeding is not None and self._feeding.done() and not self._feeding.cancelled():
            self._feeding.result()
        if self._workers.crash is not None:
            raise self._workers.crash

    def _feed(self, work: Coroutine[None, None, None]) -> None:
        """Seeds go in from a task of their own, so that a stop need not wait for a slow hook or a long list."""
        self._feeding = asyncio.create_task(work)
        self._feeding.add_done_callback(lambda _: self._changed.set())

    async def _begin(self, seeds: Links) -> None:
        log.info("started, with %d addresses left from before", self._frontier.size)
        pairs, nowhere = with_states(seeds), Context("")
        try:
            if (chosen := await self._hooks.call("start", nowhere, seeds)) is not None and chosen is not seeds:
                await self._admit_seeds(chosen_by("start", nowhere, chosen))
                pairs = iter(())
        except CrawlError as error:
            await self._tally.fail(error)
        await self._admit_seeds(pairs)
        self._workers.take_waiting_hosts()

    async def _admit_seeds(self, seeds: Iterable[tuple[object, Any]]) -> None:
        for number, (seed, state) in enumerate(seeds, 1):
            if isinstance(seed, str) and (own := credentials_in(seed)):
                known = self._visitor.options.credentials
                if own not in known:
                    self._visitor.options = replace(self._visitor.options, credentials=(*known, own))
            await self._admission.admit_seed(seed, state)
            if number % _YIELD_EVERY == 0:
                if self._visitor.is_full and self._options.state_dir is None:
                    break  # no later run could use the rest, and there may be no end to them
                self._frontier.save()
                await asyncio.sleep(0)
        self._frontier.save()
