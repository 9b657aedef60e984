"""Puts a capture in its place among a story's revisions, which are in the order of capture."""

from collections.abc import Collection
from datetime import datetime

from newsbeat._structs import replace
from newsbeat.collect.page_reading import Fetched
from newsbeat.collect.stories.revisions import completes, revises, was_slimmed_to_less
from newsbeat.collect.stories.stored import StoredStory
from newsbeat.dedup.duplicates import ArticleFeatures, find_story
from newsbeat.health import fetch_time
from newsbeat.importing.captures import Outcome
from newsbeat.records import IMPORTED_REVISION, IMPORTED_STORY, Article, Page
from newsbeat.sites import Site
from newsbeat.store import Fingerprint, Store


class History:
    """Of one stored story, for one capture of it. A kill between any two writes is mended by a repeat."""

    def __init__(self, store: Store, site: Site, old: Article, fetched: Fetched, features: ArticleFeatures) -> None:
        self._store, self._site, self._old, self._fetched = store, site, old, fetched
        self._features, self._time = features, fetched.page.fetched
        self._is_imported = old.imported == IMPORTED_STORY
        assert old.first_seen is not None
        # A collected story's first sight is part of its site's pace.
        self._first_seen = min(old.first_seen, self._time) if self._is_imported else old.first_seen
        self.is_in_force = not features.article.partial  # whether the revision of its time has its text, afterwards

    def take(self, seen: Collection[datetime]) -> Outcome:
        """`seen` are the times at which the story was as the revision of that time has it."""
        old, time = self._old, self._time
        revisions = [*self._store.articles.earlier(old.id or ""), old] if time <= fetch_time(old) else [old]
        before = next((each for each in reversed(revisions) if fetch_time(each) <= time), None)
        after = next((each for each in revisions if fetch_time(each) > time), None)
        if before and completes(self._site, self._stored(before), self._fetched):
            self.overwrite(before)
            return Outcome.COMPLETED
        if any(not self._differs_from(each) for each in revisions if each is before or fetch_time(each) == time):
            return Outcome.UNCHANGED
        again = [each for each in seen if time < each and (after is None or each < fetch_time(after))]
        if before and again:  # the edit was taken back
            self._insert(replace(before, fetched=min(again)), self._stored(before).page)
        elif after and (outcome := self._merge_with(after)):
            return outcome
        elif after is None:
            self._put(self._features.article, self._fetched.page, old.revision + 1, self._fingerprint)
            return Outcome.REVISED
        self._insert(self._features.article, self._fetched.page)
        return Outcome.REVISED

    def overwrite(self, revision: Article, *, with_address: bool = False) -> None:
        if revision.revision == self._old.revision and revision.partial:  # too little may have been there to tell
            whole = ArticleFeatures(replace(self._features.article, id=revision.id, story=revision.story))
            self._old = replace(self._old, story=find_story(whole, self._store.articles))
        if with_address:
            self._old = replace(self._old, url=self._features.article.url)
        self._move_first_sight()
        self._put(self._features.article, self._fetched.page, revision.revision, self._fingerprint)

    def _merge_with(self, after: Article) -> Outcome | None:
        """If it has the text of the next revision, that is dated back. What a round collected stays as it is."""
        stored = self._stored(after)
        is_fuller = completes(self._site, stored, self._fetched)
        is_fuller &= self._is_imported or not was_slimmed_to_less(stored, self._fetched.page)
        if (not self._is_imported) if is_fuller else self._differs_from(after):
            return None
        new = self._features.article
        is_poorer = (new.partial or new.paywalled or not self._fetched.is_closed) and new.body != after.body
        if self._is_imported and (is_fuller or not is_poorer):
            self.overwrite(after)
        else:
            self.is_in_force = False
            self._move_first_sight()
        return Outcome.COMPLETED if is_fuller else Outcome.UNCHANGED

    def _differs_from(self, revision: Article) -> bool:
        new = self._features.article
        is_same = (revision.title, revision.body) == (new.title, new.body)
        return not is_same and revises(self._site, self._stored(revision), self._fetched)

    def _insert(self, article: Article, page: Page | None) -> None:
        """The later revisions move up, the last first, so that a kill leaves one of them twice and loses none."""
        bundle = self._store.transfer.bundles([key := self._old.id or ""])[key]
        stored, self._old = list(zip(bundle.revisions, bundle.pages, strict=True)), bundle.revisions[-1]
        following = [*bundle.revisions[1:], None]
        wanted = [pair for pair, later in zip(stored, following, strict=True) if not _is_twice(pair[0], later)]
        wanted.insert(sum(fetch_time(each) <= fetch_time(article) for each, _ in wanted), (article, page))
        last, own = max(len(wanted), self._old.revision), replace(bundle.fingerprint, keys=())
        for number, (each, its_page) in zip(range(last, 0, -1), reversed(wanted), strict=False):
            if (self._as_revision(each, number, is_last=number == last), its_page) not in stored:
                self._put(each, its_page, number, own, last=last)

    def _move_first_sight(self) -> None:
        if self._first_seen != self._old.first_seen:
            bundle = self._store.transfer.bundles([key := self._old.id or ""])[key]
            for each, page in zip(bundle.revisions, bundle.pages, strict=True):
                self._put(each, page, each.revision, bundle.fingerprint)

    def _put(self, article: Article, page: Page | None, number: int, fingerprint: Fingerprint, last: int = 0) -> None:
        is_last = number >= (last or self._old.revision)
        article = self._as_revision(article, number, is_last=is_last)
        if is_last:
            self._store.articles.revise(article, page, fingerprint)
        else:
            self._store.articles.put_earlier(article, page)

    def _as_revision(self, article: Article, number: int, *, is_last: bool) -> Article:
        old, mark = self._old, IMPORTED_STORY if self._is_imported else IMPORTED_REVISION
        is_new = article is self._features.article
        return replace(
            article,
            id=old.id,
            site=old.site,
            url=old.url if is_new else article.url,
            first_seen=self._first_seen,
            story=old.story if is_new or is_last else article.story,
            revision=number,
            taken_down=old.taken_down if is_last else article.taken_down,
            imported=mark if is_new or is_last else article.imported,
        )

    def _stored(self, revision: Article) -> StoredStory:
        return StoredStory(revision, self._store.articles)

    @property
    def _fingerprint(self) -> Fingerprint:
        return self._features.fingerprint(self._fetched.reading.passages)


def _is_twice(revision: Article, later: Article | None) -> bool:
    return later is not None and all(
        getattr(revision, name) == getattr(later, name) for name in ("fetched", "title", "body")
    )
