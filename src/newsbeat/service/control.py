"""How other threads, those of the web interface, have a running collector do something."""

import asyncio
from collections.abc import Callable, Coroutine, Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, TypeVar

from newsbeat.errors import ConflictError
from newsbeat.runtime.progress import Progress
from newsbeat.runtime.services import Services
from newsbeat.schedule.due_queue import Job
from newsbeat.schedule.scheduler import Scheduler
from newsbeat.sites import LiveHome, Site, unknown_site

T = TypeVar("T")

_START_TIMEOUT = 10.0  # seconds


@dataclass(frozen=True, slots=True)
class RoundProgress:
    """A worker tells no counts. What it has found is in the store."""

    stage: str  # as in `Progress`, but never "done"
    planned: int = 0  # story links to fetch
    tried: int = 0
    articles: tuple[str, ...] = ()  # the ids of the new ones. The store has their titles, with any keys masked


class CollectorControl:
    """Made on the collector's loop. Its methods are for any other thread."""

    def __init__(self, live: LiveHome, scheduler: Scheduler, take_roster: Callable[[], None]) -> None:
        self._live, self._scheduler = live, scheduler
        self._asked: set[str] = set()  # sites of which the loop has yet to hear
        self._rounds: dict[str, Progress] = {}
        self._loop, self._take_roster = asyncio.get_running_loop(), take_roster
        self.services: Future[Services] = Future()  # the collector sets them as it starts

    def take_roster(self) -> None:
        """Before anything that is submitted later, and without waiting for the next look at the files."""
        self._loop.call_soon_threadsafe(self._take_roster)

    def collectable(self, name: str) -> Site:
        """Raises UsageError if it can have no round."""
        roster = self._live.roster
        if name in roster.broken:
            raise ConflictError(f"The file of {name} does not load, so it cannot be collected. Mend that first.")
        if name not in roster.sites:
            raise unknown_site(name, roster.names)
        if roster.sites[name].paused:
            raise ConflictError(f"{name} is paused. Resume it first.")
        return roster.sites[name]

    def collect_now(self, name: str) -> None:
        """Queues a round ahead of all others, unless one is under way. Raises UsageError if the site can have none."""
        self._asked.add(self.collectable(name).name)
        self._loop.call_soon_threadsafe(self._make_due, name)

    def progress_of(self, name: str) -> RoundProgress | None:
        """None unless a round is queued or under way. How the last one ended is in the site's record."""
        if name not in self._asked and not self._scheduler.has_round(name):
            return None
        if (progress := self._rounds.get(name)) is None:
            return RoundProgress("queued")
        stage = "fetching" if progress.stage == "done" else progress.stage
        return RoundProgress(stage, progress.planned, progress.tried, tuple(key for key, _ in progress.headlines[:]))

    @contextmanager
    def following(self, job: Job) -> Iterator[Progress]:
        """For the collector itself, around each job."""
        progress = Progress(job.site.name)
        if not job.rechecks_only:
            self._rounds[job.site.name] = progress
        try:
            yield progress
        finally:
            self._rounds.pop(job.site.name, None)

    def _make_due(self, name: str) -> None:
        self._scheduler.make_due(name)
        self._asked.discard(name)

    def submit(self, work: Callable[[Services], Coroutine[Any, Any, T]]) -> Future[T]:
        """Runs it on the collector's loop, so that its requests keep each host's pace. It may be cancelled."""
        try:
            services = self.services.result(_START_TIMEOUT)
        except TimeoutError:
            raise ConflictError("The collector is still starting. Try again in a moment.") from None
        return asyncio.run_coroutine_threadsafe(work(services), self._loop)
