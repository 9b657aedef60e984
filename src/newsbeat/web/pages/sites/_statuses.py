"""The status of every site, kept between requests. Each look first reads what has changed, so none is stale."""

import threading
from bisect import bisect_left, insort
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import date
from itertools import chain, islice
from operator import add, sub

from newsbeat.health import ChangedSites, Faults, is_only_imported
from newsbeat.sites import Roster
from newsbeat.store import SiteRecord, Store
from newsbeat.urls.addresses import domain_of, host_of
from newsbeat.web._context import Context
from newsbeat.web.pages._charts import days_up_to
from newsbeat.web.pages.sites._site_status import STATES, SiteStatus, site_status

_MOST_NAMED = 500  # in one query; more than that are read together with all the others


@dataclass(frozen=True, slots=True)
class _Entry:
    status: SiteStatus
    stories: Sequence[int]  # for each day
    words: str  # by which the filter finds it
    domains: frozenset[str]


class Summary:
    """Of the sites that have a file or were imported. The articles of removed ones count in its totals."""

    def __init__(self, days: list[date]) -> None:
        self.days, self.stories, self.articles = days, [0] * len(days), 0
        self._entries: dict[str, _Entry] = {}
        self._by_state: dict[str, list[str]] = {state: [] for state in STATES}  # each in order
        self._by_domain = defaultdict[str, set[str]](set)

    def names(self, part: str = "") -> dict[str, list[str]]:
        """By state, worst first. With `part`, those that have it in their name, a start or a tag."""
        if not (part := part.casefold()):
            return self._by_state
        entries = self._entries
        return {state: [it for it in names if part in entries[it].words] for state, names in self._by_state.items()}

    def statuses(self, groups: Sequence[list[str]], start: int, stop: int) -> list[SiteStatus]:
        return [self._entries[name].status for name in islice(chain(*groups), start, stop)]

    def stories_of(self, name: str) -> Sequence[int]:
        return self._entries[name].stories

    def on_domain(self, host: str) -> list[str]:
        """The sites with a start, a listing or their stories there."""
        return sorted(self._by_domain.get(domain_of(host.removeprefix("www.")), ()))

    def put(self, entry: _Entry) -> None:
        name, state = entry.status.name, entry.status.state
        if old := self._entries.pop(name, None):
            self._count(old, -1)
            if names := self._by_state.get(old.status.state):
                del names[bisect_left(names, name)]
            for domain in old.domains:
                self._by_domain[domain].discard(name)
        self._entries[name] = entry
        self._count(entry, 1)
        if state in STATES:
            insort(self._by_state[state], name)
        for domain in entry.domains:
            self._by_domain[domain].add(name)

    def _count(self, entry: _Entry, sign: int) -> None:
        self.articles += sign * entry.status.articles
        self.stories = list(map(add if sign > 0 else sub, self.stories, entry.stories))


class SiteStatuses:
    def __init__(self, context: Context) -> None:
        self._context, self._lock = context, threading.Lock()
        self._changed, self._faults = ChangedSites(), Faults()
        self._summary: Summary | None = None

    @contextmanager
    def current(self, store: Store) -> Iterator[Summary]:
        """It changes once the block has ended, so take from it what is needed."""
        with self._lock:
            roster, faults, days = self._context.roster, self._context.faults, days_up_to(self._context.clock.now())
            with self._changed.since_last(roster, store) as names:
                summary, before = self._summary, self._faults
                if names is None or not summary or summary.days != days or faults.of_all_sites != before.of_all_sites:
                    summary, names = Summary(days), {*roster.names, *store.articles.count()}
                names |= {name for name, _ in faults.files.items() ^ before.files.items()}
                for entry in _entries(sorted(names), roster, faults, store, days, self._context.aliases):
                    summary.put(entry)
            self._summary, self._faults = summary, faults
            yield summary

    def catch_up(self) -> None:
        """Between visits, so that a visitor does not wait for all the rounds since the last one."""
        if self._summary:
            with self._context.store() as store, self.current(store):
                pass


def _entries(
    names: list[str], roster: Roster, faults: Faults, store: Store, days: list[date], aliases: Mapping[str, str]
) -> Iterator[_Entry]:
    if not names:
        return
    named = names if len(names) <= _MOST_NAMED else None
    articles, stories = store.articles.count(named), defaultdict[str, list[int]](lambda: [0] * len(days))
    places = {day.isoformat(): place for place, day in enumerate(days)}
    for name, day, number in store.figures.stories(days[0], *named or ()):
        if day in places:
            stories[name][places[day]] = number
    for name in store.sites.reading_ahead(names):
        record, imported = store.sites.get(name), is_only_imported(name, roster, store)
        status = site_status(record, roster, faults, articles.get(name, 0), imported=imported)
        words = "\n".join((aliases.get(name, name), *status.start, *status.tags)).casefold()
        yield _Entry(status, stories[name], words, _domains(record, roster))


def _domains(record: SiteRecord, roster: Roster) -> frozenset[str]:
    if (site := roster.sites.get(record.name)) is None:
        return frozenset()
    reached = (*record.hosts.starts, record.hosts.stories) if record.hosts else ()
    hosts = {*map(host_of, (*site.start, *record.listings)), *reached}
    return frozenset(domain_of(host.removeprefix("www.")) for host in hosts if host)
