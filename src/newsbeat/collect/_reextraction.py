"""Reads stored pages again: under today's rules, and without the furniture that a site's stories turn out to share."""

import asyncio
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from datetime import date, datetime
from itertools import islice, takewhile

from newsbeat import extraction
from newsbeat.collect._changes import Changes
from newsbeat.collect._finishing import finished
from newsbeat.collect._kinship import find_story
from newsbeat.collect._scripting import SiteScript
from newsbeat.collect._traits import Profile
from newsbeat.errors import MarkupError
from newsbeat.records import EXTRACTED, Article
from newsbeat.sites import ScriptRunner, Site
from newsbeat.store import SiteRecord, Store, Traits

_BATCH = 100


@dataclass(frozen=True, slots=True)
class Selection:
    outdated: bool = False  # only those that other rules made
    since: date | None = None  # days of publication, both included; an undated story has the day of its first sight
    until: date | None = None
    fetched_since: datetime | None = None

    def takes(self, article: Article, site: Site) -> bool:
        if self.outdated and article.rules == site.rules_version:
            return False
        if self.fetched_since and article.fetched and article.fetched < self.fetched_since:
            return False
        day = (article.published or str(article.first_seen))[:10]
        return str(self.since or "") <= day <= str(self.until or "9")


@dataclass(slots=True)
class Reextraction:
    read: int = 0
    changes: Changes = field(default_factory=Changes)
    unreadable: list[str] = field(default_factory=list)  # ids; these articles stay as they were
    unscripted: int = 0  # articles on which the site's script failed; they stay as they were too
    rule_misses: Counter[str] = field(default_factory=Counter)
    notes: list[str] = field(default_factory=list)


async def reextract(
    site: Site,
    store: Store,
    scripts: ScriptRunner,
    selection: Selection,
    *,
    dry_run: bool = False,
    on_article: Callable[[], None] = lambda: None,
) -> Reextraction:
    """Reads each chosen page, learns the furniture from all pages, and reads again those that this affects."""
    result, record = Reextraction(), store.sites.get(site.name)
    rereader = _Rereader(store, SiteScript(scripts, site, result.notes), result, dry_run=dry_run)
    passages, chosen = dict(reversed(list(store.articles.passages(site.name)))), []
    site = as_learnt(site, record)
    for old in store.articles.each(site.name):
        on_article()
        key = old.id or ""
        if selection.takes(old, site) and (again := await rereader.reread(old, site, passages.get(key))):
            new, passages[key] = again
            chosen.append(key)
            result.rule_misses.update(site.rules.missed(new))
    rereader.flush()
    result.read, furniture = len(chosen), frozenset(extraction.learn_furniture((), passages.values()))
    site = as_learnt(site, replace(record, furniture=furniture))
    for key in chosen if furniture != record.furniture else ():
        if extraction.has_any(passages[key], furniture ^ record.furniture) and (stored := store.articles.get(key)):
            await rereader.reread(stored, site, passages[key])
    rereader.flush()
    if not dry_run and chosen:
        last = next(reversed(passages))
        store.sites.put(replace(store.sites.get(site.name), furniture=furniture, learnt_up_to=last))
    return result


def as_learnt(site: Site, record: SiteRecord) -> Site:
    """The site with what was learnt of it in its rules."""
    if (site.rules.furniture, site.rules.learnt) == (record.furniture, record.learnt):
        return site
    return replace(site, rules=replace(site.rules, furniture=record.furniture, learnt=record.learnt))


async def with_furniture_learnt(record: SiteRecord, site: Site, store: Store, script: SiteScript) -> SiteRecord:
    """Takes in the articles stored since the last time, and takes what they show to be furniture out of all."""
    newest_first = store.articles.passages(site.name)
    fresh = list(takewhile(lambda each: each[0] != record.learnt_up_to, newest_first))
    if not fresh:
        return record
    earlier = [
        passages
        for _, passages in islice(store.articles.passages(site.name), len(fresh), len(fresh) + extraction.WINDOW)
    ]
    new = (
        extraction.learn_furniture(reversed(earlier), (passages for _, passages in reversed(fresh))) - record.furniture
    )
    record = replace(record, furniture=record.furniture | new, learnt_up_to=fresh[0][0])
    rereader = _Rereader(store, script, Reextraction(), only=("body",))
    for key, passages in store.articles.passages(site.name) if new else ():
        if extraction.has_any(passages, new) and (old := store.articles.get(key)):
            await rereader.reread(old, as_learnt(site, record), passages)
    rereader.flush()
    return record


class _Rereader:
    def __init__(
        self,
        store: Store,
        script: SiteScript,
        result: Reextraction,
        *,
        dry_run: bool = False,
        only: tuple[str, ...] = EXTRACTED,
    ) -> None:
        self._articles, self._script, self._result = store.articles, script, result
        self._dry_run, self._only = dry_run, only
        self._batch: list[tuple[Article, Traits]] = []

    async def reread(self, old: Article, site: Site, passages: bytes | None) -> tuple[Article, bytes] | None:
        """The new article and its passages. Earlier revisions follow, so that they differ by the edits alone."""
        if (again := await self._read(old, site)) is None:
            return None
        self._result.changes.note(old, again[0])
        if not self._dry_run:
            for earlier in self._articles.earlier(old.id or "") if old.revision > 1 else ():
                if (earlier_again := await self._read(earlier, site)) and earlier_again[0] != earlier:
                    self._batch.append((earlier_again[0], Traits()))
            if again != (old, passages):
                self._write(old, *again)
        await asyncio.sleep(0)
        return again

    def flush(self) -> None:
        self._articles.update(self._batch)
        self._batch = []

    async def _read(self, old: Article, site: Site) -> tuple[Article, bytes] | None:
        page = self._articles.page(old.id or "", old.revision)
        try:
            reading = extraction.read_page(page, site.rules) if page else None
        except MarkupError:
            reading = None
        if page is None or reading is None:
            self._result.unreadable.append(old.id or "")
            return None
        new = await finished(page, reading, site, self._script)
        if new.rules is None:
            self._result.unscripted += 1
            return None
        return _updated(old, new, self._only), reading.passages

    def _write(self, old: Article, new: Article, passages: bytes) -> None:
        traits = Traits((), passages)
        if new.body != old.body:
            profile = Profile(new)
            new.story, traits = find_story(profile, self._articles), profile.traits(passages)
        self._batch.append((new, traits))
        if len(self._batch) >= _BATCH:
            self.flush()


def _updated(old: Article, new: Article, names: tuple[str, ...]) -> Article:
    values = {name: getattr(new, name) for name in names}
    if names == EXTRACTED:
        return replace(old, sources=new.sources, rules=new.rules, **values)
    kept = {name: source for name, source in old.sources.items() if name not in names}
    return replace(old, sources=kept | {name: new.sources[name] for name in names if name in new.sources}, **values)
