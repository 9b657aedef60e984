"""Collects a home folder's sites on their schedule, and follows the folder as it is edited."""

import asyncio
from typing import TYPE_CHECKING

from newsbeat._clock import Clock
from newsbeat.alerts.sender import AlertSender, gathering_time, undelivered
from newsbeat.alerts.store_alarm import StoreAlarm
from newsbeat.errors import StoreError, first_of
from newsbeat.health import publish_unloaded
from newsbeat.runtime.services import open_services
from newsbeat.schedule.due_queue import Job
from newsbeat.schedule.scheduler import Scheduler
from newsbeat.service import cluster
from newsbeat.service.control import CollectorControl
from newsbeat.service.jobs import renamed_to, run_job
from newsbeat.service.journal import Journal, follow_home
from newsbeat.service.watching import keep_watching
from newsbeat.sites import Channel, LiveHome
from newsbeat.store import Store

if TYPE_CHECKING:
    from newsbeat.watches.watch import Watch

_CHECK_EVERY = 1.0  # seconds


class CollectorService:
    """With a broker, the workers take the jobs. Alerts and matches are delivered from here either way."""

    def __init__(self, live: LiveHome, store: Store, journal: Journal, clock: Clock) -> None:
        self._live, self._store, self._journal, self._clock = live, store, journal, clock
        self._names: set[str] = set()
        self.watches: dict[str, Watch] = {}  # those in force
        self._alarm = StoreAlarm(live.home.path, clock)
        broker = live.home.broker
        self._dispatcher = cluster.Dispatcher(broker, store.workers, journal, clock) if broker else None
        perform = self._dispatch if self._dispatcher else self._perform
        self.scheduler = Scheduler(store.sites, perform, self._store_failed, clock)
        self.scheduler.heartbeat.outage = self._alarm.outage
        self.control = CollectorControl(live, self.scheduler, self._take_roster)

    async def run(self) -> None:
        """Until it is cancelled."""
        self._take_roster()
        self._alarm.reserve()
        async with (
            open_services(self._store, self._names, self._clock, self._live.home.path, lasting=True) as self._services,
            asyncio.TaskGroup() as tasks,
        ):
            self.control.services.set_result(self._services)
            if self._dispatcher:
                tasks.create_task(self._dispatcher.run(self.scheduler.set_most_jobs))
            tasks.create_task(self.scheduler.run())
            tasks.create_task(follow_home(self._live, self._journal, self._clock, self._take_roster))
            tasks.create_task(self._deliver_alerts())
            tasks.create_task(
                keep_watching(self._live, self._services, self._journal.tell, self._store_failed, self.watches)
            )
            tasks.create_task(self._watch_store())
            tasks.create_task(self._publish_unloaded())

    async def _dispatch(self, job: Job) -> None:
        """A worker may still have the file of a site that was renamed here."""
        assert self._dispatcher is not None
        if job.mark != (None, None) or not renamed_to(job.site.name, self._services):
            with self.control.following(job) as progress:
                await self._dispatcher.perform(job, progress)

    async def _perform(self, job: Job) -> None:
        try:
            with self.control.following(job) as followed:
                progress = await run_job(job, self._services, followed)
        except StoreError as error:
            self._alarm.failed(error, job.site.name)
            raise
        self._alarm.recorded(job.site.name)
        if progress:
            self._journal.job_ended(job, progress)

    async def _deliver_alerts(self) -> None:
        sender = AlertSender(self._services, self._journal.tell)
        while True:
            await self._clock.sleep(gathering_time(self._live.roster.sites.values()))
            try:
                await sender.look(self._live.channels)
            except* StoreError as errors:
                self._store_failed(StoreError(str(first_of(errors))))

    async def _watch_store(self) -> None:
        unreached: set[Channel] = set()
        while True:
            await self._clock.sleep(_CHECK_EVERY)
            before = self._alarm.outage
            active = {name for name, site in self._live.roster.sites.items() if not site.paused}
            try:
                self._alarm.check(self._store, active)
            except StoreError as error:
                self._store_failed(error)
            self.scheduler.heartbeat.outage = self._alarm.outage
            if before and not self._alarm.outage:
                self._journal.store_works()
                unreached.clear()
            for channel, why in (await self._alarm.alert(self._live.channels)).items():
                if channel not in unreached:
                    unreached.add(channel)
                    self._journal.tell(undelivered(channel, why))

    async def _publish_unloaded(self) -> None:
        live = self._live
        try:
            while True:
                publish_unloaded(live.home.path, live.site_problems, live.settings_problem, Clock().now())
                await self._clock.sleep(_CHECK_EVERY)
        finally:
            publish_unloaded(live.home.path, {}, None, self._clock.now())

    def _store_failed(self, error: StoreError) -> None:
        self._alarm.failed(error)
        self.scheduler.heartbeat.outage = self._alarm.outage
        self._journal.store_failed(error)

    def _take_roster(self) -> None:
        self._names.clear()
        self._names.update(self._live.roster.names)
        self.scheduler.set_sites(self._live.roster.sites)
        if self._dispatcher:
            self._dispatcher.set_sites(self._live.roster.sites)
