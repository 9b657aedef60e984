"""The first page: how all the sites are doing, worst first."""

import threading
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

from fastapi import APIRouter, FastAPI, Request, Response

from newsbeat.errors import UsageError
from newsbeat.runtime.shared_clock import SharedClock
from newsbeat.service.cluster import ConfigHashes, workers_report
from newsbeat.sites import Roster, removed_sites
from newsbeat.store import Store
from newsbeat.urls.redaction import redacted_values
from newsbeat.web._catching_up import catching_up
from newsbeat.web._context import Context
from newsbeat.web._requests import WithContext
from newsbeat.web.pages._paging import Paging
from newsbeat.web.pages._rendering import render
from newsbeat.web.pages.sites._site_status import STATES, UNHEALTHY
from newsbeat.web.pages.sites._statuses import SiteStatuses

_MOST_UNHEALTHY = 5
_SPARK_DAYS = 14


class _Workers:
    """Keeps the hashes of the sites' settings, with which those of the workers are compared."""

    def __init__(self) -> None:
        self._lock, self._roster, self._hashes = threading.Lock(), Roster({}, {}), ConfigHashes({})

    def report(self, context: Context, store: Store) -> dict[str, Any]:
        if not context.home.has_broker:
            return {"workers": [], "workers_problem": None}
        with self._lock:
            if (roster := context.roster) is not self._roster:
                self._roster = roster
                self._hashes.take(roster.sites)
            return workers_report(context.home, roster, store, SharedClock(store.workers, context.clock), self._hashes)


@asynccontextmanager
async def _keeping_statuses(app: FastAPI) -> AsyncIterator[None]:
    app.state.statuses, app.state.workers = SiteStatuses(app.state.context), _Workers()
    with catching_up(app.state.statuses.catch_up):
        yield


router = APIRouter(lifespan=_keeping_statuses)


@router.get("/")
def overview(context: WithContext, request: Request, name: str = "", state: str = "", page: int = 1) -> Response:
    if state and state not in STATES:
        raise UsageError(f'state "{state}" is none of {", ".join(STATES)}.')
    statuses: SiteStatuses = request.app.state.statuses
    with context.store() as store:
        workers = request.app.state.workers.report(context, store)
        with statuses.current(store) as summary:
            every, named = summary.names(), summary.names(typed := name.strip())
            chosen, unhealthy = [named[state]] if state else list(named.values()), [every[each] for each in UNHEALTHY]
            paging = Paging.of(sum(map(len, chosen)), page)
            shown = summary.statuses(chosen, paging.start, paging.stop)
            values = {
                "sites": sum(map(len, every.values())),
                "articles": summary.articles,
                "days": summary.days,
                "stories": summary.stories,
                "unhealthy": sum(map(len, unhealthy)),
                "worst": summary.statuses(unhealthy, 0, _MOST_UNHEALTHY),
                "states": {"": sum(map(len, named.values()))} | {each: len(named[each]) for each in STATES},
                "shown": [(site, summary.stories_of(site.name)[-_SPARK_DAYS:]) for site in shown],
            }
    problems = [context.stall, *context.faults.of_all_sites, workers["workers_problem"]]
    return render(
        request,
        "sites/overview",
        **values,
        problems=redacted_values(list(filter(None, problems))),
        has_removed=bool(removed_sites(context.home)),
        workers=workers["workers"],
        typed=typed,
        state=state,
        spark=_SPARK_DAYS,
        paging=paging,
        now=context.clock.now(),
    )
