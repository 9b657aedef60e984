"""Stores what was read, a batch in one commit, and logs each capture.

No link is stored, so that a site's rounds find, page through and count its listings as if nothing had been imported.
"""

import asyncio
import logging
from collections import defaultdict
from collections.abc import Collection, Sequence
from datetime import UTC, datetime, timedelta
from functools import partial
from itertools import islice
from typing import Any

from newsbeat import extraction
from newsbeat._structs import replace
from newsbeat.collect.page_fetch import CUT_SHORT
from newsbeat.collect.page_reading import read_slimmed
from newsbeat.collect.stories.saving import is_lesser, is_original_of, settled
from newsbeat.dedup.duplicates import find_duplicate, may_be_a_notice, stands_in
from newsbeat.errors import StoreError
from newsbeat.health import fetch_time
from newsbeat.importing.captures import Capture, Doubts, Item, Outcome, Tally
from newsbeat.importing.history import History
from newsbeat.importing.site_choice import SiteChoice
from newsbeat.importing.workers import features_of
from newsbeat.records import IMPORTED_STORY, RESERVATIONS, Article
from newsbeat.reextract.site_job import reread_earlier, with_boilerplate_learnt
from newsbeat.runtime.scripting import SiteScript, finished
from newsbeat.runtime.services import Services
from newsbeat.sites import Site
from newsbeat.store import CAPTURES, PRUNED, CaptureLog, LinkRecord, LinkState, LoggedCapture, Store
from newsbeat.urls.addresses import address_id

log = logging.getLogger("newsbeat.collect")

_FEWEST, _MOST = 8, 2000  # new stories, after which a site's boilerplate is learnt again
_MOST_DOUBTS = 10_000
_SITES_AT_ONCE = 64
_MOST_REFUSED = 50  # captures that are remembered of an address that has given no story


class Saver:
    def __init__(self, services: Services, sites: SiteChoice, tally: Tally) -> None:
        self._services, self._store, self._sites, self._tally = services, services.store, sites, tally
        self._logs = services.store.records(CAPTURES)
        self._scripts: dict[str, SiteScript] = {}
        self._learnt_at: dict[str, int] = {}  # by site: how many new stories it had then
        self.notes = defaultdict[str, list[str]](list)  # by site
        self.doubts: Doubts = {}
        self.met: set[str] = set()  # sites of which a story was met, new or not

    def script(self, site: Site) -> SiteScript:
        if site.script is None:
            return SiteScript(self._services.scripts, site, [])
        if site.name not in self._scripts:
            self._scripts[site.name] = SiteScript(self._services.scripts, site, self.notes[site.name])
        return self._scripts[site.name]

    async def save(self, items: Sequence[Item]) -> None:
        """Afterwards each has its outcome as its reason."""
        by_site = defaultdict[str, list[Item]](list)
        for item in items:
            if item.fetched:
                await self._finish(item)
                by_site[item.site].append(item)
        rest = [item for item in items if not item.fetched and item.capture.url and not item.is_logged]
        async with asyncio.TaskGroup() as group:
            for name, stories in by_site.items():
                group.create_task(self._save_stories(name, stories))
        if rest:
            await self._services.writes.enter(partial(self._write, "", rest))
        self._tally.outcomes.update(item.reason for item in items)
        for item in items:
            if item.reason == Outcome.NEW and item.fetched and item.article:
                self.doubts[item.article] = item.fetched.reading.doubt
        if len(self.doubts) > 2 * _MOST_DOUBTS:
            self.doubts = dict(islice(self.doubts.items(), _MOST_DOUBTS, None))

    async def learn_all(self) -> None:
        """Also what an import that was stopped has left to learn."""
        names = sorted(self.met)
        for start in range(0, len(names), _SITES_AT_ONCE):
            async with asyncio.TaskGroup() as group:
                for name in filter(self._has_more_to_learn, names[start : start + _SITES_AT_ONCE]):
                    group.create_task(self._save_stories(name, []))

    async def _finish(self, item: Item) -> None:
        site, fetched = self._sites.site(item.site), item.fetched
        assert fetched is not None
        boilerplate, passages = site.rules.furniture, fetched.reading.passages
        if hash(boilerplate) != item.boilerplate and extraction.depends_on(passages, boilerplate):
            item.fetched = fetched = replace(read_slimmed(fetched, site), missing=fetched.missing)
            item.features = None
        if site.script or site.keys or item.features is None:
            item.features = features_of(
                await finished(fetched.page, fetched.reading, site, self.script(site)), site.name
            )
        else:
            item.features.article.rules = site.rules_version
        item.features.article.reservations = [name for name in RESERVATIONS if fetched.reservations.get(name)]

    async def _save_stories(self, name: str, items: list[Item]) -> None:
        """Under the site's lease, which is all that keeps a round's writes apart from these."""
        leases, tally = self._services.leases, self._tally
        tally.waiting_for.add(name)
        await leases.hold_site(name)
        tally.waiting_for.discard(name)
        try:
            outdated = await self._services.writes.enter(partial(self._write, name, items)) if items else []
            self.met.add(name)
            if new := sum(item.reason == Outcome.NEW for item in items):
                tally.new[name] += new
            for key in outdated:
                await reread_earlier(key, site := self._sites.site(name), self._store, self.script(site))
            before = self._learnt_at.get(name, 0)
            if not items or tally.new[name] - before >= min(max(before, _FEWEST), _MOST):
                await self._learn(name)
        finally:
            leases.release_site(name)
            await asyncio.sleep(0)

    def _has_more_to_learn(self, name: str) -> bool:
        latest = [key for key, _ in islice(self._store.articles.passages(name, with_imported=True), 2)]
        return (
            len(latest) > 1
            and not (record := self._store.sites.get(name)).last_round
            and record.learnt_up_to != latest[0]
        )

    async def _learn(self, name: str) -> None:
        """A site that is collected learns from its rounds alone."""
        self._learnt_at[name], record, site = self._tally.new[name], self._store.sites.get(name), self._sites.site(name)
        if record.last_round is None:
            learnt = await with_boilerplate_learnt(record, site, self._store, self.script(site), with_imported=True)
            await self._services.leases.hold_site(name)
            if (record := self._store.sites.get(name)).last_round is None:
                self._store.sites.put(replace(record, furniture=learnt.furniture, learnt_up_to=learnt.learnt_up_to))
                self._sites.learnt(learnt)

    def _write(self, name: str, items: list[Item]) -> list[str]:
        """Gives the articles whose earlier revisions were read under other rules."""
        ids = {each for item in items for each in (item.capture.id, _story_id(item))}
        batch = _Batch(self._store, ids, self._store.links.get(ids) if name else {})
        for item in items:
            try:
                if item.fetched:
                    item.reason = batch.store_story(item, self._sites.site(name))
            except StoreError:
                raise
            except Exception as error:  # a fault of ours must cost this page alone
                log.warning("%s: a page could not be compared: %r. Please report it.", name, error)
                item.refused("extraction_error", is_final=False)
            batch.note(item)
        self._logs.put(batch.changed)  # last, since they say that there is nothing more to do
        return batch.outdated


