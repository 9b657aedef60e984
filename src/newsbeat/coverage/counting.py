"""Counts the matches of some queries, and all stories, for each key."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, field
from datetime import UTC, date, datetime
from itertools import repeat
from typing import Any, cast

from newsbeat._structs import replace
from newsbeat.coverage.interruptions import Interruptions, KeptInterruptions
from newsbeat.coverage.marks import marks_by_period, marks_by_sites
from newsbeat.coverage.periods import Period, period_of, periods_for
from newsbeat.coverage.report import GROUPINGS, PERIODS, Coverage, Row, SharedInterruption
from newsbeat.errors import UsageError
from newsbeat.search.engine import Grouping, Searcher
from newsbeat.search.filters import UNFILTERED, Filters, keys_asked
from newsbeat.sites import Roster, SiteTags
from newsbeat.store import Store

MOST_QUERIES = 20
_FEW_SITES = 200  # whose stories are sooner counted alone than with those of all the others

Counts = dict[str | None, int]


@dataclass(frozen=True, slots=True)
class _Group:
    key: str | None
    counts: list[int]  # for each query, and then of all stories
    more: Mapping[str, Any] = field(default_factory=dict)  # further fields of its rows


def count_coverage(
    queries: Iterable[str],
    by: str,
    filters: Filters,
    store: Store,
    roster: Roster,
    now: datetime,
    aliases: Mapping[str, str] | None = None,
    *,
    most: int | None = None,
    kept: KeptInterruptions | None = None,
) -> Coverage:
    """With no query, every story matches. Sites are named by their `aliases`, if they have any.

    With `most`, only so many keys other than periods have rows. `kept` saves reading the record of every site.
    """
    asked, searcher, aliases = checked_queries(queries, by), Searcher(store), aliases or {}
    grouping = cast(Grouping, "day" if by in PERIODS else "site" if by == "tag" else by)
    sites, today = _chosen_sites(filters, searcher), now.astimezone(UTC).date()
    are_totals_known = grouping == "site" and filters == UNFILTERED
    # The totals come last, so that they take in any match that arrives meanwhile.
    found = {query: searcher.counts(query, filters, grouping) for query in asked if query}
    leaders = _leaders(found.values(), most) if by == "site" and "" not in asked and not are_totals_known else []
    narrowed = replace(filters, sites=tuple(leaders)) if 0 < len(leaders) <= _FEW_SITES else filters
    totals = {} if are_totals_known else searcher.counts("", narrowed, grouping)
    with kept.current(roster, store, now) if kept else nullcontext(_read(sites, roster, store, now)) as known:
        totals = cast(Counts, known.articles.copy()) if are_totals_known else totals
        counts = [*(found.get(query, totals) for query in asked), totals]
        start, end = filters.since or known.first_round(sites, today), min(filters.until or today, today)
        periods = _periods(counts, by, filters, start, end) if by in PERIODS else []
        first = periods[0].first if periods else end if by in PERIODS else min(start or end, end)
        interruptions = known.within(sites, first, end, aliases)
        names = {*(known.of_site if sites is None else sites), *counts[-1]} if by in ("site", "tag") else set()
    if by in PERIODS:
        groups, keys = list(_by_period(counts, by, periods, interruptions)), len(periods)
    else:
        groups, keys = _by_key(counts, by, names, roster, interruptions, aliases, most)
    rows = [
        Row(key=group.key, query=query, matches=count, total=max(group.counts), **group.more)
        for group in groups
        for query, count in zip(asked, group.counts, strict=False)
    ]
    if by in ("author", "topic"):  # a story may have several
        *matches, total = (searcher.count(query, filters) for query in (*asked, ""))
    else:
        *matches, total = (sum(each.values()) for each in counts)
    total = total if narrowed is filters else searcher.count("", filters)
    by_query = dict(zip(asked, matches, strict=True))
    return Coverage(by=by, matches=by_query, total=total, rows=rows, shared=interruptions, keys=keys)


def checked_queries(queries: Iterable[str], by: str) -> list[str]:
    if by not in GROUPINGS:
        raise UsageError(f'Coverage cannot be counted by "{by}". Choose one of {", ".join(GROUPINGS)}.')
    if len(asked := list(dict.fromkeys(query.strip() for query in queries))) > MOST_QUERIES:
        raise UsageError(f"At most {MOST_QUERIES} queries can be compared, not {len(asked):,}.")
    return asked or [""]


def _chosen_sites(filters: Filters, searcher: Searcher) -> set[str] | None:
    """None for all. Under a filter such as a language, a site that has never had such a story is none of them."""
    if filters.sites is not None:
        return set(filters.sites)
    if keys_asked(filters):
        return set(filter(None, searcher.counts("", replace(filters, since=None, until=None), "site")))
    return None


def _read(sites: set[str] | None, roster: Roster, store: Store, now: datetime) -> Interruptions:
    names = {*roster.names, *store.articles.count()} if sites is None else sites
    (interruptions := Interruptions()).read(names, roster, store, now)
    return interruptions


def _periods(counts: Sequence[Counts], by: str, filters: Filters, start: date | None, end: date) -> list[Period]:
    """Each is cut to the days that the filters let through."""
    days = [date.fromisoformat(day) for day in set().union(*counts) if day]
    first, last = filters.since or date.min, filters.until or date.max
    return [Period(max(it.first, first), min(it.last, last), it.key) for it in periods_for(days, by, start, end)]


def _by_period(
    counts: Sequence[Counts], by: str, periods: Sequence[Period], interruptions: Sequence[SharedInterruption]
) -> Iterator[_Group]:
    sums = [Counter[str]() for _ in counts]
    for by_day, by_period in zip(counts, sums, strict=True):
        for day, count in by_day.items():
            by_period[period_of(date.fromisoformat(day or ""), by).key] += count
    for (first, last, key), marks in zip(periods, marks_by_period(interruptions, periods), strict=True):
        yield _Group(key, [each[key] for each in sums], {"since": first, "until": last, **marks})


def _by_key(
    counts: Sequence[Counts],
    by: str,
    sites: set[Any],
    roster: Roster,
    interruptions: Iterable[SharedInterruption],
    aliases: Mapping[str, str],
    most: int | None,
) -> tuple[list[_Group], int]:
    """With the number of all keys. `sites` are the chosen ones, if the keys are sites or tags."""
    members = _tagged(sites, roster) if by == "tag" else {}
    if members:
        counts = [{tag: sum(map(it.get, names, repeat(0))) for tag, names in members.items()} for it in counts]
    keys = sites if by == "site" else set().union(*counts)
    shown: Mapping[Any, str] = aliases if by == "site" else {}
    top = _top(keys, counts, shown, most)
    names = [[key] if by == "site" else members.get(key, ()) for key in top]
    marks = marks_by_sites(interruptions, [[aliases.get(name, name) for name in each] for each in names])
    counted = ([each.get(key, 0) for each in counts] for key in top)
    return list(map(_Group, map(shown.get, top, top), counted, marks)), len(keys)


def _tagged(sites: set[str], roster: Roster) -> dict[str | None, set[str]]:
    """The sites of each tag."""
    tagged = {tag: sites.intersection(names) for tag, names in SiteTags(roster).by_tag.items()}
    return {tag: names for tag, names in (*tagged.items(), (None, sites.difference(*tagged.values()))) if names}


def _top(keys: Collection[Any], counts: Sequence[Counts], shown: Mapping[Any, str], most: int | None) -> list[Any]:
    """By their matches, then by all their stories, then by name."""
    keys = _leaders(counts[:-1], most) or keys
    matches, totals = _summed(counts[:-1]), counts[-1]
    # Each sort keeps the order of the one before among equals. That is far quicker than one sort by a tuple.
    order = sorted(
        (key for key in keys if key is not None),
        key=(lambda it: shown.get(it, it).casefold()) if shown else str.casefold,
    )
    order += [None] * (None in keys)
    for each in (Counter(totals), matches):
        order.sort(key=each.__getitem__, reverse=True)
    return order[:most]


def _leaders(matches: Iterable[Counts], most: int | None) -> list[Any]:
    """The keys that may be among so many top ones. Empty where the matches alone rule out none."""
    summed = _summed(matches)
    if most and len(summed) > most and (least := sorted(summed.values())[-most]):
        return [key for key, count in summed.items() if count >= least]
    return []


def _summed(counts: Iterable[Counts]) -> Counter[str | None]:
    summed = Counter[str | None]()
    for each in counts:
        summed.update(each)
    return summed
