"""Re-extracts one site: under today's rules, and without the boilerplate that its stories turn out to share."""

import asyncio
from collections import Counter
from collections.abc import AsyncGenerator, Callable, Iterable, Iterator
from contextlib import aclosing
from datetime import date, datetime
from functools import partial
from itertools import islice, takewhile

from msgspec import Struct, field

from newsbeat import extraction
from newsbeat._structs import replace
from newsbeat.dedup.duplicates import ArticleFeatures, find_story
from newsbeat.records import EXTRACTED, Article, is_outdated
from newsbeat.reextract.changes import Changes
from newsbeat.reextract.rereading import Failure, ReadPage, Reread, read_again
from newsbeat.runtime.scripting import SiteScript
from newsbeat.sites import ScriptRunner, Site
from newsbeat.store import Fingerprint, SiteRecord, Store

_BATCH = 100
_OF_THE_TEXT = ("body", "links")

# Gives each article back in order, with what was read of its page elsewhere, if anything.
ReadAhead = Callable[[Site, Iterable[Article]], AsyncGenerator[tuple[Article, Reread | None], None]]


class Selection(Struct, frozen=True):
    outdated: bool = False  # only those that other rules or an older extractor made
    since: date | None = None  # days of publication, both included; an undated story has the day of its first sight
    until: date | None = None
    fetched_since: datetime | None = None
    sample: tuple[str, ...] | None = None  # ids; the boilerplate is then taken as it was last learnt

    def takes(self, article: Article, site: Site) -> bool:
        if self.outdated and article.rules == site.rules_version and not is_outdated(article):
            return False
        if self.fetched_since and article.fetched and article.fetched < self.fetched_since:
            return False
        day = (article.published or str(article.first_seen))[:10]
        return str(self.since or "") <= day <= str(self.until or "9")


class Reextraction(Struct):
    read: int = 0
    changes: Changes = field(default_factory=Changes)
    unreadable: list[str] = field(default_factory=list)  # ids; these articles stay as they were
    pruned: int = 0  # revisions without a page, which is no fault
    unscripted: int = 0  # articles on which the site's script failed; they stay as they were too
    rule_misses: Counter[str] = field(default_factory=Counter)
    notes: list[str] = field(default_factory=list)


class Boilerplate(Struct, frozen=True):
    passages: frozenset[int]
    up_to: str  # the last article that was taken into account

    def save(self, site: str, store: Store) -> None:
        """Only for the holder of the site's lease."""
        store.sites.put(replace(store.sites.get(site), furniture=self.passages, learnt_up_to=self.up_to))


async def read_nothing_ahead(site: Site, articles: Iterable[Article]) -> AsyncGenerator[tuple[Article, None], None]:
    for article in articles:
        yield article, None


async def reextract(
    site: Site,
    store: Store,
    scripts: ScriptRunner,
    selection: Selection,
    *,
    dry_run: bool = False,
    on_article: Callable[[], None] = lambda: None,
) -> Reextraction:
    """In this process, which must hold the site's lease."""
    result = Reextraction()
    if boilerplate := await reread_site(
        site, store, scripts, selection, result, dry_run=dry_run, on_article=on_article
    ):
        boilerplate.save(site.name, store)
    return result


async def reread_site(
    site: Site,
    store: Store,
    scripts: ScriptRunner,
    selection: Selection,
    result: Reextraction,
    *,
    dry_run: bool,
    on_article: Callable[[], None],
    ahead: ReadAhead = read_nothing_ahead,
    read_page: ReadPage | None = None,
) -> Boilerplate | None:
    """Reads each chosen page, learns the boilerplate from all pages, and reads again those that this affects."""
    record = store.sites.get(site.name)
    rereader = _Rereader(store, SiteScript(scripts, site, result.notes), result, dry_run=dry_run, read_page=read_page)
    newest_first = () if selection.sample is not None else store.articles.passages(site.name, with_imported=True)
    passages, chosen = dict(reversed(list(newest_first))), []
    site = as_learnt(site, record)
    async with aclosing(ahead(site, _chosen(site, store, selection, on_article))) as articles:
        async for old, early in articles:
            key = old.id or ""
            if again := await rereader.reread(old, site, passages.get(key), early):
                new, passages[key] = again
                chosen.append(key)
                result.rule_misses.update(site.rules.missed(new))
    rereader.flush()
    result.read = len(chosen)
    if selection.sample is not None:
        return None
    boilerplate = extraction.learn_boilerplate((), passages.values())
    site, difference = as_learnt(site, replace(record, furniture=boilerplate)), boilerplate ^ record.furniture
    affected = (key for key in chosen if difference and extraction.has_boilerplate(passages[key], difference))
    async with aclosing(ahead(site, filter(None, map(store.articles.get, affected)))) as articles:
        async for old, early in articles:
            await rereader.reread(old, site, passages[old.id or ""], early)
    rereader.flush()
    return Boilerplate(boilerplate, next(reversed(passages))) if chosen and not dry_run else None


