"""Keeps each watch's place in the store's changes, from when its file appears until it is gone."""

import stat
import time
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from datetime import datetime, timedelta
from pathlib import Path

from newsbeat._structs import replace
from newsbeat.sites import Home
from newsbeat.store import (
    WATCH_CHANNELS,
    WATCH_LOG,
    WATCH_LOG_KEY,
    WATCH_OUTBOX,
    WATCH_REPLACED,
    Store,
    WatchCursor,
    WatchLog,
)

LEASE = "watches"  # of whoever writes the log or adds to the outbox
KEPT = timedelta(days=90)  # for which it is remembered that a match was told, and a home that has stopped looking
# A page may be stored this long after its fetch, as by a machine that was suspended in between.
STORING_DELAY = timedelta(days=3)
_LOOK_BACK = 1000  # changes; among them are the older stories that were revised since the moment
_ARRIVALS_AT_ONCE = 50


def read_log(store: Store) -> WatchLog:
    return store.records(WATCH_LOG).get([WATCH_LOG_KEY]).get(WATCH_LOG_KEY) or WatchLog()


def write_log(store: Store, log: WatchLog, now: datetime) -> WatchLog:
    """`written` always rises, since a copy and other processes tell by it which log is the later."""
    log = replace(log, written=max(now.timestamp(), log.written + 0.001))
    store.records(WATCH_LOG).put([log])
    return log


def name_of(home: Home) -> str:
    return str(home.path.resolve())


def beginnings(log: WatchLog) -> dict[str, datetime]:
    return {name: began for cursor in log.cursors for name, began in cursor.began.items()}


def ended(log: WatchLog, home: str, present: Collection[str], now: datetime) -> set[str]:
    """The watches whose files have gone from this home, and those of a home that has stopped looking."""
    abandoned = (each for each in log.cursors if each.home == home or now - each.looked > KEPT)
    return {name for cursor in abandoned for name in cursor.began if name not in present}


def following(store: Store, log: WatchLog, home: str, files: Mapping[str, list[Path]], now: datetime) -> WatchLog:
    """With a cursor for each of the home's `files`, even a broken one."""
    log = replace(log, cursors=tuple(_not_after(now, each) for each in log.cursors))
    known = beginnings(log)
    # At its last look, this home had no such file.
    earliest = max([now - STORING_DELAY, *(each.looked for each in log.cursors if each.home == home and each.look)])
    ages = _ages({name: paths[0] for name, paths in files.items() if name not in known})
    return with_new(store, log, home, {name: max(now - age, earliest) for name, age in ages})


def with_new(store: Store, log: WatchLog, home: str, began: Mapping[str, datetime]) -> WatchLog:
    if not began:
        return log
    first, identity = min(began.values()), store.changes.identity()
    cursor = WatchCursor(began=began, home=home, identity=identity, position=_place_before(store, first), looked=first)
    return replace(log, cursors=(*log.cursors, cursor))


def without(store: Store, log: WatchLog, names: Collection[str]) -> WatchLog:
    """What waits for these watches is dropped."""
    if not names:
        return log
    outbox, channels = store.records(WATCH_OUTBOX), store.records(WATCH_CHANNELS)
    outbox.forget([each.key for each in outbox.each() if each.watch in names])
    channels.forget([each.key for each in channels.each() if each.watch in names])
    if not (left := split(log.cursors, names)[1]):  # nothing would tidy them any more
        replaced = store.records(WATCH_REPLACED)
        replaced.forget([each.article for each in replaced.each()])
    return replace(log, cursors=left)


def split(cursors: Iterable[WatchCursor], names: Collection[str]) -> tuple[tuple[WatchCursor, ...], ...]:
    """The cursors of these watches, and those of the others."""
    theirs, others = list[WatchCursor](), list[WatchCursor]()
    for cursor in cursors:
        for side, is_named in ((theirs, True), (others, False)):
            if began := {name: moment for name, moment in cursor.began.items() if (name in names) is is_named}:
                side.append(replace(cursor, began=began))
    return tuple(theirs), tuple(others)


def _not_after(now: datetime, cursor: WatchCursor) -> WatchCursor:
    """The clock may have been set back."""
    if max(cursor.looked, *cursor.began.values()) <= now:
        return cursor
    began = {name: min(moment, now) for name, moment in cursor.began.items()}
    return replace(cursor, began=began, looked=min(cursor.looked, now))


def _ages(files: Mapping[str, Path]) -> Iterator[tuple[str, timedelta]]:
    """Since each came to its place. A copy may keep an old mtime, but not its ctime."""
    now = time.time()  # files have this machine's time, which need not be the store's
    for name, file in files.items():
        with suppress(OSError):  # it has just been removed
            times, folder = [file.stat().st_ctime, file.lstat().st_ctime], file.parent.lstat()
            # A new file in it sets both its times, but moving the whole folder here sets only one.
            if folder.st_ctime > folder.st_mtime or stat.S_ISLNK(folder.st_mode):
                times.append(folder.st_ctime)
            yield name, timedelta(seconds=max(now - max(times), 0))


def _place_before(store: Store, moment: datetime) -> int:
    """Changes have no time, so it goes back until it has passed every story that has arrived since."""
    changes, since, before = store.changes, set[str | None](), 2**62
    while latest := changes.latest(before, (), _ARRIVALS_AT_ONCE):
        recent = {each.id for _, each in latest if each and each.fetched and each.fetched >= moment}
        if not recent:
            break
        since, before = since | recent, latest[-1][0]
    position = changes.head()
    while since and position:
        until, position = position, max(position - _LOOK_BACK, 0)
        since -= {each.id for each in changes.between(position, until)}
    return max(position - _LOOK_BACK, 0)
