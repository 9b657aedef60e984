"""Which site is due. It runs nothing, and it keeps nothing that a restart could lose: the store has it all."""

import heapq
from collections.abc import Iterator, Mapping
from contextlib import suppress
from datetime import datetime, timedelta

from msgspec import Struct

from newsbeat.errors import StoreError
from newsbeat.schedule.heartbeat import JobOutcome
from newsbeat.schedule.intervals import next_round, wait_after_unrecorded
from newsbeat.sites import Site
from newsbeat.store import SiteRecord, Sites

SiteMark = tuple[datetime | None, datetime | None]

_LOOK_AGAIN = timedelta(minutes=15)  # another process may have brought a site's time forward
_MOST_SKEW = timedelta(minutes=1)  # between the clocks of two machines
_MOST_LOOKS = 500  # in one go, so that thousands of sites do not stall the loop


class Job(Struct, frozen=True):
    """Work that is due."""

    site: Site
    rechecks_only: bool
    mark: SiteMark

    def is_open(self, record: SiteRecord) -> bool:
        """False once anyone has worked on the site since it fell due."""
        return _mark(record) == self.mark


class _Slot(Struct):
    site: Site
    look_at: datetime | None = None  # None while its job is out
    urgent: bool = False
    unrecorded: int = 0


class DueQueue:
    def __init__(self, records: Sites) -> None:
        self._records = records
        self._entries: dict[str, _Slot] = {}
        self._queue: list[tuple[datetime, str]] = []  # a heap; an item counts only while it matches its entry
        self._out: dict[str, Job] = {}
        self._latest: datetime | None = None

    @property
    def next_look(self) -> datetime | None:
        """Nothing falls due before this."""
        return self._queue[0][0] if self._queue else None

    def set_sites(self, sites: Mapping[str, Site], now: datetime) -> None:
        before = self._entries
        self._entries = {name: before.get(name) or _Slot(site) for name, site in sites.items() if not site.paused}
        for name, entry in self._entries.items():
            site = sites[name]
            if name not in before or entry.site != site:
                entry.urgent |= _reads_otherwise(entry.site, site)
                entry.site = site
                self._look_at(name, now)

    def make_due(self, name: str, now: datetime) -> None:
        """Ahead of all others. A round that is out serves as this one, unless it began under other settings."""
        entry, job = self._entries.get(name), self._out.get(name)
        if entry and not (job and not job.rechecks_only and job.site == entry.site):
            entry.urgent = True
            self._look_at(name, min(now, self.next_look or now) - timedelta.resolution)

    def has_round(self, name: str) -> bool:
        """Whether one was made due, or is out. Any thread may ask."""
        if (entry := self._entries.get(name)) and entry.urgent:
            return True
        return (job := self._out.get(name)) is not None and not job.rechecks_only

    def take_due(self, now: datetime) -> Iterator[Job]:
        """Longest overdue first. A site has no further job until `finish`. May raise StoreError, and loses nothing."""
        if self._latest and now < self._latest:  # the clock was set back
            self._queue = []
            for name in self._entries:
                self._look_at(name, now)
        self._latest = now
        for _ in range(_MOST_LOOKS):
            if not self._queue or self._queue[0][0] > now:
                return
            moment, name = self._queue[0]
            entry = self._entries.get(name)
            record = self._records.get(name) if entry and entry.look_at == moment else None
            heapq.heappop(self._queue)
            if entry and record and (job := self._job_of(entry, record, now)):
                yield job

    def finish(self, job: Job, now: datetime) -> JobOutcome:
        name, outcome = job.site.name, JobOutcome.UNRECORDED
        self._out.pop(name, None)
        with suppress(StoreError):
            if not job.is_open(record := self._records.get(name)):
                failed = not job.rechecks_only and record.last_round and record.last_round.error
                outcome = JobOutcome.FAILED if failed else JobOutcome.OK
        if entry := self._entries.get(name):
            entry.unrecorded = entry.unrecorded + 1 if outcome is JobOutcome.UNRECORDED else 0
            self._look_at(name, now + wait_after_unrecorded(entry.site, entry.unrecorded) if entry.unrecorded else now)
        return outcome

    def _job_of(self, entry: _Slot, record: SiteRecord, now: datetime) -> Job | None:
        site = entry.site
        round_at = now if entry.urgent else round_due(record, site, now)
        if (due := min(round_at, record.next_recheck or round_at)) > now:
            self._look_at(site.name, min(due, now + _LOOK_AGAIN))
            return None
        job = self._out[site.name] = Job(site, round_at > now, _mark(record))
        entry.look_at, entry.urgent = None, False
        return job

    def _look_at(self, name: str, moment: datetime) -> None:
        if name not in self._out:
            self._entries[name].look_at = moment
            heapq.heappush(self._queue, (moment, name))


def round_due(record: SiteRecord, site: Site, now: datetime) -> datetime:
    if (last := record.last_round) is None:
        return now
    due = next_round(record.schedule, site, last)
    # A last round that lies in the future was timed by a clock that has been set back since.
    return now if last.ended - now > min(due - last.ended, _MOST_SKEW) else due


def _reads_otherwise(before: Site, site: Site) -> bool:
    """Whoever mends an address or a link rule wants to see the result. A cron line keeps to its times."""
    return before.link_rules_hash != site.link_rules_hash and not isinstance(site.every, str)


def _mark(record: SiteRecord) -> SiteMark:
    return record.last_round.ended if record.last_round else None, record.next_recheck
