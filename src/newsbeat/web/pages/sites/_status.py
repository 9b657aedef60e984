"""How the sites are doing: the overview of them all, which is the first page, and the page of each."""

import threading
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date, datetime
from itertools import islice
from math import ceil
from typing import Any

from fastapi import APIRouter, HTTPException, Request, Response

from newsbeat.errors import UsageError
from newsbeat.extraction import RULE_FIELDS
from newsbeat.health import (
    Faults,
    describe,
    imported_sites,
    incomplete_stories,
    shown_incidents,
    site_report,
    site_state,
)
from newsbeat.records import Article
from newsbeat.runtime.shared_clock import SharedClock
from newsbeat.search.engine import Searcher
from newsbeat.search.filters import Filters
from newsbeat.service.cluster import workers_report
from newsbeat.sites import Roster, unknown_site
from newsbeat.store import SiteRecord, Store, logged_rounds, with_round
from newsbeat.urls.redaction import redacted_values
from newsbeat.web._context import Context
from newsbeat.web._requests import WithContext
from newsbeat.web.pages._charts import days_up_to, fill_rates
from newsbeat.web.pages._rendering import render

_UNHEALTHY = ("failing", "degraded", "silent")
_STATES = (*_UNHEALTHY, "ok", "new", "paused", "imported")
_REUSE = 20  # an overview serves for this many times as long as it took
_LONGEST_REUSE = 30.0

_ON_A_PAGE = 50
_MOST_UNHEALTHY = 5
_SPARK_DAYS = 14
_STORIES, _MESSAGES, _INCOMPLETE = 6, 10, 10  # on a site's page
_QUICKLY_INDEXED = 1000  # articles

router = APIRouter()


@dataclass(frozen=True, slots=True, kw_only=True)
class SiteStatus:
    name: str
    state: str
    advice: list[str]
    start: tuple[str, ...]
    tags: tuple[str, ...]
    articles: int
    last: datetime | None
    next: datetime | None
    idle: bool  # it has no next round


@dataclass(frozen=True, slots=True)
class Overview:
    """Its cost grows with the number of sites, and not with the archive."""

    sites: list[SiteStatus]  # worst first
    articles: int
    days: list[date]
    stories: list[int]  # for each of `days`
    by_site: dict[str, list[int]]
    workers: Sequence[dict[str, Any]] = ()
    workers_problem: str | None = None

    def stories_of(self, site: str) -> list[int]:
        return self.by_site.get(site) or [0] * len(self.days)