def was_imported(capture: Capture, known: CaptureLog | None, rules: str) -> LoggedCapture | None:
    """Its entry, if nothing else could come of it now. `rules` is the hash of those that would judge it."""
    logged = _entry_for(capture, known) if known else None
    return logged if logged and logged.is_final and logged.rules in ("", rules) else None


def _entry_for(capture: Capture, known: CaptureLog) -> LoggedCapture | None:
    time = capture.time.timestamp()
    alike = (each for each in known.captures if each.digest == capture.digest)
    return next((each for each in alike if each.time == time or not capture.is_dated), None)


def _story_id(item: Item) -> str:
    return item.story_id or (address_id(item.fetched.page.url) if item.fetched else item.capture.id)


class _Batch:
    def __init__(self, store: Store, ids: Collection[str], links: dict[str, LinkRecord]) -> None:
        self._store, self._links = store, links
        self._logs = {key: CaptureLog(id=key) for key in ids} | store.records(CAPTURES).get(ids)
        self._changed: set[str] = set()
        self.outdated: list[str] = []

    @property
    def changed(self) -> list[CaptureLog]:
        return [self._logs[key] for key in sorted(self._changed)]

    def store_story(self, item: Item, site: Site) -> str:
        fetched, features, articles, own = item.fetched, item.features, self._store.articles, _story_id(item)
        assert fetched is not None and features is not None
        new, link, logged = features.article, self._links.get(own), self._logs.get(own)
        known = (link and link.article) or (logged and logged.article)
        if (old := articles.get(known or own)) is None:
            if known:
                return PRUNED
            new.id, new.first_seen, new.imported = own, fetched.page.fetched, IMPORTED_STORY
            duplicate = find_duplicate(features, articles)
            new.story, old = duplicate.story or own, duplicate.twin
            if old and may_be_a_notice(old, new):
                return Outcome.DUPLICATE
            if old is None:
                if articles.add(new, fetched.page, features.fingerprint(fetched.reading.passages), _told(link, new)):
                    self._note_story(item, own, is_in_force=not new.partial)
                    return Outcome.NEW
                if (old := articles.get(own)) is None:
                    return "damaged_article"
        return self._store_again(item, site, old)

    def _store_again(self, item: Item, site: Site, old: Article) -> str:
        fetched, features = item.fetched, item.features
        assert fetched is not None and features is not None
        new, history = features.article, History(self._store, site, old, fetched, features)
        is_elsewhere = address_id(old.url) != address_id(new.url)
        lacks_start = is_elsewhere and old.imported == IMPORTED_STORY and old.id == address_id(new.url) and old.partial
        if lacks_start or (is_elsewhere and not is_lesser(fetched, old) and is_original_of(new, old)):
            is_free = old.imported == IMPORTED_STORY and old.revision == 1
            if is_better := is_free or fetch_time(old) <= fetched.page.fetched:
                history.overwrite(old, with_address=True)
            outcome = Outcome.COMPLETED if is_better and lacks_start else Outcome.DUPLICATE
            self._note_story(item, old.id, is_in_force=False)
        elif is_elsewhere and is_lesser(fetched, old):
            outcome = Outcome.PART if item.story_id else Outcome.DUPLICATE
            self._note_story(item, old.id, is_in_force=False)
        elif stands_in(old, new):
            item.is_final = False
            return extraction.NotStory.ERROR
        else:
            outcome = history.take(self._times_seen(old))
            self._note_story(item, old.id, is_in_force=history.is_in_force)
            is_read_otherwise = (old.rules, old.extractor) != (new.rules, new.extractor)
            self.outdated += [old.id or ""] * (outcome is Outcome.REVISED and is_read_otherwise)
        if outcome is Outcome.UNCHANGED and address_id(fetched.page.url) != item.capture.id:
            return Outcome.PART
        return Outcome.DUPLICATE if outcome is Outcome.UNCHANGED and is_elsewhere else outcome

    def _times_seen(self, old: Article) -> list[datetime]:
        """By imports, and by a round's last recheck."""
        links = self._store.links.get({old.id or "", address_id(old.url)}).values()
        checked = [link.found + timedelta(seconds=link.checked) for link in links if link.checked]
        return [*checked, *(datetime.fromtimestamp(each, UTC) for each in self._log(old.id or "").seen)]

    def _note_story(self, item: Item, article: str | None, *, is_in_force: bool) -> None:
        assert item.fetched is not None
        page, item.article = item.fetched.page, article
        item.is_final = item.fetched.missing is None  # another file may hold the page that it lacks
        if is_in_force:
            self._note_seen(article or "", page.fetched)
        if page.url != item.capture.url:
            self._change(address_id(page.url), article=article)
        for part in page.parts:
            self._change(address_id(part.url), article=article, is_part=True)

    def _note_seen(self, article: str, time: datetime) -> None:
        self._change(article, seen=tuple(sorted({*self._log(article).seen, time.timestamp()})))

    def note(self, item: Item) -> None:
        capture, known = item.capture, self._log(item.capture.id)
        if item.reason == Outcome.UNCHANGED and not item.fetched:
            self._note_seen(item.article or "", capture.time)
        reason = _why_not_whole(item) if item.article else item.reason
        rules = "" if item.article or reason == PRUNED else item.rules
        entry = LoggedCapture(capture.time.timestamp(), capture.digest, str(reason), rules, item.is_final)
        before = _entry_for(capture, known)
        captures = sorted([*(each for each in known.captures if each is not before), entry], key=lambda each: each.time)
        article = item.article or known.article
        redirect = address_id(capture.redirect) if capture.redirect else known.redirect
        kept = tuple(captures if article else captures[-_MOST_REFUSED:])
        self._change(capture.id, captures=kept, article=article, redirect=redirect)

    def _log(self, key: str) -> CaptureLog:
        if key not in self._logs:
            self._logs[key] = self._store.records(CAPTURES).get([key]).get(key) or CaptureLog(id=key)
        return self._logs[key]

    def _change(self, key: str, **values: Any) -> None:
        if (changed := replace(self._log(key), **values)) != self._logs[key]:
            self._logs[key] = changed
            self._changed.add(key)


def _why_not_whole(item: Item) -> str:
    if item.fetched is None or not item.fetched.page.lacks_part:
        return ""
    return f"part_{item.fetched.missing.reason}" if item.fetched.missing else CUT_SHORT


def _told(link: LinkRecord | None, article: Article) -> list[LinkRecord]:
    """A story that rounds could not get is lost no more. One that they still try for is fetched all the same."""
    if link is None or link.state is LinkState.STORED or link.site != article.site:
        return []
    is_over = link.state is LinkState.DROPPED and not article.partial
    return [settled(link, article.id) if is_over else replace(link, article=article.id)]
