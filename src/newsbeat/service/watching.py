"""Runs the watches beside the rounds. A home without any loads none of their code."""

from collections.abc import Callable, Iterator, Mapping
from typing import TYPE_CHECKING

from msgspec import Struct

from newsbeat.errors import StoreError
from newsbeat.runtime.services import Services
from newsbeat.runtime.watch_marker import hash_of_sound_files, may_have_watches, note_sound_files
from newsbeat.sites import Home, LiveHome, Roster

if TYPE_CHECKING:
    from newsbeat.watches.files import WatchRoster
    from newsbeat.watches.watch import Watch

_LOOK_EVERY = 1.0  # seconds
_REST_AFTER_FAULT = 60.0


class Watching(Struct, frozen=True):
    """What one `collect` needs for the watches. `tell` gets what the operator should know."""

    home: Home
    sites: Roster
    secrets: Mapping[str, str]
    tell: Callable[[str], None]

    async def before_rounds(self, services: Services) -> None:
        """So that a new watch has its place, even if this process is killed."""
        if may_have_watches(self.home.path):
            from newsbeat.watches.delivery.finder import Finder

            await Finder(services.store, self.home, services.leases, services.clock, self.tell).follow_files()

    async def after_rounds(self, services: Services) -> None:
        if may_have_watches(self.home.path):
            from newsbeat.watches.delivery.watcher import Watcher

            watcher = Watcher(services.store, self.home, services.leases, services.clock, self.tell)
            try:
                await watcher.tell_once(self._watches(), self.sites)
            except StoreError:
                raise
            except Exception as error:
                note_sound_files(self.home.path, b"")
                self.tell(_own_fault(error))

    def _watches(self) -> "Mapping[str, Watch]":
        """Those that load. What is wrong with any is told."""
        from newsbeat.watches.delivery.deferred import DeferredWatches

        deferred = DeferredWatches(self.home, self.sites, self.secrets)
        if deferred.hash == hash_of_sound_files(self.home.path):
            return deferred
        roster = deferred.roster()
        for problem in (problems := _problems(roster, self.sites)):
            self.tell(problem)
        if deferred.hash and roster.watches and not problems:
            note_sound_files(self.home.path, deferred.hash)
        return roster.watches


async def keep_watching(
    live: LiveHome,
    services: Services,
    tell: Callable[[str], None],
    store_failed: Callable[[StoreError], None],
    in_force: "dict[str, Watch]",
) -> None:
    """Until it is cancelled. With workers too, since their stories are among the store's changes.

    `in_force` is kept up to date for the web interface.
    """
    clock = services.clock
    while not may_have_watches(live.home.path):
        await clock.sleep(_LOOK_EVERY)
    from newsbeat.watches.delivery.watcher import Watcher
    from newsbeat.watches.files import LiveWatches

    watches = LiveWatches(live.home, live.secrets, clock)
    watcher = Watcher(services.store, live.home, services.leases, clock, tell)
    if count := len(watches.roster.watches):
        tell(f"Telling of the new matches of {count:,} watch{'es' * (count > 1)}.")
    for problem in _problems(watches.roster, live.roster):
        tell(problem)
    try:
        while True:
            try:
                if watches.is_due():
                    before = watches.roster
                    for message in (*watches.refresh(), *_faults_of_watches(watches.roster, live.roster, before)):
                        tell(message)
                _update(in_force, watches.roster.watches)
                await watcher.look(watches.roster.watches, live.roster)
                watcher.sender.send_due(gathering=True)
            except StoreError as error:
                store_failed(error)
            except Exception as error:
                tell(_own_fault(error))
                await clock.sleep(_REST_AFTER_FAULT)
            await clock.sleep(_LOOK_EVERY)
    finally:
        await watcher.sender.stop()


def _update(in_force: "dict[str, Watch]", watches: "dict[str, Watch]") -> None:
    """Other threads read it, so it is never emptied."""
    in_force.update(watches)
    for name in in_force.keys() - watches.keys():
        del in_force[name]


def _own_fault(error: Exception) -> str:
    """It must not end the collecting or hold up the alerts. The watches keep their place."""
    return f"The watches wait: newsbeat itself failed with {error!r}. Please report it."


def _problems(watches: "WatchRoster", sites: Roster) -> list[str]:
    return [*watches.problems, *_faults_of_watches(watches, sites)]


def _faults_of_watches(watches: "WatchRoster", sites: Roster, before: "WatchRoster | None" = None) -> Iterator[str]:
    """Of those that load, and have changed since `before`."""
    from newsbeat.watches.audit import unknown_names
    from newsbeat.watches.delivery.outbox import destinations

    if watches is before:
        return
    changed = [each for name, each in watches.watches.items() if not before or before.watches.get(name) is not each]
    yield from unknown_names(changed, sites)
    for watch in changed:
        yield from (f"{watch.file}: {each.label}: {each.problem}" for each in destinations(watch) if each.problem)