class OverviewCache:
    """Reuses an overview that was slow, so that visitors take a bounded share of the collector's process."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._kept: tuple[Overview, Roster, Faults, float] | None = None

    def get(self, context: Context) -> Overview:
        with self._lock:
            roster, faults, began = context.roster, context.faults, context.clock.monotonic()
            if self._kept and self._kept[1] is roster and self._kept[2] == faults and began < self._kept[3]:
                return self._kept[0]
            with context.store() as store:
                fresh = _read_overview(roster, faults, store, context.clock.now())
                if context.home.has_broker:
                    clock = SharedClock(store.workers, context.clock)
                    fresh = replace(fresh, **workers_report(context.home, roster, store, clock))
            ended = context.clock.monotonic()
            self._kept = fresh, roster, faults, ended + min(_REUSE * (ended - began), _LONGEST_REUSE)
            return fresh


@router.get("/")
def overview(context: WithContext, request: Request, name: str = "", state: str = "", page: int = 1) -> Response:
    if state and state not in _STATES:
        raise UsageError(f'state "{state}" is none of {", ".join(_STATES)}.')
    cache: OverviewCache = request.app.state.overviews
    summary, typed = cache.get(context), name.strip()
    named = [site for site in summary.sites if _matches_name(site, typed.casefold())]
    chosen, tally = [site for site in named if state in ("", site.state)], Counter(site.state for site in named)
    pages = max(1, ceil(len(chosen) / _ON_A_PAGE))
    page = min(max(page, 1), pages)
    return render(
        request,
        "sites/overview",
        overview=summary,
        unhealthy=[site for site in summary.sites if site.state in _UNHEALTHY],
        most_unhealthy=_MOST_UNHEALTHY,
        problems=redacted_values(
            list(filter(None, [context.stall, *context.faults.of_all_sites, summary.workers_problem]))
        ),
        collecting=context.schedule is not None,
        workers=summary.workers,
        typed=typed,
        state=state,
        states={"": len(named)} | {each: tally[each] for each in _STATES},
        shown=chosen[(page - 1) * _ON_A_PAGE : page * _ON_A_PAGE],
        spark=_SPARK_DAYS,
        page=page,
        pages=pages,
        now=context.clock.now(),
    )


@router.get("/sites/{name}")
def site_page(context: WithContext, request: Request, name: str) -> Response:
    roster, faults, now = context.roster, context.faults, context.clock.now()
    days = days_up_to(now)
    with context.store() as store:
        articles = store.articles.count().get(name, 0)
        if name not in roster.names and not articles:
            raise HTTPException(404, str(unknown_site(name, roster.names)))
        record, report = store.sites.get(name), site_report(name, roster, faults, store, articles)
        figures, messages = store.figures.days(days[0], name), store.messages.recent(name, _MESSAGES)
        latest, incomplete = _latest_stories(name, store), incomplete_stories(name, roster, store, now, _INCOMPLETE + 1)
    stories, last = {each.day: each.stories for each in figures}, record.last_round
    return render(
        request,
        "sites/site",
        site=_site_status(record, roster, faults, articles, imported=report["only_imported"]),
        report=report,
        broken_fields=[field for field in RULE_FIELDS if any(each.field == field for each in record.health.troubles)],
        accepted=[(datetime.fromisoformat(each["at"]), each["text"]) for each in report["accepted"]],
        days=days,
        stories=[stories.get(day, 0) for day in days],
        rates=fill_rates(days, figures),
        latest=latest,
        incomplete=incomplete[:_INCOMPLETE],
        more_incomplete=len(incomplete) > _INCOMPLETE,
        messages=messages,
        learnt_rules=record.learnt[::-1],
        rounds=logged_rounds(record.rounds or (with_round("", last) if last else "")),
        skipped={
            "In the last round": last.counts if last else {},
            "To be tried again": report["retrying"],
            "Fetched, and dropped for good": report["dropped"],
        },
        now=now,
    )


def _matches_name(site: SiteStatus, part: str) -> bool:
    return any(part in each.casefold() for each in (site.name, *site.start, *site.tags))


def _read_overview(roster: Roster, faults: Faults, store: Store, now: datetime) -> Overview:
    articles, days = store.articles.count(), days_up_to(now)
    imported = dict.fromkeys(imported_sites(roster, store, articles))
    names = store.sites.reading_ahead([*roster.names, *imported])
    sites = [
        _site_status(store.sites.get(name), roster, faults, articles.get(name, 0), imported=name in imported)
        for name in names
    ]
    sites.sort(key=lambda site: _STATES.index(site.state))
    by_site: dict[str, list[int]] = {}
    for each in store.figures.days(days[0]):
        if each.day <= days[-1]:
            by_site.setdefault(each.site, [0] * len(days))[(each.day - days[0]).days] = each.stories
    totals = [sum(column) for column in zip([0] * len(days), *by_site.values(), strict=True)]
    return Overview(sites, sum(articles.values()), days, totals, by_site)


def _site_status(record: SiteRecord, roster: Roster, faults: Faults, articles: int, *, imported: bool) -> SiteStatus:
    site, last = roster.sites.get(record.name), record.last_round
    judged = site_state(record, roster, faults)
    state = judged.state
    if site and site.paused and not judged.file_error:
        state = "paused"
    elif imported:
        state = "imported"
    elif not site and not judged.file_error:
        state = "removed"  # its articles are still there
    return SiteStatus(
        name=record.name,
        state="new" if state == "ok" and not last else state,
        advice=redacted_values(_advice(record, judged.error, judged.file_error, faults)),
        start=site.shown_start if site else (),
        tags=roster.tags_of(record.name),
        articles=articles,
        last=last.ended if last else None,
        next=record.schedule.next_round,
        idle=site is None or site.paused,
    )


def _advice(record: SiteRecord, error: str | None, file_error: str | None, faults: Faults) -> list[str]:
    lines = describe(record.name, shown_incidents(record.health))
    if file_error:
        return [*file_error.splitlines(), "Mend the file. It is read again when you save it.", *lines]
    if error and error in faults.of_all_sites:
        return [*error.splitlines(), *lines]
    if error and not any(error.rstrip(".") in line for line in lines):
        return [f"Its last round failed: {error}", *(lines or ["It is tried again by itself."])]
    return lines


def _latest_stories(site: str, store: Store) -> list[Article]:
    """A round fetches the newest first, so the order of arrival serves only while the index is far behind."""
    if Searcher(store).behind() > _QUICKLY_INDEXED:
        return list(islice(store.articles.latest(site, with_imported=True), _STORIES))
    return Searcher(store).find(filters=Filters(sites=(site,)), newest=True, limit=_STORIES).articles
