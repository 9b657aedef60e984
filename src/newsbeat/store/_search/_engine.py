"""Answers from a back end's index, and from the articles themselves where the index is behind."""

import heapq
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import islice, takewhile

from newsbeat.errors import StoreError, UsageError
from newsbeat.records import Article
from newsbeat.store._interface import Articles
from newsbeat.store._reading_records import UNFILTERED, Changes, Filters, Results
from newsbeat.store._search._bookmarks import (
    arrival_token,
    cursor_at,
    page_token,
    read_arrival_token,
    read_cursor,
    read_page_token,
)
from newsbeat.store._search._document import text_of, when
from newsbeat.store._search._index import Feed, Index
from newsbeat.store._search._matching import Rank, Wanted, Weights, most_without, rarity, score
from newsbeat.store._search._query import Query, Term, parse

_BATCH = 200
_COMMON = 20_000  # a term's articles are counted no further


class Engine:
    def __init__(self, articles: Articles, feed: Feed, index: Index) -> None:
        self._articles, self._feed, self._index = articles, feed, index

    def find(
        self,
        query: str = "",
        filters: Filters = UNFILTERED,
        *,
        newest: bool = False,
        limit: int = 20,
        after: str | None = None,
    ) -> Results:
        if limit < 1:
            raise UsageError(f"A page must hold at least 1 article, not {limit}.")
        wanted, limit = _wanted(query, filters), min(limit, 2**31 - 2)
        if wanted.query.wordless:
            return Results([], None)
        terms = () if newest else wanted.query.terms
        search = repr((wanted, terms))
        below, weights = read_page_token(search, after, len(terms)) if after else (None, None)
        self.catch_up()
        weights = self._rarities(terms) if weights is None else weights
        ranks = self._ranks(wanted, dict(zip(terms, weights, strict=True)), below, limit + 1)
        found = self._feed.load([rank.id for rank in ranks[:limit]])
        token = page_token(search, ranks[limit - 1], weights) if len(ranks) > limit else None
        return Results([found[rank.id] for rank in ranks[:limit] if rank.id in found], token)

    def count(self, query: str = "", filters: Filters = UNFILTERED, *, most: int = 10_000) -> int:
        wanted = _wanted(query, filters)
        if wanted.query.wordless or most < 1:
            return 0
        return self._index.count(wanted, most) if self.catch_up() else len(self._ranks(wanted, {}, None, most))

    def each(self, query: str = "", filters: Filters = UNFILTERED) -> Iterator[Article]:
        wanted, reached = _wanted(query, filters), 0
        while _needs_the_index(wanted) and self.catch_up():
            if wanted.query.wordless or not (hits := self._index.arrived(wanted, reached, _BATCH)):
                return
            found, reached = self._feed.load([key for _, key in hits]), hits[-1][0]
            yield from (found[key] for _, key in hits if key in found)
        while rows := self._feed.arrived(reached, wanted.filters.sites, _BATCH):
            reached = rows[-1][0]
            yield from (article for _, article in rows if wanted.takes(article))

    def latest(
        self, query: str = "", filters: Filters = UNFILTERED, *, after: str | None = None
    ) -> Iterator[tuple[Article, str]]:
        search = repr(wanted := _wanted(query, filters))
        found = self._latest(wanted, read_arrival_token(search, after))
        return ((article, arrival_token(search, number)) for number, article in found)

    def changes(
        self, cursor: str | None, query: str = "", filters: Filters = UNFILTERED, *, most: int | None = None
    ) -> Changes:
        identity, head = self._feed.identity(), self._feed.head()
        start = 0 if cursor is None else read_cursor(cursor, identity, head)
        end = head if most is None else min(head, start + most)
        changed = filter(_wanted(query, filters).takes, self._feed.between(start, end))
        return Changes(changed, cursor_at(identity, end), end < head)

    def catch_up(self, most: int | None = None, on_progress: Callable[[int], None] | None = None) -> bool:
        done = 0
        # The store may be locked, full or read-only. If it cannot be read either, the search itself says so.
        with suppress(StoreError):
            while most is None or done < most:
                if not (step := self._index.advance()):
                    return True
                done += step
                if on_progress:
                    on_progress(done)
        return False

    def behind(self) -> int:
        return self._index.behind()

    def _latest(self, wanted: Wanted, before: int) -> Iterator[tuple[int, Article]]:
        if wanted.query.wordless:
            return
        if _needs_the_index(wanted) and self.catch_up():
            while hits := self._index.latest(wanted, before, _BATCH):
                found, before = self._feed.load([key for _, key in hits]), hits[-1][0]
                yield from ((number, found[key]) for number, key in hits if key in found)
            return
        while rows := self._feed.latest(before, wanted.filters.sites, _BATCH):
            before = rows[-1][0]
            yield from ((number, article) for number, article in rows if article and wanted.takes(article))

    def _rarities(self, terms: tuple[Term, ...]) -> list[int]:
        if len(terms) < 2:
            return [1] * len(terms)
        having = [self._index.count(Wanted(Query(((term,),)), UNFILTERED), _COMMON) for term in terms]
        for article in self._index.unindexed():
            whole = text_of(article).whole
            having = [count + term.is_in(whole) for count, term in zip(having, terms, strict=True)]
        articles = sum(self._articles.count().values())
        return [rarity(min(count, _COMMON), articles) for count in having]

    def _ranks(self, wanted: Wanted, weights: Weights, below: Rank | None, limit: int) -> list[Rank]:
        judged: set[str | None] = set()
        best: list[Rank] = []
        for article in self._index.unindexed():
            if article.id not in judged and (rank := _rank(article, wanted, weights)) and (not below or rank < below):
                (heapq.heappush if len(best) < limit else heapq.heappushpop)(best, rank)
            judged.add(article.id)
        indexed = self._indexed(wanted, weights, below, limit + min(len(judged), 50 * _BATCH))
        return heapq.nlargest(limit, [*best, *islice((rank for rank in indexed if rank.id not in judged), limit)])

    def _indexed(self, wanted: Wanted, weights: Weights, below: Rank | None, batch: int) -> Iterator[Rank]:
        """The few with the rarest term in their title often fill the page. The others are then not scored."""
        if weights:
            rarest = max(weights, key=weights.__getitem__)
            bar = most_without(rarest, weights)
            titled = self._pages(replace(wanted, in_title=rarest), weights, below, batch)
            for rank in takewhile(lambda rank: rank.score > bar, titled) if not below or below.score > bar else ():
                yield (below := rank)
        yield from self._pages(wanted, weights, below, batch)

    def _pages(self, wanted: Wanted, weights: Weights, below: Rank | None, batch: int) -> Iterator[Rank]:
        while True:
            yield from (ranks := self._index.ranked(wanted, weights, below, batch))
            if len(ranks) < batch:
                return
            below = ranks[-1]


def _wanted(query: str, filters: Filters) -> Wanted:
    """A name from a command line may hold bytes that no database takes as text."""
    sites = tuple(site.encode(errors="replace").decode() for site in filters.sites)
    return Wanted(parse(query), replace(filters, sites=sites))


def _needs_the_index(wanted: Wanted) -> bool:
    return wanted.has_words or replace(wanted.filters, sites=()) != UNFILTERED


def _rank(article: Article, wanted: Wanted, weights: Weights) -> Rank | None:
    if not wanted.takes(article):
        return None
    return Rank(score(text_of(article), weights) if weights else 0, when(article)[1], article.id or "")
