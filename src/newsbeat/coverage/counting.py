"""Counts the matches of some queries, and all stories, for each key."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import UTC, date, datetime
from typing import Any, cast

from newsbeat.coverage.marks import first_round, interruptions_at, marks_by_period, marks_of, within
from newsbeat.coverage.periods import Period, period_of, periods_for
from newsbeat.coverage.report import GROUPINGS, PERIODS, Coverage, Row, SiteInterruption
from newsbeat.errors import UsageError
from newsbeat.search.engine import Grouping, Searcher
from newsbeat.search.filters import Filters, keys_asked
from newsbeat.sites import Roster, SiteTags
from newsbeat.store import Store

MOST_QUERIES = 20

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
    most: int | None = None,
) -> Coverage:
    """With no query, every story matches. Sites are named by their `aliases`, if they have any.

    With `most`, there are only so many keys other than periods.
    """
    asked, searcher, today, aliases = (
        checked_queries(queries, by),
        Searcher(store),
        now.astimezone(UTC).date(),
        aliases or {},
    )

    def counted(grouping: str) -> list[Counts]:
        """The totals come last, so that they take in any match that arrives meanwhile."""
        return [searcher.counts(query, filters, cast(Grouping, grouping)) for query in (*asked, "")]

    counts = counted("day" if by in PERIODS else "site" if by == "tag" else by)
    *matches, total = (sum(each.values()) for each in (counted("site") if by in ("author", "topic") else counts))
    sites = _chosen_sites(filters, searcher, store, roster)
    interruptions = interruptions_at(sites, roster, store, now, aliases)
    start, end = filters.since or first_round(interruptions, today), min(filters.until or today, today)
    if by in PERIODS:
        periods = _periods(counts, by, filters, start, end)
        interruptions = within(interruptions, periods[0].first if periods else end, end)
        groups = list(_by_period(counts, by, periods, interruptions))
    else:
        interruptions = within(interruptions, min(start or end, end), end)
        if by in ("site", "tag"):
            members = _members(by, sites.union(filter(None, counts[-1])), roster, aliases)
            groups = list(_by_sites(counts, members, interruptions, aliases))
        else:
            groups = [_Group(key, [each.get(key, 0) for each in counts]) for key in set().union(*counts)]
        groups.sort(key=lambda it: (-sum(it.counts[:-1]), -it.counts[-1], it.key is None, (it.key or "").casefold()))
    keys, groups = len(groups), groups if by in PERIODS else groups[:most]
    rows = [
        Row(key=group.key, query=query, matches=count, total=max(group.counts), **group.more)
        for group in groups
        for query, count in zip(asked, group.counts, strict=False)
    ]
    by_query = dict(zip(asked, matches, strict=True))
    return Coverage(by=by, matches=by_query, total=total, rows=rows, interruptions=interruptions, keys=keys)


def checked_queries(queries: Iterable[str], by: str) -> list[str]:
    if by not in GROUPINGS:
        raise UsageError(f'Coverage cannot be counted by "{by}". Choose one of {", ".join(GROUPINGS)}.')
    if len(asked := list(dict.fromkeys(query.strip() for query in queries))) > MOST_QUERIES:
        raise UsageError(f"At most {MOST_QUERIES} queries can be compared, not {len(asked):,}.")
    return asked or [""]


def _chosen_sites(filters: Filters, searcher: Searcher, store: Store, roster: Roster) -> set[str]:
    """Under a filter such as a language, a site that has never had such a story is none of them."""
    if filters.sites is not None:
        return set(filters.sites)
    if keys_asked(filters):
        return set(filter(None, searcher.counts("", replace(filters, since=None, until=None), "site")))
    return {*roster.names, *store.articles.count()}


def _periods(counts: Sequence[Counts], by: str, filters: Filters, start: date | None, end: date) -> list[Period]:
    """Each is cut to the days that the filters let through."""
    days = [date.fromisoformat(day) for day in set().union(*counts) if day]
    first, last = filters.since or date.min, filters.until or date.max
    return [Period(max(it.first, first), min(it.last, last), it.key) for it in periods_for(days, by, start, end)]


def _by_period(
    counts: Sequence[Counts], by: str, periods: Sequence[Period], interruptions: Sequence[SiteInterruption]
) -> Iterator[_Group]:
    sums = [Counter[str]() for _ in counts]
    for by_day, by_period in zip(counts, sums, strict=True):
        for day, count in by_day.items():
            by_period[period_of(date.fromisoformat(day or ""), by).key] += count
    for (first, last, key), marks in zip(periods, marks_by_period(interruptions, periods), strict=True):
        yield _Group(key, [each[key] for each in sums], {"since": first, "until": last, **marks})


def _members(by: str, sites: set[str], roster: Roster, aliases: Mapping[str, str]) -> dict[str | None, set[str]]:
    """The sites of each key."""
    if by == "site":
        return {aliases.get(name, name): {name} for name in sites}
    tagged = {tag: sites.intersection(names) for tag, names in SiteTags(roster).by_tag.items()}
    return {tag: names for tag, names in (*tagged.items(), (None, sites.difference(*tagged.values()))) if names}


def _by_sites(
    counts: Sequence[Counts],
    members: Mapping[str | None, set[str]],
    interruptions: Iterable[SiteInterruption],
    aliases: Mapping[str, str],
) -> Iterator[_Group]:
    of_site: dict[str, list[SiteInterruption]] = {}
    for each in interruptions:
        of_site.setdefault(each.site, []).append(each)
    for key, names in members.items():
        marks = marks_of(each for name in names for each in of_site.get(aliases.get(name, name), ()))
        yield _Group(key, [sum(each.get(name, 0) for name in names) for each in counts], marks)
