"""Renames a site: its files, and all that the store holds of it. Collectors may be at work meanwhile."""

import asyncio
import shlex
from collections.abc import Awaitable, Callable, Collection, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import TypeVar

from newsbeat._clock import Clock
from newsbeat._structs import replace
from newsbeat.collect.moves.joining import earlier_name, find_doubles, merge_doubles
from newsbeat.dedup.duplicates import ArticleFeatures
from newsbeat.errors import StoreError, UsageError
from newsbeat.records import Article, Fault
from newsbeat.runtime.leases import OUTBOX, Leaseholder
from newsbeat.sites import Home, Masks, SiteRenamer, removed_files, unknown_site
from newsbeat.store import RENAMES, SITES, Rename, Store, rename_articles, rename_records
from newsbeat.urls.addresses import address_id, host_of, redact, same_domain
from newsbeat.urls.redaction import MASK, redacted_name
from newsbeat.watches.editing import follow_rename

_PAUSE = 0.03  # seconds between batches, in which other processes get to write
_BETWEEN_PAUSES = 0.3  # seconds
_TELL_AFTER = 1.0  # seconds of waiting for a round
_COMPARED = 20  # stories

_T = TypeVar("_T")


@dataclass(frozen=True, slots=True)
class Renamed:
    articles: int  # that the site has now
    file: Path | None  # None for a removed site
    was_done: bool = False  # before this call
    merged: int = 0  # stories that both names had
    notes: tuple[str, ...] = ()  # on the watches that name it


async def rename_site(
    home: Home,
    store: Store,
    old: str,
    new: str,
    clock: Clock,
    *,
    join: bool = False,
    on_wait: Callable[[], None] = lambda: None,
    on_progress: Callable[[int], None] = lambda done: None,
) -> Renamed:
    """`old` may be masked, as it is shown. Raises UsageError or SettingsError before anything is changed.

    With `join`, a site that has no file joins `new` even if nothing shows that they are one.

    After a kill or a StoreError, the same call finishes the work.
    """
    old = _real_name(old, new, home, store)
    if _is_done(home, store, old, new):
        return Renamed(store.articles.count().get(new, 0), home.site_files().get(new), was_done=True)
    _checked(home, store, old, new, join=join)
    leases = Leaseholder(store.leases, clock)
    renewing = asyncio.create_task(leases.keep_renewing())
    waiting = asyncio.get_running_loop().call_later(_TELL_AFTER, on_wait)

    async def hold() -> None:
        """In one order, so that two renames never wait for each other."""
        for name in sorted((old, new)):
            await leases.hold_site(name)

    try:
        await hold()
        await leases.hold(OUTBOX)
        waiting.cancel()
        files, earlier = _checked(home, store, old, new, join=join), store.records(RENAMES).get([old]).get(old)
        doubles = dict(earlier.doubles) if earlier and not earlier.done else {}
        if not files.has_file:
            found = await _in_steps(find_doubles(store, old, new), hold, clock)
            doubles = {key: twin for key, twin in found if twin} | doubles
        rename = Rename(old=old, new=new, begun=clock.now(), doubles=doubles)
        store.records(RENAMES).put([rename])
        store.records(RENAMES).forget([new])
        file, done = files.rename(), 0
        notes = tuple(follow_rename(home, old, new))
        rename_records(store, old, new)
        leases.release(OUTBOX)
        await _in_steps(merge_doubles(store, doubles), hold, clock)
        for count in rename_articles(store, old, new, lambda url: _number_keys(new, url)):
            on_progress(done := done + count)
            await asyncio.sleep(_PAUSE)
            await hold()
        store.records(RENAMES).put([replace(rename, done=True)])
    finally:
        waiting.cancel()
        renewing.cancel()
        with suppress(StoreError):  # they expire by themselves
            leases.release_all()
        await asyncio.gather(renewing, return_exceptions=True)
    return Renamed(store.articles.count().get(new, 0), file, merged=len(doubles), notes=notes)


def check_rename(home: Home, store: Store, old: str, new: str, *, join: bool) -> None:
    """Raises what `rename_site` would. It also refuses to give a script that belongs to no site to another name."""
    _checked(home, store, old, new, join=join)
    found, earlier = home.layout().get(old), store.records(RENAMES).get([old]).get(old)
    if found and not found.files and (earlier is None or earlier.done):
        stray = home.sites_folder / found.scripts[0]
        raise UsageError(f"{stray} belongs to no site, and would become the script of {new}. Move it away first.")


