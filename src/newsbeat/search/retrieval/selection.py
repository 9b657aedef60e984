"""A query and its filters as one Tantivy index is asked for them."""

from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from datetime import date
from typing import Self

from tantivy import FieldType, Occur, Query, Schema, Searcher

from newsbeat._structs import replace
from newsbeat.search.filters import Filters, keys_asked, storable
from newsbeat.search.index import record_fields as fields
from newsbeat.search.index.bounds import union
from newsbeat.search.index.compiler import Plan

LAST_DAY = fields.LAST_RECENCY // fields.RECENCY_PER_DAY
_ORDINAL_OF_DAY_0 = date(1970, 1, 1).toordinal() - fields.recency(0) // fields.RECENCY_PER_DAY
_ALL_DAYS = (date.min.toordinal(), date.max.toordinal())
_FEW_DAYS = 31


@dataclass(frozen=True, slots=True)
class Window:
    """Days in UTC, as the field UTC_DAY counts them, with both ends."""

    first: int
    last: int
    articles: int  # at most so many of the index are of these days


@dataclass(frozen=True, slots=True)
class Selection:
    searcher: Searcher
    schema: Schema
    words: Query | None  # it alone gives scores
    certain: Query | None  # if `words` selects other articles too: some of those that do match
    conditions: tuple[Query, ...]
    days: tuple[int, int]  # as ordinals
    current: Callable[[Query], Query]  # leaves out what the index holds of articles that have changed since

    @classmethod
    def of(
        cls, plan: Plan | None, filters: Filters, searcher: Searcher, schema: Schema, current: Callable[[Query], Query]
    ) -> Self:
        days = (filters.since or date.min).toordinal(), (filters.until or date.max).toordinal()
        words, certain = (plan.query, None if plan.exact else plan.certain) if plan else (None, None)
        return cls(searcher, schema, words, certain, tuple(_conditions(filters, schema)), days, current)

    @property
    def is_everything(self) -> bool:
        return self.words is None and not self.conditions and self.days == _ALL_DAYS

    def divided(self) -> tuple[Self, Self | None]:
        """Those that surely match, and those that only a look at their text can tell."""
        if self.words is None or self.certain is None:
            return self, None
        doubtful = self.words.and_must_not_match(self.certain)
        return replace(self, words=self.certain, certain=None), replace(
            self, words=doubtful, certain=Query.empty_query()
        )

    def query(self, *further: Query, window: Window | None = None) -> Query:
        conditions, (first, last) = [*self.conditions, *further], self.days
        if window:
            conditions.append(self.between(fields.UTC_DAY, window.first, window.last, by_terms=True))
            # A publisher's day is at most one away from that in UTC.
            near = _ordinal(window.first - 1), _ordinal(window.last + 1)
            first, last = (
                _ALL_DAYS if first <= near[0] and near[1] <= last else (max(first, near[0]), min(last, near[1]))
            )
        if (first, last) != _ALL_DAYS:
            conditions.append(self.between(fields.DAY, first, last, by_terms=last - first < _FEW_DAYS))
        if self.words is None:
            return self.current(_all_of(conditions) if conditions else Query.all_query())
        # Words that stand alone let Tantivy pass over the blocks of articles that cannot be among the best.
        return self.current(_all_of([self.words, *(Query.const_score_query(each, 0) for each in conditions)]))

    def count(self, query: Query) -> int:
        """An aggregation scores nothing, as a search would."""
        return int(self.searcher.aggregate(query, {"all": {"value_count": {"field": fields.NUMBER}}})["all"]["value"])

    def between(self, field: str, first: int, last: int, *, by_terms: bool = False) -> Query:
        """By terms, it costs as much as it finds. Otherwise it costs a look at each article that it passes."""
        if first > last:
            return Query.empty_query()
        return Query.range_query(self.schema, field, FieldType.Unsigned, first, last, use_inverted_index=by_terms)

    def among(self, field: str, values: Collection[int]) -> Query:
        return _any_of(self.schema, field, list(values))

    def window(self, last: int, articles: int) -> Window | None:
        """The fewest days up to `last` that hold so many articles of the index, or all of them. None if none do."""
        last, earliest = min(last, max(self.days[1] - _ORDINAL_OF_DAY_0 + 1, 0)), self.days[0] - _ORDINAL_OF_DAY_0 - 1
        found = None
        for day, count in self._days_up_to(last):
            if day < min(earliest, LAST_DAY):
                break
            found = Window(day, found.last if found else day, count + (found.articles if found else 0))
            if found.articles >= articles:
                break
        return found

    def _days_up_to(self, last: int) -> Iterator[tuple[int, int]]:
        for block, _ in self._periods("all/"):
            if (start := block * fields.DAYS_IN_BLOCK) <= last:
                yield from ((start + day, count) for day, count in self._periods(f"{block}/") if start + day <= last)

    def _periods(self, prefix: str) -> list[tuple[int, int]]:
        terms = self.searcher.terms_with_prefix(fields.PERIOD, prefix)
        return sorted([(int(term[len(prefix) :]), count) for term, count in terms], reverse=True)


def _ordinal(utc_day: int) -> int:
    """The first and the last day stand for all beyond them too."""
    return _ALL_DAYS[0] if utc_day < 0 else _ALL_DAYS[1] if utc_day > LAST_DAY else utc_day + _ORDINAL_OF_DAY_0


def _conditions(filters: Filters, schema: Schema) -> Iterator[Query]:
    if filters.sites is not None:
        yield _any_of(schema, fields.SITE, [storable(site) for site in filters.sites])
    for kind, keys in keys_asked(filters):
        if kind == "stories":
            yield _any_of(schema, fields.STORY, [fields.story_hash(key) for key in keys])
        else:
            yield _any_of(schema, fields.KEY, [fields.key_term(kind, key) for key in keys])


def _any_of(schema: Schema, field: str, values: list[str] | list[int]) -> Query:
    """A union of terms can skip ahead, whereas a set of terms first marks every article that has one."""
    return union([Query.term_query(schema, field, value, "basic") for value in values])


def _all_of(queries: list[Query]) -> Query:
    return queries[0] if len(queries) == 1 else Query.boolean_query([(Occur.Must, query) for query in queries])
