"""The matches of a search in the order asked for: as pages, or as one stream."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice

from newsbeat._structs import replace
from newsbeat.records import Article
from newsbeat.search.index.record_fields import LAST_RECENCY, number_in
from newsbeat.search.results import Copies
from newsbeat.search.retrieval.collapsing import Collapser
from newsbeat.search.retrieval.matches import Matches
from newsbeat.search.retrieval.page_tokens import MOST_RANKED, Position

Entry = tuple[int, Article, Copies | None]  # with its recency


def page(
    matches: Matches, start: Position, limit: int, *, ranked: bool, collapse: bool
) -> tuple[list[Entry], Position | None]:
    """With where the next page begins, if there is one."""

    def was_passed(recency: int) -> bool:
        number = number_in(recency)
        return number in start.shown or (recency > start.highest and number <= start.last_arrival)

    def unshown(recencies: Iterable[int]) -> Iterator[int]:
        return (each for each in recencies if (number := number_in(each)) <= start.last_arrival and number not in shown)

    shown, entries = set(start.shown), list[Entry]()
    if ranked and (room := MOST_RANKED - len(shown)) > 0:
        wanted, collapser = min(limit, room) + 1, Collapser(matches, was_passed) if collapse else None
        entries = list(
            islice(entries_of(matches, unshown(matches.best(len(shown) + wanted)), wanted, collapser), wanted)
        )
        if len(entries) < wanted:
            return entries, None
        del entries[-1]
        shown.update(number_in(recency) for recency, _, _ in entries)
        start = replace(start, shown=frozenset(shown))
        if len(entries) == limit:
            return entries, start
    wanted, collapser = limit - len(entries) + 1, Collapser(matches, was_passed) if collapse else None
    entries += islice(entries_of(matches, unshown(matches.newest(start.highest, wanted)), wanted, collapser), wanted)
    if len(entries) <= limit:
        return entries, None
    return entries[:limit], replace(start, highest=entries[limit - 1][0] - 1)


def stream(matches: Matches, wanted: int, *, ranked: bool, collapse: bool) -> Iterator[Entry]:
    """It reads one state of the index, so all of it can be in the order of the scores."""
    recencies = matches.best(wanted) if ranked else matches.newest(LAST_RECENCY, wanted)
    return entries_of(matches, recencies, wanted, Collapser(matches, lambda _: False) if collapse else None)


def entries_of(matches: Matches, recencies: Iterable[int], wanted: int, collapser: Collapser | None) -> Iterator[Entry]:
    batches = matches.loaded(recencies, wanted)
    if collapser:
        return chain.from_iterable(map(collapser.collapsed, batches))
    return ((recency, article, None) for batch in batches for recency, article in batch)
