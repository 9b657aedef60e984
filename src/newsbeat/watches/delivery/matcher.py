"""Decides for which watches a changed article is news, and makes the matches of it."""

from collections.abc import Mapping
from datetime import datetime
from functools import cached_property
from typing import TYPE_CHECKING

from newsbeat._structs import replace
from newsbeat.records import IMPORTED_REVISION, Article
from newsbeat.search.filters import Filters
from newsbeat.sites import Home, Masks, Roster, SiteTags
from newsbeat.store import WATCH_REPLACED, Match, Store, WatchCursor
from newsbeat.watches.delivery.fetches import Fetches
from newsbeat.watches.watch import Watch

if TYPE_CHECKING:
    from newsbeat.search.percolator import Percolator
    from newsbeat.search.term_lookup import Findings


class Matcher:
    """For one set of watches and sites. The percolator is made when an article first needs it."""

    def __init__(self, store: Store, home: Home, watches: Mapping[str, Watch], sites: Roster, now: datetime) -> None:
        self._store, self._home, self._sites, self._now = store, home, sites, now
        self._loaded = watches
        self._checked_sites = {*sites.names}
        self._masks = Masks(home, sites)
        self._filters: dict[str, Filters] = {}
        self._percolator: Percolator | None = None
        self._findings: Findings | None = None  # of the last text that matched

    def set_time(self, now: datetime) -> None:
        """A filter such as `since = "7d"` moves with the day."""
        if self._percolator and any(each.filters.since or each.filters.until for each in self._watches.values()):
            if now.replace(minute=0, second=0, microsecond=0) > self._now and self._resolved(now) != self._filters:
                self._percolator = None
        self._now = now

    def news_to(self, article: Article, cursor: WatchCursor, fetches: Fetches) -> list[str]:
        """The watches that match it, and whose first matching text of it a round has just brought."""
        is_new = fetches.is_new(article) and (article.fetched or self._now) >= fetches.first_watch_began
        if not (is_new or article.imported == IMPORTED_REVISION):  # that may cover a text which is new
            return []
        first = dict.fromkeys((name for name in self._matches(article) if name in cursor.began), article)
        for earlier in reversed(self._earlier_texts(article)) if first else ():
            first |= dict.fromkeys(first.keys() & self._matches(replace(earlier, site=article.site)), earlier)
        return [
            name
            for name, text in first.items()
            if fetches.is_new(text) and text.fetched and text.fetched >= cursor.began[name]
        ]

    def _earlier_texts(self, article: Article) -> list[Article]:
        """Oldest first: its revisions, and the partial texts that were completed."""
        key = article.id or ""
        texts = [text for each in self._store.records(WATCH_REPLACED).get([key]).values() for text in each.texts]
        texts += self._store.articles.earlier(key) if article.revision > 1 else ()
        return sorted(texts, key=lambda text: text.revision)

    def match(self, name: str, article: Article, cursor: WatchCursor) -> Match:
        shown = self.shown(article)
        findings = self._findings if self._findings and self._findings.analysed.article == shown else None
        match = match_of(self._watches[name], shown, max(self._now, cursor.began[name]), findings)
        return replace(match, since=max(cursor.looked, cursor.began[name]))

    def shown(self, article: Article) -> Article:
        return self._masks.with_alias(self._masks.article(article))

    def _matches(self, article: Article) -> list[str]:
        if not self._watches:
            return []
        if article.site not in self._checked_sites:
            self._take_site(article.site or "")
        if self._percolator is None:
            from newsbeat.search.percolator import Percolator

            self._filters = self._resolved(self._now)
            self._percolator = Percolator({k: (each.query, self._filters[k]) for k, each in self._watches.items()})
        findings = self._percolator.findings(article)
        if names := self._percolator.matches_in(findings):
            self._findings = findings
        return names

    def _take_site(self, name: str) -> None:
        """Another process may have added and collected it since the sites were loaded here."""
        self._checked_sites.add(name)
        self._masks = Masks(self._home, self._sites)
        if self._has_tags and name in self._home.site_files():
            self._sites, self._percolator = self._home.load_sites(), None
            self._checked_sites.update(self._sites.names)

    @cached_property
    def _watches(self) -> dict[str, Watch]:
        return {name: each for name, each in self._loaded.items() if each.channels or each.webhook}

    @cached_property
    def _has_tags(self) -> bool:
        return any(each.filters.tags for each in self._watches.values())

    def _resolved(self, now: datetime) -> dict[str, Filters]:
        tags = SiteTags(self._sites)
        return {name: each.filters.resolved(tags, now) for name, each in self._watches.items()}


def match_of(watch: Watch, article: Article, now: datetime, findings: "Findings | None" = None) -> Match:
    """`article` is as it may be shown."""
    from newsbeat.search.excerpts import Excerpts, Marked

    sentence = Excerpts(article, watch.query.text, findings).sentence() if watch.channels else Marked("")
    return Match(
        watch=watch.name,
        article=replace(article, body=None, summary=None, links=[], images=[], sources={}),
        sentence=sentence.text,
        marks=sentence.marks,
        found=now,
        since=now,
        channels=tuple(each.key for each in watch.channels),
        webhook=watch.webhook is not None,
    )
