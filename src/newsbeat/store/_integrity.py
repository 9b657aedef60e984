"""Finds damage: in a record as it is read, or in a whole store by an audit.

A damaged record costs only itself: it is passed over, and named once. An audit writes nothing.
"""

import logging
from collections import deque
from collections.abc import Callable, Collection, Iterator
from datetime import datetime
from itertools import islice
from typing import Any, Protocol

from newsbeat.errors import DamagedStoreError
from newsbeat.records import Article, Fault
from newsbeat.store._interface import Store
from newsbeat.store._json_records import KINDS, SITES, T
from newsbeat.store.records._articles import PRUNED

DAMAGE_LOG = logging.getLogger("newsbeat.store.damage")
# What turning a garbled row into a record may raise.
UNREADABLE = (ValueError, TypeError, LookupError, AttributeError, DamagedStoreError)

_SAMPLE = 5  # articles of each site, in a quick check
_BATCH = 500
_MOST_NAMED = 3


class Damage:
    def __init__(self, store: str) -> None:
        self._store = store
        self.met: dict[str, None] = {}  # in their order

    def note(self, text: str) -> None:
        if text not in self.met:
            self.met[text] = None
            DAMAGE_LOG.warning("%s: %s", self._store, text)

    def lost(self, kind: str, key: object) -> None:
        self.note(f"{kind} {str(key)[:80]} is damaged, and cannot be read.")

    def or_none(self, kind: str, key: object, read: Callable[..., T], *given: Any) -> T | None:
        try:
            return read(*given)
        except UNREADABLE:
            self.lost(kind, key)
            return None


class Inspector(Protocol):
    """What only the back end can tell."""

    store: Store
    damage: Damage
    remedy: str  # for damage of any kind

    def summary(self) -> str: ...

    def faults(self, *, full: bool) -> Iterator[Fault]: ...

    def relinking(self, ids: list[str]) -> str:
        """How to have these links fetched again."""


def audit_store(inspector: Inspector, sites: Collection[str], *, full: bool) -> Iterator[Fault]:
    store, damage = inspector.store, inspector.damage
    try:
        yield from inspector.faults(full=full)
        names = {*sites, *(name for batch in store.transfer.ids(SITES.name, _BATCH) for name in batch)}
        for kind in KINDS:
            deque(store.records(kind).each(), maxlen=0)  # to read a record is to check it
        store.messages.recent(None, 2**31 if full else _BATCH)
        latest = (each for name in names for each in islice(store.articles.latest(name, with_imported=True), _SAMPLE))
        yield from _page_faults(store, store.articles.each() if full else latest, damage)
        if full and (dangling := list(_dangling_links(store))):
            text = f"Links that lead to no article: {_some(dangling)}."
            yield Fault(text, inspector.relinking(dangling[:_MOST_NAMED]))
    except DamagedStoreError:
        damage.note("a part of the store cannot be read at all.")
    if met := list(damage.met):
        more = f" So are {len(met) - _MOST_NAMED:,} more." * (len(met) > _MOST_NAMED)
        yield Fault(" ".join(text[0].upper() + text[1:] for text in met[:_MOST_NAMED]) + more, inspector.remedy)


def _page_faults(store: Store, articles: Iterator[Article], damage: Damage) -> Iterator[Fault]:
    """Pruning takes a site's pages up to some time of fetch, so a page is missing only if an older one is there."""
    oldest, bare, gaps = dict[str | None, datetime](), list[tuple[str, str | None, datetime]](), list[str]()
    for article in articles:
        key, site, fetched, met = article.id or "", article.site, article.fetched, len(damage.met)
        assert fetched is not None
        earlier = store.articles.earlier(key) if article.revision > 1 else []
        for each in earlier:
            store.articles.page(key, each.revision)
        if store.articles.page(key, article.revision):
            if not article.imported:  # it may have come after the pruning
                oldest[site] = min(fetched, oldest.get(site, fetched))
        elif len(damage.met) == met:
            bare.append((key, site, fetched))
        if len(earlier) < article.revision - 1 and len(damage.met) == met:
            gaps.append(key)
    advice = "Their records are whole. Only a backup can bring back the rest."
    if missing := [key for key, site, fetched in bare if fetched > oldest.get(site, fetched)]:
        yield Fault(f"Articles that lack their page, and were not pruned: {_some(missing)}.", advice, mild=True)
    if gaps:
        yield Fault(f"Articles that lack an earlier revision: {_some(gaps)}.", advice, mild=True)


def _dangling_links(store: Store) -> Iterator[str]:
    for ids in store.transfer.ids("links", _BATCH):
        for link in store.links.get(ids).values():
            if link.article and not store.articles.ids_beginning(link.article, 1):
                own = store.links.get([link.article]).get(link.article)
                yield from () if own and own.reason == PRUNED else (link.id,)


def _some(ids: list[str]) -> str:
    return f"{len(ids):,}, such as {ids[0]}" if len(ids) > 1 else ids[0]