async def _in_steps(steps: Iterable[_T], hold: Callable[[], Awaitable[None]], clock: Clock) -> list[_T]:
    """With pauses, in which the leases are renewed."""
    results, paused = [], clock.monotonic()
    for result in steps:
        results.append(result)
        if clock.monotonic() - paused > _BETWEEN_PAUSES:
            await asyncio.sleep(_PAUSE)
            await hold()
            paused = clock.monotonic()
    return results


def audit_renames(home: Home, store: Store) -> Iterator[Fault]:
    for each in store.records(RENAMES).each():
        if not each.done:
            command = _command(each.old, each.new, home)
            yield Fault(f"The renaming of a site to {each.new} has not ended.", f"Finish it: {command}")
    stored, files = store.articles.count().keys(), home.site_files().keys()
    for new in sorted(stored & files) if (fileless := stored - files) else ():
        if old := earlier_name(store, new, fileless.__contains__):
            text = f'{new} has stories that are also kept under "{_as_shown([old], home)[old]}", which has no file.'
            yield Fault(text, f"If they are one site, join them: {_command(old, new, home)}", mild=True)


def _command(old: str, new: str, home: Home) -> str:
    return f"newsbeat rename {shlex.quote(_as_shown([old], home)[old])} {new}"


def _number_keys(site: str, url: str) -> tuple[int, ...]:
    """Those of an article's keys that depend on its site's name."""
    return ArticleFeatures(Article(url=url, site=site)).fingerprint(b"").keys


def _real_name(given: str, new: str, home: Home, store: Store) -> str:
    stored = (name for names in store.transfer.ids(SITES.name, 1000) for name in names)
    names = {*home.site_files(), *(name for name, _ in removed_files(home)), *stored, *store.articles.count()}
    renames = {each.old: each for each in store.records(RENAMES).each()}
    known = names | {name for name, each in renames.items() if each.new == new or not each.done}
    if given in known:
        return given
    shown = _as_shown(known, home)
    found = [name for name in known if MASK in given and given in (shown[name], redacted_name(name))]
    if len(found) == 1:
        return found[0]
    if given in renames:
        raise UsageError(
            f'There is no site "{redacted_name(given)}" any more. It was renamed to "{renames[given].new}".'
        )
    raise unknown_site(redact(given), sorted(shown[name] for name in names))


def _as_shown(names: Collection[str], home: Home) -> dict[str, str]:
    masks = Masks(home)
    return {name: masks.with_alias(Article(url="", site=name)).site or name for name in names}


def _is_done(home: Home, store: Store, old: str, new: str) -> bool:
    rename = store.records(RENAMES).get([old]).get(old)
    is_free = not (old in home.site_files() or _has_records(store, old))
    return rename is not None and rename.done and rename.new == new and is_free


def _has_records(store: Store, name: str) -> bool:
    return bool(store.records(SITES).get([name]) or store.changes.arrived(0, [name], 1))


def _checked(home: Home, store: Store, old: str, new: str, *, join: bool) -> SiteRenamer:
    if old == new:
        raise UsageError("The site has that name already.")
    files, renames = SiteRenamer(home, old, new), list(store.records(RENAMES).each())
    for each in renames:
        if not each.done and {each.old, each.new} & {old, new} and (each.old, each.new) != (old, new):
            raise UsageError(f"An earlier rename was cut short. Finish it first: {_command(each.old, each.new, home)}")
    files.check()
    is_resumed = any((each.old, each.new) == (old, new) and not each.done for each in renames)
    if not is_resumed and (reason := _why_taken(files, store, old, new)):
        may_join = not files.has_file and new in home.site_files()
        if not (may_join and (join or earlier_name(store, new, old.__eq__))):
            joining = f" If they are one site, join them for good: {_command(old, new, home)} --join" * may_join
            raise UsageError(f"{reason} Choose another name, or rename that one first.{joining}")
    return files


def _why_taken(files: SiteRenamer, store: Store, old: str, new: str) -> str | None:
    """A name is free for the site whose file was given it by hand: two sites' articles could not be parted again."""
    starts, has_articles = files.new_starts, bool(store.changes.arrived(0, [new], 1))
    if starts is None and not has_articles:
        return None
    if files.has_file or starts is None:
        return f'The name "{new}" belongs to a removed site.'
    listings, taken = store.sites.get(old).listings, f'There is a site "{new}" already, at another address.'
    if files.was_removed:
        return None if set(map(address_id, starts)) & set(map(address_id, listings)) else taken
    urls = (*listings, *(each.url for each in islice(store.articles.latest(old, with_imported=True), _COMPARED)))
    own = (*starts, *(each.url for each in islice(store.articles.latest(new, with_imported=True), _COMPARED)))
    is_related = any(same_domain(host, other) for host in set(map(host_of, urls)) for other in set(map(host_of, own)))
    return taken if has_articles and not is_related else None
