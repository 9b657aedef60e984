"""For monitors: /healthz says whether newsbeat itself works, and /metrics gives figures to Prometheus."""

import asyncio
import threading
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from fastapi import APIRouter, Request, Response
from fastapi.responses import PlainTextResponse
from prometheus_client import generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric

from newsbeat._clock import Clock
from newsbeat._version import __version__
from newsbeat.errors import NewsbeatError, StoreError
from newsbeat.health import STATES, WORST_FIRST, Faults, completeness_report, site_state
from newsbeat.runtime.shared_clock import SharedClock
from newsbeat.schedule.heartbeat import Heartbeat
from newsbeat.service import cluster
from newsbeat.sites import Roster
from newsbeat.store import Store
from newsbeat.web._context import Context
from newsbeat.web._requests import Json, WithContext
from newsbeat.web.access._visitor import Visitor, visitor_of
from newsbeat.web.api._schema import Health

_STORE_TIMEOUT = 5.0
_FORMAT = "text/plain; version=0.0.4; charset=utf-8"
_SITES_A_SECOND = 50  # whose records are read, on average, however often the metrics are asked for

health_router, metrics_router = APIRouter(), APIRouter()  # only the second asks for the token


# A failing site is no reason to fail: a restart would not help it.
@health_router.get(
    "/healthz", response_model=Health, responses={503: {"model": Health, "description": "It does not work"}}
)
async def check_health(request: Request, context: WithContext) -> Response:
    """Fails when the schedule has stalled or the store cannot be read. It needs no token."""
    outage = context.schedule.outage if context.schedule else None
    unwritable = outage.cause if outage and outage.lasting else None
    problems = [each for each in (context.stall, await _store_problem(context) or unwritable) if each]
    told = [] if visitor_of(request) is Visitor.STRANGER else problems
    return Json({"status": "failing" if problems else "ok", "problems": told}, 503 if problems else 200)


async def _store_problem(context: Context) -> str | None:
    def read() -> None:
        with context.store() as store:
            store.articles.get("")

    try:
        # Not in the threads of the other routes, where it would wait behind slow searches.
        await asyncio.wait_for(asyncio.to_thread(read), _STORE_TIMEOUT)
    except TimeoutError:
        return f"The store has not answered within {_STORE_TIMEOUT:g} seconds."
    except NewsbeatError as error:
        return str(error)
    return None


@metrics_router.get("/metrics", response_class=PlainTextResponse)
def get_metrics(request: Request) -> Response:
    """In Prometheus's text format."""
    return Response(request.app.state.metrics.text(), media_type=_FORMAT)


@dataclass
class _Families:
    families: list[Metric]

    def collect(self) -> list[Metric]:
        return self.families


class Metrics:
    def __init__(self, context: Context) -> None:
        self._context, self._lock = context, threading.Lock()
        self._of_sites, self._stale_at = b"", float("-inf")
        self._faults = Faults()  # as they were when `_of_sites` was made

    def text(self) -> bytes:
        context, faults = self._context, self._context.faults
        own = [_labelled("build_info", "The release.", "version", {__version__: 1})]
        if context.schedule:
            own += _of_schedule(context.schedule, context.clock.monotonic(), stalled=bool(context.stall))
        try:
            with context.store() as store:
                stored = _as_text(list(_of_store(store))) + self._sites_text(store, faults)
        except StoreError:  # the others matter most just now
            stored = b""
        own.append(_gauge("store_writable", "Whether collecting can write to the store.", not faults.store))
        return _as_text([*own, _gauge("store_up", "Whether the store can be read.", bool(stored))]) + stored

    def _sites_text(self, store: Store, faults: Faults) -> bytes:
        with self._lock:
            now, roster = self._context.clock.monotonic(), self._context.roster
            if now >= self._stale_at or faults != self._faults:
                workers = _of_workers(roster, store, self._context.clock) if self._context.home.has_broker else ()
                self._of_sites, self._faults = _as_text([*_of_sites(roster, faults, store), *workers]), faults
                self._stale_at = now + len(roster.sites) // _SITES_A_SECOND
            return self._of_sites


def _of_schedule(heartbeat: Heartbeat, now: float, *, stalled: bool) -> Iterator[Metric]:
    yield _gauge("schedule_stalled", "Whether the schedule has stalled, as /healthz judges it.", stalled)
    yield _gauge(
        "schedule_tick_age_seconds", "Since the schedule last looked for due sites.", now - heartbeat.last_tick
    )
    yield _gauge("schedule_lag_seconds", "How long the longest overdue site has waited.", heartbeat.lag)
    yield _gauge("rounds_in_flight", "Rounds that have begun and not ended.", heartbeat.in_flight)
    rounds = CounterMetricFamily("newsbeat_rounds", "Rounds and rechecks since the start.", labels=["outcome"])
    for outcome, number in heartbeat.rounds.items():
        rounds.add_metric([outcome], number)
    yield rounds


def _of_store(store: Store) -> Iterator[Metric]:
    yield _gauge("articles", "Stored articles.", store.articles.total())
    yield _gauge("outbox_messages", "Alerts that some channel is still to get.", len(store.messages.waiting()))


def _of_sites(roster: Roster, faults: Faults, store: Store) -> Iterator[Metric]:
    states, incidents, successes = Counter(dict.fromkeys(WORST_FIRST, 0)), {}, {}
    listed = GaugeMetricFamily(
        "newsbeat_site_listed_stories",
        "Stories that its feeds and news sitemaps listed lately.",
        labels=["site", "state"],
    )
    for name in store.sites.reading_ahead(roster.names):
        record = store.sites.get(name)
        states[site_state(record, roster, faults).state] += 1
        incidents[name] = len(record.health.troubles)
        if counts := completeness_report(record):
            for state in STATES:
                listed.add_metric([_as_label(name), state], counts[state])
        if record.last_success:
            successes[name] = record.last_success.timestamp()
    yield _labelled("sites", "Sites, by state.", "state", states)
    yield _gauge("sites_paused", "Paused sites.", sum(site.paused for site in roster.sites.values()))
    yield _labelled("site_articles", "Stored articles.", "site", store.articles.count())
    yield _labelled("site_troubles", "Open incidents.", "site", incidents)
    yield listed
    yield _labelled(
        "site_last_success_timestamp_seconds", "When all its start pages were last read.", "site", successes
    )


def _of_workers(roster: Roster, store: Store, clock: Clock) -> Iterator[Metric]:
    members = cluster.WorkerRegistry(
        store.workers, cluster.ConfigHashes(roster.sites), SharedClock(store.workers, clock)
    ).look()
    states = Counter(ok=0, no_broker=0, lost=0)
    states.update("ok" if each.is_ready else "no_broker" if each.alive else "lost" for each in members)
    yield _labelled("workers", "Workers, by state.", "state", states)
    differing = sum(each.alive and bool(each.differences) for each in members)
    yield _gauge("workers_with_other_rules", "Live workers whose site files differ from these.", differing)


def _gauge(name: str, meaning: str, value: float) -> Metric:
    return GaugeMetricFamily(f"newsbeat_{name}", meaning, value)


def _labelled(name: str, meaning: str, label: str, values: Mapping[str, float]) -> Metric:
    family = GaugeMetricFamily(f"newsbeat_{name}", meaning, labels=[label])
    for key, value in values.items():
        family.add_metric([_as_label(key)], value)
    return family


def _as_label(text: str) -> str:
    return text.encode(errors="backslashreplace").decode()


def _as_text(families: list[Metric]) -> bytes:
    return generate_latest(_Families(families))
