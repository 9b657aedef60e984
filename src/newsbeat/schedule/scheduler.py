"""Starts each job when it is due. What a job does, and where, is up to `perform`."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping
from itertools import islice

from newsbeat._clock import Clock
from newsbeat.errors import StoreError
from newsbeat.schedule.due_queue import DueQueue, Job
from newsbeat.schedule.heartbeat import Heartbeat
from newsbeat.sites import Site
from newsbeat.store import Sites

_MOST_JOBS = 200
_BUSY_TICK = 0.1


class Scheduler:
    """`perform` returns when its job is over, and may raise StoreError, which goes to `on_store_error`.

    It never sleeps for longer than `tick` seconds, so it soon sees new sites, a jump of the clock and a suspend.
    """

    def __init__(
        self,
        records: Sites,
        perform: Callable[[Job], Awaitable[None]],
        on_store_error: Callable[[StoreError], None],
        clock: Clock,
        *,
        most_jobs: int = _MOST_JOBS,
        tick: float = 1.0,
    ) -> None:
        self._queue, self._perform, self._on_store_error, self._clock = (
            DueQueue(records),
            perform,
            on_store_error,
            clock,
        )
        self._most_jobs, self._tick = most_jobs, tick
        self.in_flight = 0
        self.heartbeat = Heartbeat(clock.monotonic())

    def set_sites(self, sites: Mapping[str, Site]) -> None:
        """A job that has begun ends under the settings that it began with."""
        self.heartbeat.set_sites(sites.values())
        self._queue.set_sites(sites, self._clock.now())

    def make_due(self, name: str) -> None:
        """Its next round begins as soon as there is room, whatever its `every` says."""
        self._queue.make_due(name, self._clock.now())

    def has_round(self, name: str) -> bool:
        """Whether one was made due, or is under way. Any thread may ask."""
        return self._queue.has_round(name)

    def set_most_jobs(self, most: int) -> None:
        self._most_jobs = most

    async def run(self) -> None:
        """Until it is cancelled, which cancels the jobs in flight."""
        async with asyncio.TaskGroup() as jobs:
            while True:
                try:
                    self._start_due(jobs)
                    pause = self._pause()
                except StoreError as error:
                    self._store_failed(error)
                    pause = self._tick
                self.heartbeat.tick(self._clock.monotonic(), self.in_flight, self._lag())
                await self._clock.sleep(pause)

    def _start_due(self, jobs: asyncio.TaskGroup) -> None:
        for job in islice(self._queue.take_due(self._clock.now()), max(0, self._most_jobs - self.in_flight)):
            self.in_flight += 1
            jobs.create_task(self._see_through(job))

    async def _see_through(self, job: Job) -> None:
        try:
            await self._perform(job)
        except StoreError as error:
            self._store_failed(error)
        finally:
            self.in_flight -= 1
        outcome = self._queue.finish(job, self._clock.now())
        self.heartbeat.job_ended(self._clock.monotonic(), job.site.name, outcome)

    def _store_failed(self, error: StoreError) -> None:
        self.heartbeat.store_error = str(error)
        self._on_store_error(error)

    def _lag(self) -> float:
        look = self._queue.next_look
        return max(0.0, (self._clock.now() - look).total_seconds()) if look else 0.0

    def _pause(self) -> float:
        longest = min(self._tick, _BUSY_TICK) if self.in_flight else self._tick
        if self.in_flight >= self._most_jobs or (look := self._queue.next_look) is None:
            return longest
        return min(longest, max(0.0, (look - self._clock.now()).total_seconds()))