def _chosen(site: Site, store: Store, selection: Selection, on_article: Callable[[], None]) -> Iterator[Article]:
    sample = selection.sample
    for article in store.articles.each(site.name) if sample is None else filter(None, map(store.articles.get, sample)):
        on_article()
        if selection.takes(article, site):
            yield article


def as_learnt(site: Site, record: SiteRecord) -> Site:
    """The site with what was learnt of it in its rules."""
    if (site.rules.furniture, site.rules.learnt) == (record.furniture, record.learnt):
        return site
    return replace(site, rules=replace(site.rules, furniture=record.furniture, learnt=record.learnt))


async def with_boilerplate_learnt(
    record: SiteRecord, site: Site, store: Store, script: SiteScript, *, with_imported: bool = False
) -> SiteRecord:
    """Takes in the articles stored since the last time, and takes what they show to be boilerplate out of all."""
    newest_first = partial(store.articles.passages, site.name, with_imported=with_imported)
    fresh = list(takewhile(lambda each: each[0] != record.learnt_up_to, newest_first()))
    if not fresh:
        return record
    earlier = [passages for _, passages in islice(newest_first(), len(fresh), len(fresh) + extraction.WINDOW)]
    learnt = extraction.learn_boilerplate(reversed(earlier), (each for _, each in reversed(fresh)), record.furniture)
    record, new = replace(record, furniture=learnt, learnt_up_to=fresh[0][0]), learnt ^ record.furniture
    # Under another headline, the text, the byline and the date are looked for elsewhere too.
    bodies, all_fields = (_Rereader(store, script, Reextraction(), only=names) for names in (_OF_THE_TEXT, EXTRACTED))
    for key, passages in store.articles.passages(site.name, with_imported=True) if new else ():
        if extraction.has_boilerplate(passages, new) and (old := store.articles.get(key)):
            rereader = all_fields if extraction.has_shared_field(passages, new) else bodies
            await rereader.reread(old, as_learnt(site, record), passages)
    bodies.flush()
    all_fields.flush()
    return record


async def reread_earlier(article_id: str, site: Site, store: Store, script: SiteScript) -> None:
    """After a new revision: those before it are read as it was, so that they differ by the edits alone."""
    for old in reversed(store.articles.earlier(article_id)):
        if not isinstance(again := await read_again(article_id, old.revision, site, store.articles, script), Reread):
            continue
        if (new := _updated(old.without_keys(site.keys), again.article, EXTRACTED)) == old:
            return  # nothing has changed since the ones before it were read
        store.articles.update([(new, Fingerprint())])


class _Rereader:
    def __init__(
        self,
        store: Store,
        script: SiteScript,
        result: Reextraction,
        *,
        dry_run: bool = False,
        only: tuple[str, ...] = EXTRACTED,
        read_page: ReadPage | None = None,
    ) -> None:
        self._articles, self._script, self._result = store.articles, script, result
        self._dry_run, self._only, self._read_page = dry_run, only, read_page
        self._batch: list[tuple[Article, Fingerprint]] = []

    async def reread(
        self, old: Article, site: Site, passages: bytes | None, early: Reread | None = None
    ) -> tuple[Article, bytes] | None:
        """The new article and its passages. Earlier revisions follow, so that they differ by the edits alone."""
        if (again := await self._read(old, site, early)) is None:
            return None
        self._result.changes.note(old.without_keys(site.keys), again[0])
        if not self._dry_run:
            for earlier in self._articles.earlier(old.id or "") if old.revision > 1 else ():
                if (earlier_again := await self._read(earlier, site)) and earlier_again[0] != earlier:
                    self._batch.append((earlier_again[0], Fingerprint()))
            if again != (old, passages):
                self._write(old, *again)
        await asyncio.sleep(0)
        return again

    def flush(self) -> None:
        self._articles.update(self._batch)
        self._batch = []

    async def _read(self, old: Article, site: Site, early: Reread | None = None) -> tuple[Article, bytes] | None:
        new = early or await read_again(old.id or "", old.revision, site, self._articles, self._script, self._read_page)
        if isinstance(new, Reread):
            return _updated(old.without_keys(site.keys), new.article, self._only), new.passages
        if new is Failure.PRUNED:
            self._result.pruned += 1
        elif new is Failure.UNREADABLE:
            self._result.unreadable.append(old.id or "")
        else:
            self._result.unscripted += 1
        return None

    def _write(self, old: Article, new: Article, passages: bytes) -> None:
        fingerprint = Fingerprint((), passages)
        if new.body != old.body:
            features = ArticleFeatures(new)
            new.story, fingerprint = find_story(features, self._articles), features.fingerprint(passages)
        self._batch.append((new, fingerprint))
        if len(self._batch) >= _BATCH:
            self.flush()


def _updated(old: Article, new: Article, names: tuple[str, ...]) -> Article:
    values = {name: getattr(new, name) for name in names}
    if names == EXTRACTED:
        return replace(old, sources=new.sources, rules=new.rules, extractor=new.extractor, **values)
    kept = {name: source for name, source in old.sources.items() if name not in names}
    return replace(old, sources=kept | {name: new.sources[name] for name in names if name in new.sources}, **values)
