"""Collects a home folder's sites on their schedule, and follows the folder as it is edited."""

import asyncio

from newsbeat._clock import Clock
from newsbeat.collect import cluster
from newsbeat.collect._courier import Courier, gathering_time
from newsbeat.collect._faults import first_of
from newsbeat.collect._following import Journal, follow_home
from newsbeat.collect._indexing import keep_indexed
from newsbeat.collect._scheduler import Scheduler
from newsbeat.collect._services import open_services
from newsbeat.collect._timetable import Turn
from newsbeat.collect._turns import take_turn
from newsbeat.errors import StoreError
from newsbeat.sites import LiveHome
from newsbeat.store import Store


class Watch:
    """With a broker, the workers take the turns. Alerts are delivered from here either way."""

    def __init__(self, live: LiveHome, store: Store, journal: Journal, clock: Clock) -> None:
        self._live, self._store, self._journal, self._clock = live, store, journal, clock
        self._names: set[str] = set()
        broker = live.home.broker
        self._dispatcher = cluster.Dispatcher(broker, store.workers, journal, clock) if broker else None
        perform = self._dispatcher.perform if self._dispatcher else self._perform
        self.scheduler = Scheduler(store.sites, perform, journal.store_failed, clock)

    async def run(self) -> None:
        """Until it is cancelled."""
        self._take_roster()
        async with (
            open_services(self._store, self._names, self._clock, self._live.home.path) as self._services,
            asyncio.TaskGroup() as tasks,
        ):
            if self._dispatcher:
                tasks.create_task(self._dispatcher.run(self.scheduler.set_most_turns))
            tasks.create_task(self.scheduler.run())
            tasks.create_task(follow_home(self._live, self._journal, self._clock, self._take_roster))
            tasks.create_task(self._deliver_alerts())
            tasks.create_task(keep_indexed(self._store, self._clock))

    async def _perform(self, turn: Turn) -> None:
        if progress := await take_turn(turn, self._services):
            self._journal.turn_ended(turn, progress)

    async def _deliver_alerts(self) -> None:
        courier = Courier(self._services, self._journal.tell)
        while True:
            await self._clock.sleep(gathering_time(self._live.roster.sites.values()))
            try:
                await courier.look(self._live.channels)
            except* StoreError as errors:
                self._journal.store_failed(StoreError(str(first_of(errors))))

    def _take_roster(self) -> None:
        self._names.clear()
        self._names.update(self._live.roster.names)
        self.scheduler.set_sites(self._live.roster.sites)
        if self._dispatcher:
            self._dispatcher.set_sites(self._live.roster.sites)
