"""The interruptions of many sites. Sites that share one are kept together, so that a look costs little for each."""

import threading
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from datetime import UTC, date, datetime, timedelta

from newsbeat.coverage.report import NOT_YET_COLLECTED, SharedInterruption
from newsbeat.health import ChangedSites, interruptions_of
from newsbeat.sites import Roster
from newsbeat.store import Interruption, Store

_DAY = timedelta(days=1)
_NEVER = datetime.max.replace(tzinfo=UTC)


class Interruptions:
    """Of sites that have a file or articles. Where `sites` is None, all that were read are meant."""

    def __init__(self) -> None:
        self.of_site: dict[str, list[Interruption]] = {}
        self.articles: dict[str, int] = {}  # the number of each site that has any
        self._sites = defaultdict[Interruption, set[str]](set)
        self._idle_at: dict[str, datetime] = {}  # when a day will have passed since the site's last round
        self._first_idle = _NEVER

    def read(self, names: Collection[str], roster: Roster, store: Store, now: datetime) -> None:
        due = {name for name in names if name in roster.sites or name in roster.broken}
        articles = store.articles.count(names) if names else {}
        for name in names:
            self._forget(name)
        self.articles |= articles
        for name in store.sites.reading_ahead(sorted(due | articles.keys())):
            record = store.sites.get(name)
            self.of_site[name] = interruptions_of(record, store, now, is_due=name in due)
            for each in self.of_site[name]:
                self._sites[each].add(name)
            if record.last_round and (idle_at := record.last_round.ended + _DAY) > now:
                self._idle_at[name], self._first_idle = idle_at, min(self._first_idle, idle_at)

    def gone_idle(self, now: datetime) -> set[str]:
        """The sites whose interruptions the time alone has changed since they were read, within one day."""
        if now < self._first_idle:
            return set()
        self._first_idle = min((each for each in self._idle_at.values() if each > now), default=_NEVER)
        return {name for name, idle_at in self._idle_at.items() if idle_at <= now}

    def first_round(self, sites: set[str] | None, today: date) -> date | None:
        """The day on which the first of the sites was first collected."""
        eves = (each.last for each, _ in self._of(sites) if each.first == date.min and each.last < today)
        return min((day + _DAY for day in eves), default=None)

    def within(
        self, sites: set[str] | None, first: date, last: date, aliases: Mapping[str, str]
    ) -> list[SharedInterruption]:
        """In their order."""
        found = []
        for each, names in self._of(sites):
            if each.first <= last and first <= each.last:
                since, cause = (None, NOT_YET_COLLECTED) if each.first == date.min else (each.first, each.cause.value)
                shown = frozenset(map(aliases.get, names, names) if aliases else names)
                found.append(SharedInterruption(cause, since, each.last, shown))
        return sorted(found, key=lambda each: (each.order, each.since or date.min))

    def _of(self, sites: set[str] | None) -> Iterable[tuple[Interruption, set[str]]]:
        if sites is None:
            return self._sites.items()
        return ((each, shared) for each, names in self._sites.items() if (shared := names & sites))

    def _forget(self, name: str) -> None:
        self._idle_at.pop(name, None)
        self.articles.pop(name, None)
        for each in self.of_site.pop(name, ()):
            self._sites[each].discard(name)
            if not self._sites[each]:
                del self._sites[each]


class KeptInterruptions:
    """Those of every site, for a server. Each look first reads what has changed, so none is stale."""

    def __init__(self) -> None:
        self._lock, self._changed = threading.Lock(), ChangedSites()
        self._kept, self._day = Interruptions(), date.min

    @contextmanager
    def current(self, roster: Roster, store: Store, now: datetime) -> Iterator[Interruptions]:
        """They change once the block has ended."""
        with self._lock:
            with self._changed.since_last(roster, store) as names:
                today, day, self._day = now.astimezone(UTC).date(), self._day, date.min  # in case reading fails
                if names is None or day != today:
                    self._kept, names = Interruptions(), {*roster.names, *store.articles.count()}
                self._kept.read(names | self._kept.gone_idle(now), roster, store, now)
                self._day = today
            yield self._kept
