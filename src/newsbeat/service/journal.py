"""What the services share: a journal, and a home folder that is followed as it is edited."""

from collections.abc import Callable
from typing import Protocol

from newsbeat._clock import Clock
from newsbeat.errors import StoreError
from newsbeat.runtime.progress import Progress
from newsbeat.schedule.due_queue import Job
from newsbeat.sites import LiveHome

_SITES_A_SECOND = 500  # whose files are looked at
_QUICKEST_LOOK, _SLOWEST_LOOK = 1.0, 10.0


class Journal(Protocol):
    def tell(self, message: str) -> None: ...

    def job_ended(self, job: Job, progress: Progress) -> None: ...

    def store_failed(self, error: StoreError) -> None: ...

    def store_works(self) -> None: ...


async def follow_home(live: LiveHome, journal: Journal, clock: Clock, on_new_roster: Callable[[], None]) -> None:
    while True:
        before = live.roster
        await clock.sleep(min(max(_QUICKEST_LOOK, len(before.sites) / _SITES_A_SECOND), _SLOWEST_LOOK))
        for message in live.refresh():
            journal.tell(message)
        if live.roster is not before:
            on_new_roster()
