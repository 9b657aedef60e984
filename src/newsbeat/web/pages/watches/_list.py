"""The list of watches, those in trouble first."""

from dataclasses import dataclass
from threading import Lock

from fastapi import APIRouter, Request, Response

from newsbeat.sites import Roster
from newsbeat.watches.audit import NameCheck
from newsbeat.watches.delivery.status import WatchStatus, statuses
from newsbeat.watches.files import WatchRoster
from newsbeat.watches.report import Report, watch_report
from newsbeat.web._context import Context
from newsbeat.web._requests import WithContext
from newsbeat.web.pages._rendering import render

_ON_A_PAGE = 50
_KEPT_FOR = 5.0  # seconds

router = APIRouter()


@dataclass(frozen=True, slots=True)
class Snapshot:
    roster: WatchRoster
    sites: Roster
    check: NameCheck
    statuses: dict[str, WatchStatus]
    order: list[str]
    taken: float

    def report(self, name: str, context: Context) -> Report:
        return watch_report(name, self.roster, self.statuses.get(name), self.check, context.clock.now())


class WatchStates:
    """How all watches fare. With more than a page of them, that is read at most every few seconds."""

    def __init__(self) -> None:
        self._lock = Lock()
        self._last: Snapshot | None = None

    def current(self, context: Context) -> Snapshot:
        roster, sites = context.watches, context.roster
        with self._lock:
            last, now = self._last, context.clock.monotonic()
            if last and len(last.order) > _ON_A_PAGE and now - last.taken < _KEPT_FOR:
                if last.sites is sites and last.roster == roster:
                    return last
            check = last.check if last and last.sites is sites else NameCheck(sites)
            with context.store() as store:
                found = statuses(roster.watches.values(), store)

            def is_sound(name: str) -> bool:
                return name not in roster.broken and not found[name].failures and check.is_sound(roster.watches[name])

            self._last = Snapshot(roster, sites, check, found, sorted(roster.names, key=is_sound), now)
            return self._last

    def forget(self) -> None:
        self._last = None


@router.get("/watches")
def watches(context: WithContext, request: Request, page: int = 1, find: str = "") -> Response:
    states: Snapshot = request.app.state.watch_states.current(context)
    names, loaded = states.order, states.roster.watches
    if words := find.strip().casefold():
        names = [
            name
            for name in names
            if words in name.casefold() or (name in loaded and words in loaded[name].query.text.casefold())
        ]
    pages = max(1, -(-len(names) // _ON_A_PAGE))
    page = min(max(page, 1), pages)
    return render(
        request,
        "watches/list",
        watches=[states.report(name, context) for name in names[(page - 1) * _ON_A_PAGE : page * _ON_A_PAGE]],
        total=len(states.order),
        page=page,
        pages=pages,
        find=find,
        problem=states.roster.folder_problem,
        now=context.clock.now(),
    )
