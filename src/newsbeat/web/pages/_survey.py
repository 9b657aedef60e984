"""How every site stands. The cost grows with the number of sites, and not with the archive."""

import threading
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date, datetime
from typing import Any

from newsbeat.health import Faults, describe, site_state
from newsbeat.runtime.shared_clock import SharedClock
from newsbeat.service.cluster import workers_report
from newsbeat.sites import Roster
from newsbeat.store import SiteRecord, Store
from newsbeat.urls.redaction import redacted_values
from newsbeat.web._context import Context
from newsbeat.web.pages._charts import days_up_to

TROUBLED = ("failing", "degraded", "silent")
STATES = (*TROUBLED, "ok", "new", "paused")
_REUSE = 20  # a survey serves for this many times as long as it took
_LONGEST_REUSE = 30.0


@dataclass(frozen=True, slots=True, kw_only=True)
class Standing:
    name: str
    state: str
    advice: list[str]
    start: tuple[str, ...]
    articles: int
    last: datetime | None
    next: datetime | None
    idle: bool  # it has no next round


@dataclass(frozen=True, slots=True)
class Survey:
    sites: list[Standing]  # worst first
    articles: int
    days: list[date]
    stories: list[int]  # for each of `days`
    by_site: dict[str, list[int]]
    workers: Sequence[dict[str, Any]] = ()
    workers_problem: str | None = None

    def stories_of(self, site: str) -> list[int]:
        return self.by_site.get(site) or [0] * len(self.days)


class Surveyor:
    """Reuses a survey that was slow, so that visitors take a bounded share of the collector's process."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._kept: tuple[Survey, Roster, Faults, float] | None = None

    def survey(self, context: Context) -> Survey:
        with self._lock:
            roster, faults, began = context.roster, context.faults, context.clock.monotonic()
            if self._kept and self._kept[1] is roster and self._kept[2] == faults and began < self._kept[3]:
                return self._kept[0]
            with context.store() as store:
                survey = _survey(roster, faults, store, context.clock.now())
                if context.home.has_broker:
                    clock = SharedClock(store.workers, context.clock)
                    survey = replace(survey, **workers_report(context.home, roster, store, clock))
            ended = context.clock.monotonic()
            self._kept = survey, roster, faults, ended + min(_REUSE * (ended - began), _LONGEST_REUSE)
            return survey


def _survey(roster: Roster, faults: Faults, store: Store, now: datetime) -> Survey:
    articles, days = store.articles.count(), days_up_to(now)
    names = store.sites.reading_ahead(roster.names)
    sites = [standing(store.sites.get(name), roster, faults, articles.get(name, 0)) for name in names]
    sites.sort(key=lambda site: STATES.index(site.state))
    by_site: dict[str, list[int]] = {}
    for each in store.figures.days(days[0]):
        if each.day <= days[-1]:
            by_site.setdefault(each.site, [0] * len(days))[(each.day - days[0]).days] = each.stories
    totals = [sum(column) for column in zip([0] * len(days), *by_site.values(), strict=True)]
    return Survey(sites, sum(articles.values()), days, totals, by_site)


def standing(record: SiteRecord, roster: Roster, faults: Faults, articles: int) -> Standing:
    site, last = roster.sites.get(record.name), record.last_round
    judged = site_state(record, roster, faults)
    state = judged.state
    if site and site.paused and not judged.file_error:
        state = "paused"
    elif not site and not judged.file_error:
        state = "removed"  # its articles are still there
    return Standing(
        name=record.name,
        state="new" if state == "ok" and not last else state,
        advice=redacted_values(_advice(record, judged.error, judged.file_error, faults)),
        start=site.shown_start if site else (),
        articles=articles,
        last=last.ended if last else None,
        next=record.schedule.next_round,
        idle=site is None or site.paused,
    )


def _advice(record: SiteRecord, error: str | None, file_error: str | None, faults: Faults) -> list[str]:
    lines = describe(record.name, record.health.troubles)
    if file_error:
        return [*file_error.splitlines(), "Mend the file. It is read again when you save it.", *lines]
    if error and error in faults.of_all_sites:
        return [*error.splitlines(), *lines]
    if error and not any(error.rstrip(".") in line for line in lines):
        return [f"Its last round failed: {error}", *(lines or ["It is tried again by itself."])]
    return lines
