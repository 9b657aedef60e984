"""The matches of one search at one moment, whether the index holds them yet or not."""

import heapq
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice, takewhile
from weakref import WeakKeyDictionary

from tantivy import Order, Query

from newsbeat._structs import replace
from newsbeat.records import Article
from newsbeat.search import scan
from newsbeat.search.filters import Filters
from newsbeat.search.index.compiler import Plan, compiled
from newsbeat.search.index.record_fields import LAST_RECENCY, NUMBER, RECENCY, number_in
from newsbeat.search.index.title_first import title_first
from newsbeat.search.index.view import View
from newsbeat.search.language.tree import EVERYTHING, Node
from newsbeat.search.retrieval import ordering
from newsbeat.search.retrieval.pending import Pending
from newsbeat.search.retrieval.selection import LAST_DAY, Selection
from newsbeat.store import ChangeLog

Hit = tuple[int, Article]  # with its recency, or only with the number of arrival that is part of that

BATCH = 200  # articles read from the store at once
_REFERENCES = 20
_MOST_BY_TITLE = 10_000
_LEAST_COUNTED = 16_000  # articles at a time; a union of queries looks 4,096 ahead in each segment anyway
_LAST_PLANS = WeakKeyDictionary[View, tuple[Node, Plan]]()


class Matches:
    """The orders give candidates, as numbers. `loaded` makes matches of them."""

    def __init__(self, changes: ChangeLog, view: View, root: Node, filters: Filters, *, ranked: bool = False) -> None:
        self.changes, self._root = changes, root
        self.selections = [main := Selection.of(_plan(root, view), filters, view.searcher, view.schema, view.current)]
        self._pending, self._references = None, list[ordering.Scored]()
        if view.pending_count:
            self._references = ordering.scored(main, main.query(), _REFERENCES) if ranked else []
            references = changes.numbered([number_in(recency) for _, recency in self._references])
            self._pending = Pending(view, root, filters, references)
            self.selections.append(self._pending.selection)
        self._exact = all(each.certain is None for each in self.selections)

    def best(self, wanted: int) -> Iterator[int]:
        hits = self._best_indexed(wanted)
        if self._pending:
            others = ordering.best(self._pending.selection, wanted)
            hits = heapq.merge(
                hits, self._pending.rescaled(others, [each for each, _ in self._references]), reverse=True
            )
        return (recency for _, recency in hits)

    def newest(self, highest: int, wanted: int) -> Iterator[int]:
        return _merged([ordering.newest(each, highest, wanted) for each in self.selections], reverse=True)

    def oldest(self, lowest: int, limit: int) -> list[int]:
        """The first recencies from `lowest` up."""
        queries = ((each, each.query(each.between(RECENCY, lowest, LAST_RECENCY))) for each in self.selections)
        found = (ordering.sorted_by(each, query, RECENCY, limit, Order.Asc) for each, query in queries)
        return list(islice(heapq.merge(*found), limit))

    def among(self, numbers: Sequence[int]) -> list[int]:
        """The recencies of the articles with these numbers of arrival, in the same order."""
        found = {
            number_in(recency): recency
            for each in (self.selections if numbers else ())
            for recency in ordering.sorted_by(each, each.query(each.among(NUMBER, numbers)), RECENCY, len(numbers))
        }
        return [found[number] for number in numbers if number in found]

    def arrived(self, first: int, last: int, wanted: int, *, backwards: bool = False) -> Iterator[int]:
        orders = [ordering.arrived(each, first, last, wanted, backwards=backwards) for each in self.selections]
        return _merged(orders, reverse=backwards)

    def loaded(self, candidates: Iterable[int], wanted: int = BATCH) -> Iterator[list[Hit]]:
        """In batches, of which the first is no larger than need be."""
        rest, size = iter(candidates), min(wanted, BATCH)
        while batch := list(islice(rest, size)):
            sure = self._certain_among(batch)
            yield [hit for hit in self._hits(batch) if hit[0] in sure or scan.matches(self._root, hit[1])]
            size = min(2 * size, BATCH)

    def confirmed(self, candidates: list[int]) -> Iterator[int]:
        for at in range(0, len(candidates), BATCH):
            yield from (sure := self._certain_among(batch := candidates[at : at + BATCH]))
            yield from self._scanned([each for each in batch if each not in sure])

    def exact_queries(self) -> Iterator[tuple[Selection, Query]]:
        """Together they select every match once, and nothing else."""
        for sure, doubtful in map(Selection.divided, self.selections):
            yield sure, sure.query()
            yield from ((sure, sure.among(NUMBER, numbers)) for numbers in self._matches_among(doubtful))

    def count(self, most: int | None) -> int:
        total = 0
        for part in (part for each in self.selections for part in self._counts(each, most)):
            total += part
            if most is not None and total >= most:
                return most
        return total

    def _best_indexed(self, wanted: int) -> Iterator[ordering.Scored]:
        """Those that have a common phrase in their title often fill the page. No body's positions are then read."""
        main, given = self.selections[0], set[int]()
        if titled := title_first(self._root, main.schema, main.searcher):
            hits = ordering.best(replace(main, words=titled.query), wanted)
            for hit in islice(takewhile(lambda hit: hit[0] > titled.ceiling, hits), _MOST_BY_TITLE):
                given.add(hit[1])
                yield hit
        yield from (hit for hit in ordering.best(main, wanted) if hit[1] not in given)

    def _counts(self, selection: Selection, most: int | None) -> Iterator[int]:
        """They add up to the count. The first ones cost little, and often reach `most`."""
        (sure, doubtful), counted = selection.divided(), 0
        last, seen, span = LAST_DAY, 0, max(2 * (most or 0), _LEAST_COUNTED)
        while most and seen + span < 0.6 * sure.searcher.num_docs and (window := sure.window(last, span)):
            yield (found := sure.count(sure.query(window=window)))
            if not found:
                break
            counted, seen, last = counted + found, seen + window.articles, window.first - 1
            span = max(5 * (most - counted) * seen // (4 * counted), 2 * most)
        yield sure.count(sure.query()) - counted
        yield from map(len, self._matches_among(doubtful))

    def _matches_among(self, doubtful: Selection | None) -> Iterator[list[int]]:
        if doubtful:
            numbers = ordering.arrived(doubtful, 0, self.changes.last_arrival(), 8 * BATCH, backwards=False)
            while batch := list(islice(numbers, BATCH)):
                yield self._scanned(batch)

    def _certain_among(self, candidates: list[int]) -> set[int]:
        if self._exact:
            return set(candidates)
        by_number, sure = {number_in(each): each for each in candidates}, set[int]()
        for each, _ in map(Selection.divided, self.selections):
            query = each.query(each.among(NUMBER, by_number))
            sure.update(by_number[number] for number in ordering.sorted_by(each, query, NUMBER, len(by_number)))
        return sure

    def _scanned(self, candidates: list[int]) -> list[int]:
        return [each for each, article in self._hits(candidates) if scan.matches(self._root, article)]

    def _hits(self, candidates: list[int]) -> list[Hit]:
        """Less those that are damaged, or were dropped a moment ago."""
        numbers = [number_in(each) for each in candidates]
        found = self.changes.numbered(numbers) if numbers else {}
        return [(each, found[number]) for each, number in zip(candidates, numbers, strict=True) if number in found]


def _plan(root: Node, view: View) -> Plan | None:
    """A page is mostly followed by its count, and a collapsed feed asks the same of each story."""
    if root == EVERYTHING:
        return None
    if (last := _LAST_PLANS.get(view)) is None or last[0] != root:
        last = _LAST_PLANS[view] = root, compiled(root, view.schema, view.searcher)
    return last[1]


def _merged(orders: list[Iterator[int]], *, reverse: bool) -> Iterator[int]:
    return orders[0] if len(orders) == 1 else heapq.merge(*orders, reverse=reverse)
