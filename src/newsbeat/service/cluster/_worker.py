"""Takes the jobs that reach it through the broker, and tells the store what it has in hand."""

import asyncio
from collections import deque
from collections.abc import Coroutine
from contextlib import aclosing, suppress
from datetime import timedelta
from typing import Any

from newsbeat._clock import Clock
from newsbeat._structs import replace
from newsbeat._version import __version__
from newsbeat.errors import BrokerError, StoreError
from newsbeat.reextract.rereading import Reread, read_batch
from newsbeat.reextract.site_job import as_learnt
from newsbeat.runtime.leases import new_holder
from newsbeat.runtime.services import open_services
from newsbeat.schedule.due_queue import Job
from newsbeat.service.cluster._broker import Broker, Listener
from newsbeat.service.cluster._registry import ConfigHashes
from newsbeat.service.cluster._tasks import BATCH_TASK, JOBS_TASK, MALFORMED, BatchOrder, Order, as_answer
from newsbeat.service.jobs import run_job
from newsbeat.service.journal import Journal, follow_home
from newsbeat.sites import BrokerAddress, LiveHome
from newsbeat.store import Store, WorkerRecord

_REPORT_EVERY = 0.2  # if anything has changed
_HEARTBEAT = timedelta(seconds=2)
_RECEIPTS = 100


class Worker:
    def __init__(self, live: LiveHome, store: Store, journal: Journal, clock: Clock, name: str, capacity: int) -> None:
        self._live, self._store, self._journal, self._clock = live, store, journal, clock
        self._id, self._name, self._capacity = new_holder(), name, capacity
        self._hashes, self._names = ConfigHashes(live.roster.sites), set(live.roster.names)
        self._seats = asyncio.Semaphore(capacity)  # two schedulers at once may send more than it asked for
        self._orders: dict[str, Order] = {}  # the latest for each site in hand
        self._receipts = deque[str](maxlen=_RECEIPTS)
        self._listening, self._broker_fault = False, ""

    async def run(self, address: BrokerAddress) -> None:
        """Until it is cancelled, or told through Celery to shut down."""
        try:
            async with (
                aclosing(Broker(address)) as self._broker,
                open_services(
                    self._store, self._names, self._clock, self._live.home.path, lasting=True
                ) as self._services,
                asyncio.TaskGroup() as self._tasks,
            ):
                self._tasks.create_task(self._keep_reporting())
                self._tasks.create_task(follow_home(self._live, self._journal, self._clock, self._take_roster))
                self._tasks.create_task(self._listen())
        except* _ToldToStopError:
            pass
        except* BrokerError as errors:
            raise errors.exceptions[0] from None
        finally:
            with suppress(StoreError):  # its silence will say the same
                self._store.workers.forget(self._id)

    async def _listen(self) -> None:
        listener = Listener(
            self._broker, {JOBS_TASK: self._take_jobs, BATCH_TASK: self._take_batch}, self._note_connection
        )
        await listener.run(self._id, self._name)
        raise _ToldToStopError

    def _take_roster(self) -> None:
        self._names.clear()
        self._names.update(self._live.roster.names)
        self._hashes.take(self._live.roster.sites)

    def _note_connection(self, fault: BrokerError | None) -> None:
        if fault and str(fault) != self._broker_fault:
            self._journal.tell(f"{fault}\nRounds in flight go on, and new ones wait until the broker works.")
        elif not fault and self._broker_fault:
            self._journal.tell("The broker works again.")
        self._listening, self._broker_fault = not fault, str(fault or "")

    def _take_jobs(self, body: Any) -> None:
        try:
            receipt, orders = str(body["receipt"]), [Order.read(each) for each in body["turns"]]
        except MALFORMED:
            return self._tell_of_malformed(JOBS_TASK)
        self._receipts.append(receipt)
        for order in orders:
            if order.site not in self._orders:
                self._start(self._see_to(order.site))
            self._orders[order.site] = order
        return None

    async def _see_to(self, name: str) -> None:
        async with self._seats:
            done = None
            while (order := self._orders[name]) != done:
                await self._obey(done := order)
        del self._orders[name]

    async def _obey(self, order: Order) -> None:
        """The scheduler learns from the report that a site is lacking here, and asks another worker."""
        if (site := self._live.roster.sites.get(order.site)) is None or site.paused:
            return
        job = Job(site, order.rechecks_only, order.mark)
        try:
            if progress := await run_job(job, self._services):
                self._journal.job_ended(job, progress)
        except StoreError as error:
            self._journal.store_failed(error)

    def _take_batch(self, body: Any) -> None:
        try:
            order = BatchOrder.read(body)
        except MALFORMED:
            self._tell_of_malformed(BATCH_TASK)
        else:
            self._start(self._answer(order))

    async def _answer(self, order: BatchOrder) -> None:
        results: list[Reread | None] = [None] * len(order.batch)
        with suppress(Exception):  # the command then reads them itself, and shows what is wrong
            record = replace(self._store.sites.get(order.site), furniture=order.furniture)
            if (site := as_learnt(self._live.roster.sites[order.site], record)).rules_version == order.rules:
                results = await read_batch(site, order.batch, self._store.articles, self._services.scripts)
        with suppress(BrokerError):
            await self._broker.answer(order.receipt, as_answer(results))

    def _start(self, work: Coroutine[object, object, None]) -> None:
        try:
            self._tasks.create_task(work)
        except RuntimeError:  # it is shutting down
            work.close()

    def _tell_of_malformed(self, task: str) -> None:
        self._journal.tell(f'A "{task}" task could not be read, and was dropped. Do all machines run {__version__}?')

    async def _keep_reporting(self) -> None:
        told, failed = None, False
        while True:
            try:
                told = self._report(told)
            except StoreError as error:
                self._journal.store_failed(error)
                told, failed = None, True
            if told and failed:
                self._journal.store_works()
                failed = False
            await self._clock.sleep(_HEARTBEAT.total_seconds() if failed else _REPORT_EVERY)

    def _report(self, told: WorkerRecord | None) -> WorkerRecord:
        record = WorkerRecord(
            id=self._id,
            name=self._name,
            release=__version__,
            seen=self._clock.now(),
            capacity=self._capacity,
            rules=self._hashes.of_all,
            listening=self._listening,
            turns=tuple(self._orders),
            receipts=tuple(self._receipts),
        )
        if told and abs(record.seen - told.seen) < _HEARTBEAT and replace(told, seen=record.seen) == record:
            return told
        if told is None or told.rules != record.rules or not self._store.workers.update(record):
            self._store.workers.enrol(record, self._hashes.by_site)
        return record


class _ToldToStopError(Exception):
    pass
