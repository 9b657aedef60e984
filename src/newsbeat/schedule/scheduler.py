"""Starts each turn when it is due. What a turn does, and where, is up to `perform`."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping
from itertools import islice

from newsbeat._clock import Clock
from newsbeat.errors import StoreError
from newsbeat.schedule.due_queue import Timetable, Turn
from newsbeat.schedule.heartbeat import Pulse
from newsbeat.sites import Site
from newsbeat.store import Sites

_MOST_TURNS = 200
_BUSY_TICK = 0.1


class Scheduler:
    """`perform` returns when its turn is over, and may raise StoreError, which goes to `on_trouble`.

    It never sleeps for longer than `tick` seconds, so it soon sees new sites, a jump of the clock and a suspend.
    """

    def __init__(
        self,
        records: Sites,
        perform: Callable[[Turn], Awaitable[None]],
        on_trouble: Callable[[StoreError], None],
        clock: Clock,
        *,
        most_turns: int = _MOST_TURNS,
        tick: float = 1.0,
    ) -> None:
        self._timetable, self._perform, self._on_trouble, self._clock = Timetable(records), perform, on_trouble, clock
        self._most_turns, self._tick = most_turns, tick
        self.in_flight = 0
        self.pulse = Pulse(clock.monotonic())

    def set_sites(self, sites: Mapping[str, Site]) -> None:
        """A turn that has begun ends under the settings that it began with."""
        self.pulse.set_sites(sites.values())
        self._timetable.set_sites(sites, self._clock.now())

    def set_most_turns(self, most: int) -> None:
        self._most_turns = most

    async def run(self) -> None:
        """Until it is cancelled, which cancels the turns in flight."""
        async with asyncio.TaskGroup() as turns:
            while True:
                try:
                    self._start_due(turns)
                    pause = self._pause()
                except StoreError as error:
                    self._store_failed(error)
                    pause = self._tick
                self.pulse.tick(self._clock.monotonic(), self.in_flight, self._lag())
                await self._clock.sleep(pause)

    def _start_due(self, turns: asyncio.TaskGroup) -> None:
        for turn in islice(self._timetable.take_due(self._clock.now()), max(0, self._most_turns - self.in_flight)):
            self.in_flight += 1
            turns.create_task(self._see_through(turn))

    async def _see_through(self, turn: Turn) -> None:
        try:
            await self._perform(turn)
        except StoreError as error:
            self._store_failed(error)
        finally:
            self.in_flight -= 1
        outcome = self._timetable.finish(turn, self._clock.now())
        self.pulse.turn_ended(self._clock.monotonic(), turn.site.name, outcome)

    def _store_failed(self, error: StoreError) -> None:
        self.pulse.trouble = str(error)
        self._on_trouble(error)

    def _lag(self) -> float:
        look = self._timetable.next_look
        return max(0.0, (self._clock.now() - look).total_seconds()) if look else 0.0

    def _pause(self) -> float:
        longest = min(self._tick, _BUSY_TICK) if self.in_flight else self._tick
        if self.in_flight >= self._most_turns or (look := self._timetable.next_look) is None:
            return longest
        return min(longest, max(0.0, (look - self._clock.now()).total_seconds()))
