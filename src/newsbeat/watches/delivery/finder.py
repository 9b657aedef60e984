"""Follows the store's changes, and puts each new match into the outbox.

A batch's matches are written before its fetches, and those before the cursor. So after a kill, even without
transactions, the batch is judged again with the same result, and what is in the outbox already stays as it is.
"""

import asyncio
import os
from collections import Counter
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from pathlib import Path

from newsbeat._clock import Clock
from newsbeat._structs import replace
from newsbeat.errors import SettingsError
from newsbeat.runtime.leases import Leaseholder
from newsbeat.runtime.watch_marker import set_marker
from newsbeat.sites import Home
from newsbeat.store import Match, Store, WatchCursor, WatchLog
from newsbeat.watches.delivery import cursors
from newsbeat.watches.delivery.fetches import Fetches, forget_spent
from newsbeat.watches.delivery.matcher import Matcher
from newsbeat.watches.delivery.outbox import Outbox
from newsbeat.watches.files import watch_files, watches_folder

_BATCH = 200  # changes, between which the rounds get their turn
_TIDY_EVERY = timedelta(days=1)


@dataclass(slots=True)
class Look:
    """One pass to the end of the changes."""

    at: datetime
    found: list[Match] = field(default_factory=list)
    is_whole: bool = False  # no other process can have added to the outbox since this one's last look


class Finder:
    def __init__(
        self, store: Store, home: Home, leases: Leaseholder, clock: Clock, tell: Callable[[str], None]
    ) -> None:
        self._tell = tell
        self._store, self._home, self._leases, self._clock = store, home, leases, clock
        self._outbox, self._home_name = Outbox(store), cursors.name_of(home)
        self._written: float | None = None
        self._listed: tuple[object, dict[str, list[Path]]] = None, {}

    async def follow_files(self) -> None:
        """Gives each new file a cursor, and forgets the watches whose files are gone. It reads no file."""
        async with self._leases.holding(cursors.LEASE):
            self._follow_files(cursors.read_log(self._store), ())

    async def look(self, matcher: Matcher, loaded: Collection[str]) -> Look:
        """Only the `loaded` watches move on, even if a file is missing for a moment. The others keep their place."""
        async with self._leases.holding(cursors.LEASE):
            log = cursors.read_log(self._store)
            look, self._written = Look(self._clock.now(), is_whole=log.written == self._written), None
            log = self._follow_files(log, loaded)
            matcher.set_time(look.at)
            head = self._store.changes.head()
            while not self._advance(log, matcher, loaded, head, look):
                await asyncio.sleep(0)
                await self._leases.hold(cursors.LEASE)
                written, log = self._written, cursors.read_log(self._store)
                look.is_whole &= log.written == written
                head = self._store.changes.head() if log.written != written else head
            await self._tidy()
            return look

    def _follow_files(self, before: WatchLog, spared: Collection[str]) -> WatchLog:
        try:
            files = self._files()
        except (SettingsError, OSError):  # the roster tells of it
            return before
        if files or spared:
            set_marker(self._home.path, present=True)
        now = self._clock.now()
        if ended := cursors.ended(before, self._home_name, {*files, *spared}, now):
            self._tell_of_dropped({name: began for name, began in cursors.beginnings(before).items() if name in ended})
        log = cursors.following(self._store, cursors.without(self._store, before, ended), self._home_name, files, now)
        log = before if log == before else self._write(log)
        if not (files or spared):
            set_marker(self._home.path, present=False)
        return log

    def _tell_of_dropped(self, began: Mapping[str, datetime]) -> None:
        for name, count in Counter(each.watch for each in self._outbox.waiting(began)).items():
            dropped = f"{count:,} match{'es' * (count > 1)}"
            self._tell(f"The watch {name} has no file any more. Dropped {dropped} that it had not sent.")

    def _files(self) -> dict[str, list[Path]]:
        """Reading a thousand names costs several times the rest of a look, so it is done only if they change."""
        folder = watches_folder(self._home)
        names = os.listdir(folder) if folder.exists() else []  # noqa: PTH208
        if self._listed[0] != (listing := (folder, names)):
            self._listed = listing, watch_files(self._home)
        return self._listed[1]

    def _advance(self, log: WatchLog, matcher: Matcher, loaded: Collection[str], head: int, look: Look) -> bool:
        """By one batch. Whether that ended the look."""
        identity, (moving, resting) = self._store.changes.identity(), cursors.split(log.cursors, loaded)
        # A copy numbers its changes anew. Its stories are passed over by the times of their fetches.
        active = [
            each
            if each.identity == identity and each.position <= head
            else replace(each, identity=identity, position=0)
            for each in moving
        ]
        if not active:
            self._written = log.written
            return True
        active.sort(key=lambda each: (each.position == head, -each.look))
        cursor = active[0]
        fetches, news = Fetches(self._store, cursor, log.looks + 1), list[Match]()
        until = min(cursor.position + _BATCH, fetches.limit, head)
        for article in self._store.changes.between(cursor.position, until):
            news += (matcher.match(name, article, cursor) for name in matcher.news_to(article, cursor, fetches))
        active[0] = replace(cursor, position=until)
        if is_end := all(each.position == head for each in active):
            active, log = self._joined(active, log.looks, look.at), replace(log, looks=log.looks + 1)
        with self._store.together():
            look.found += self._outbox.add(news)
            fetches.save()
            self._write(replace(log, cursors=(*active, *resting)))
        return is_end

    def _joined(self, arrived: list[WatchCursor], looks: int, now: datetime) -> list[WatchCursor]:
        """An article that changed again meanwhile was passed over. To a cursor that was behind, it must stay new."""
        behind = [each for each in arrived if each.look < looks or now - each.looked > cursors.STORING_DELAY]
        if behind and self._store.changes.head() == arrived[0].position:
            behind = []
        if not (began := {k: moment for each in arrived if each not in behind for k, moment in each.began.items()}):
            return behind
        return [replace(arrived[0], began=began, home=self._home_name, look=looks + 1, looked=now), *behind]

    async def _tidy(self) -> None:
        log, now = cursors.read_log(self._store), self._clock.now()
        if not log.cursors or (log.tidied and abs(now - log.tidied) < _TIDY_EVERY):
            return
        self._write(replace(log, tidied=now))
        forget_spent(self._store, log.cursors)
        for _ in self._outbox.tidying(cursors.beginnings(log), now):
            await asyncio.sleep(0)

    def _write(self, log: WatchLog) -> WatchLog:
        log = cursors.write_log(self._store, log, self._clock.now())
        self._written = log.written
        return log
