"""What the `watch` commands and the dashboard do to a watch's state. The store is opened without masks."""

import asyncio
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from newsbeat._clock import Clock
from newsbeat.records import Article
from newsbeat.runtime.leases import open_leases
from newsbeat.runtime.watch_marker import set_marker
from newsbeat.sites import Channel, Home, Roster
from newsbeat.store import Store, WatchLog
from newsbeat.watches.delivery import cursors
from newsbeat.watches.delivery.outbox import Outbox, destinations
from newsbeat.watches.watch import Watch


@dataclass(frozen=True, slots=True)
class Report:
    sent: int  # matches that reached a channel
    problems: list[str]


def start(name: str, home: Home, store: Store, clock: Clock) -> None:
    """What is collected from now on is news to it. Nothing is left of an earlier watch of this name."""

    def started(log: WatchLog) -> WatchLog:
        log = cursors.without(store, log, {name})
        return cursors.with_new(store, log, cursors.name_of(home), {name: clock.now()})

    set_marker(home.path, present=True)
    asyncio.run(_change_log(store, clock, started))


def forget(name: str, store: Store, clock: Clock) -> int:
    """Gives the number of matches that were still waiting."""
    if name not in (began := cursors.beginnings(cursors.read_log(store))):
        return 0
    waiting = sum(each.watch == name for each in Outbox(store).waiting(began))
    asyncio.run(_change_log(store, clock, lambda log: cursors.without(store, log, {name})))
    return waiting


async def _change_log(store: Store, clock: Clock, change: Callable[[WatchLog], WatchLog]) -> None:
    async with open_leases(store.leases, clock) as leases, leases.holding(cursors.LEASE):
        cursors.write_log(store, change(cursors.read_log(store)), clock.now())


async def send_waiting(watch: Watch, home: Home, store: Store, clock: Clock, sites: Roster | None = None) -> Report:
    """Looks for new matches, and sends all that waits, due or not."""
    from newsbeat.watches.delivery.watcher import Watcher

    async with open_leases(store.leases, clock) as leases:
        watcher = Watcher(store, home, leases, clock, lambda _: None)
        await watcher.look({watch.name: watch}, sites or home.load_sites())
        try:
            watcher.sender.send_all(watch)
            outcomes = await watcher.sender.finish()
        finally:
            await watcher.sender.stop()
    problems = [
        f"{channel.label} did not take {'all of it' if each.sent else 'it'}: {why}"
        for channel, each in zip(destinations(watch), outcomes, strict=False)
        if (why := each.down.why if each.down else each.why.get(watch.name))
    ]
    return Report(len({match.key for each in outcomes for match in each.sent}), problems)


def send_trial(watch: Watch, articles: Sequence[Article], clock: Clock) -> dict[Channel, str | None]:
    """Why each channel failed, or None. `articles` are as they may be shown. Nothing is recorded."""
    from newsbeat.watches.delivery.trial import try_channels

    return asyncio.run(try_channels(watch, articles, clock))
