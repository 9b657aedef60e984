"""What a request's handler may look at, and the stores that it borrows. The web framework is not loaded for this."""

from collections import deque
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import AbstractContextManager, closing, contextmanager, suppress
from pathlib import Path
from threading import Lock
from typing import TYPE_CHECKING

from newsbeat._clock import Clock
from newsbeat._structs import replace
from newsbeat.coverage.interruptions import KeptInterruptions
from newsbeat.errors import StoreError
from newsbeat.health import Faults, faults_of
from newsbeat.runtime.home_index import index_of
from newsbeat.schedule.heartbeat import Heartbeat
from newsbeat.sites import Home, Listening, LiveHome, Masks, Roster
from newsbeat.store import IndexOptions, Store, open_store
from newsbeat.web._tasks import Tasks
from newsbeat.web.access._owner import Owner

if TYPE_CHECKING:
    from newsbeat.service.control import CollectorControl
    from newsbeat.watches.files import LiveWatches, WatchRoster
    from newsbeat.watches.watch import Watch

_MOST_IDLE = 4


class Context:
    def __init__(
        self,
        live: LiveHome,
        clock: Clock,
        listening: Listening,
        schedule: Heartbeat | None = None,
        index: IndexOptions | None = None,
        watches_in_force: "Mapping[str, Watch] | None" = None,
        collector: "CollectorControl | None" = None,
        tell: Callable[[str], None] = lambda message: None,
    ) -> None:
        """`schedule` and the watches are the collector's, if there is one. `index` is the background indexer's."""
        self.collector, self.tell = collector, tell  # `tell` writes to the log
        self.owner, self.tasks = Owner(live.home.path), Tasks(clock)
        self.interruptions = KeptInterruptions()
        self._watches_in_force = watches_in_force
        self.clock, self.listening, self.schedule = clock, listening, schedule
        index = replace(index or index_of(live.home), keys_in_force=lambda sites: self.masks.keys_hashes(sites))
        self._live, self._stores = live, _StorePool(live.home.store_address, index)
        self._masks: tuple[Roster, Masks] | None = None
        self._aliases: tuple[Masks | None, dict[str, str]] = None, {}
        self._watches: LiveWatches | None = None
        self._reading_watches = Lock()

    @property
    def home(self) -> Home:
        return self._live.home

    @property
    def roster(self) -> Roster:
        """It is replaced as files are edited, so a handler takes it once."""
        return self._live.roster

    @property
    def watches(self) -> "WatchRoster":
        """As their files are now, else as they last loaded. It blocks, so a handler that uses it is a plain `def`."""
        from newsbeat.watches.files import LiveWatches

        with self._reading_watches:
            if not self._watches:
                self._watches = LiveWatches(self.home, None, self.clock, patient=False)
            elif self._watches.is_due():
                self._watches.refresh()
            roster = self._watches.roster
        # Files are read here only on request, so the collector may know a later good version.
        in_force = self._watches_in_force or {}
        kept = {name: watch for name in roster.broken if (watch := in_force.get(name))}
        return replace(roster, watches=roster.watches | kept)

    @property
    def masks(self) -> Masks:
        roster, kept = self.roster, self._masks
        if kept is None or kept[0] is not roster:
            kept = self._masks = roster, Masks(self.home, roster)
        return kept[1]

    @property
    def aliases(self) -> Mapping[str, str]:
        """Also of the sites that have articles and no file, as while they are renamed. It blocks.

        A name stays among them once it is gone, since a task or a notice may still have it.
        """
        masks, (seen, aliases) = self.masks, self._aliases
        if masks is not seen:
            aliases = aliases | masks.aliases
            with suppress(StoreError):
                aliases |= {name: alias for name in self._fileless_sites() if (alias := masks.alias_of(name)) != name}
                seen = masks
            self._aliases = seen, aliases
        return aliases

    def _fileless_sites(self) -> set[str]:
        """The store is not asked where no site can have a key."""
        roster = self.roster
        if not (roster.keys or roster.broken):
            return set()
        with self.store() as store:
            return store.articles.count().keys() - roster.sites.keys()

    @property
    def faults(self) -> Faults:
        """The collector's own state is used where there is one: it may be unable to write the files for others."""
        live, outage = self._live, self.schedule.outage if self.schedule else None
        if self.schedule is None:
            return faults_of(live.home.path, live.site_problems, live.settings_problem, self.clock.now())
        return Faults(files=live.site_problems, settings=live.settings_problem, store=outage.cause if outage else None)

    @property
    def stall(self) -> str | None:
        """What shows that the schedule has stalled, if it has."""
        return self.schedule.why_stalled(self.clock.monotonic()) if self.schedule else None

    @property
    def secrets(self) -> Mapping[str, str] | None:
        """The environment, where there is a collector. Nothing that was entered in a browser may be filled from it."""
        return self._live.secrets

    def file_of(self, site: str) -> Path | None:
        return self._live.file_of(site)

    def reload(self, gone: Collection[str] = ()) -> None:
        """Puts an edit of the sites' files in force at once. `gone` names the sites whose files were taken away."""
        for message in self._live.refresh(gone):
            self.tell(message)
        if self.collector:
            self.collector.take_roster()
        _ = self.masks.aliases  # they list the sites' folder, which the next page should not wait for

    def store(self) -> AbstractContextManager[Store]:
        """A store for this thread alone. It blocks, so a handler that uses it is a plain `def`."""
        return self._stores.lend(self.masks)

    def unmasked_store(self, *, create: bool = True) -> "closing[Store]":
        """For a task that writes back what it reads. What `store` reads would be written back masked."""
        return closing(open_store(self.home.store_address, create=create, index=index_of(self.home)))

    def close(self) -> None:
        self.tasks.close()
        self._stores.close()


class _StorePool:
    """Lends each request a store that nothing else is using.

    An SQLite file is opened for each request: that is cheap, and a connection must stay in its thread. Connections to
    a server are kept, unless they failed or found no store.
    """

    def __init__(self, address: Path | str, index: IndexOptions) -> None:
        self._address, self._index = address, index
        self._idle: deque[Store] = deque()
        self._masks: Masks | None = None
        self._keeps = not isinstance(address, Path)

    @contextmanager
    def lend(self, masks: Masks) -> Iterator[Store]:
        if masks is not self._masks:  # a site file has changed
            self._masks = masks
            self._close_idle()
        store = self._take_idle() or open_store(self._address, create=False, masking=masks, index=self._index)
        try:
            yield store
        except BaseException:
            store.close()
            raise
        if self._keeps and masks is self._masks and store.exists and len(self._idle) < _MOST_IDLE:
            self._idle.append(store)
        else:
            store.close()

    def close(self) -> None:
        self._keeps = False
        self._close_idle()

    def _close_idle(self) -> None:
        while store := self._take_idle():
            store.close()

    def _take_idle(self) -> Store | None:
        try:
            return self._idle.pop()
        except IndexError:
            return None
