"""Chooses what the page of coverage counts: the queries, the days, and no more bars than can be read."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass
from datetime import UTC, date, timedelta
from heapq import nsmallest
from typing import Any

from fastapi import APIRouter, FastAPI, Request, Response

from newsbeat._structs import replace
from newsbeat.coverage.counting import MOST_QUERIES, checked_queries, count_coverage
from newsbeat.coverage.report import GROUPINGS, NOT_YET_COLLECTED, PERIODS, Coverage
from newsbeat.coverage.window import Window, span_of, window_for
from newsbeat.coverage.wording import MARKS, MOST_NAMED, causes_of, listed, share_in_words
from newsbeat.errors import UsageError
from newsbeat.search.engine import Searcher
from newsbeat.search.filters import Filters
from newsbeat.search.language.explanation import explained
from newsbeat.search.language.parser import parse
from newsbeat.search.language.tree import Query
from newsbeat.store import Store
from newsbeat.web._catching_up import catching_up
from newsbeat.web._context import Context
from newsbeat.web._requests import WithContext, by_name, last_value, search_from
from newsbeat.web.pages._rendering import render
from newsbeat.web.pages.articles._search import filter_form
from newsbeat.web.pages.coverage._chart import chart_of, days_in_words
from newsbeat.web.pages.coverage._links import StoryLinks

_FEWEST_PERIODS, _MOST_PERIODS, _MOST_BARS = 7, 366, 1500
_USUAL_KEYS = 20
_MEASURES = ("count", "share")
_ALL_TIME = "all"
_DAY = timedelta(days=1)


@asynccontextmanager
async def _keeping_interruptions(app: FastAPI) -> AsyncIterator[None]:
    context: Context = app.state.context

    def catch_up() -> None:
        with context.store() as store, context.interruptions.current(context.roster, store, context.clock.now()):
            pass

    with catching_up(catch_up):
        yield


router = APIRouter(lifespan=_keeping_interruptions)


@dataclass(frozen=True, slots=True)
class _Counted:
    coverage: Coverage
    filters: Filters  # with the days that were counted
    window: Window | None = None
    is_moved: bool = False  # from the usual days, which had no match, to the latest that have one
    has_earlier: bool = False  # matches, before the usual days


@router.get("/coverage")
def coverage(context: WithContext, request: Request) -> Response:
    given = by_name(request.query_params.multi_items())
    by, measure = last_value(given, "by"), last_value(given, "measure")
    form = filter_form(given, context)
    form.update(queries=list(dict.fromkeys(given.get("q", ()))), most=MOST_QUERIES)
    try:
        queries = checked_queries(form["queries"], by or "day")
        if measure not in (None, *_MEASURES):
            raise UsageError(f'measure "{measure}" is neither "count" nor "share".')
        is_all_time = _ALL_TIME in map(str.lower, given.get("since", ()))
        unread = ("q", "since") if is_all_time else ("q",)
        with context.store() as store:
            search = search_from(
                (it for it in request.query_params.multi_items() if it[0] not in unread), context, store
            )
            most = _MOST_BARS // len(queries)
            if by and by not in PERIODS:
                keys = min(search.limit if "limit" in given else _USUAL_KEYS, most)
                found = _count(queries, by, search.filters, context, store, keys)
            else:
                found = _over_time(queries, by, search.filters, context, store, most, is_all_time=is_all_time)
    except UsageError as error:
        options = {"by": by if by in GROUPINGS else None, "measure": measure if measure in _MEASURES else None}
        return render(request, "coverage/coverage", 400, **form, options=options, problem=str(error), notes=[])
    notes = [*(_reading(query) for query in map(parse, queries) if query.ambiguities), *search.notes]
    shown = _shown(found, form["filters"], by_share=measure == "share" and queries != [""])
    return render(
        request, "coverage/coverage", **form, **shown, options={"by": by, "measure": measure}, problem=None, notes=notes
    )


def _count(
    queries: list[str], by: str, filters: Filters, context: Context, store: Store, keys: int | None = None
) -> _Counted:
    roster, now = context.roster, context.clock.now()
    return _Counted(
        count_coverage(queries, by, filters, store, roster, now, most=keys, kept=context.interruptions), filters
    )


def _over_time(
    queries: list[str],
    by: str | None,
    filters: Filters,
    context: Context,
    store: Store,
    most: int,
    *,
    is_all_time: bool,
) -> _Counted:
    today = context.clock.now().astimezone(UTC).date()

    def within(since: date | None, until: date | None) -> _Counted:
        window = window_for(by, since, until, today, min(most, _MOST_PERIODS))
        # It is tomorrow already for some publishers.
        last = window.last + _DAY if window.last == today and until != today else window.last
        found = _count(queries, window.by, replace(filters, since=window.first, until=last), context, store)
        return replace(found, window=window)

    def days_with_matches() -> tuple[date, date] | None:
        searcher, past = Searcher(store), replace(filters, until=min(filters.until or date.max, today))
        return span_of([day for query in queries for day in searcher.counts(query, past, "day")])

    span = days_with_matches() if is_all_time else None
    found = within(span[0] if span else filters.since, filters.until)
    if is_all_time or filters.since:
        return found
    if not any(found.coverage.matches.values()) and (span := days_with_matches()):
        found = replace(within(None, span[1]), is_moved=True)
    if (first := found.filters.since or date.min) == date.min:
        return found
    before = replace(filters, until=first - _DAY)
    if any(Searcher(store).count(query, before, most=1) for query in queries):
        return replace(found, has_earlier=True)
    return _without_empty_start(found, len(queries))


def _without_empty_start(found: _Counted, queries: int) -> _Counted:
    """A young archive would have all its bars at one edge."""
    rows = found.coverage.rows
    begun = (at for at, row in enumerate(rows) if row.total or set(causes_of(row)) - {NOT_YET_COLLECTED})
    rows = rows[min(next(begun, len(rows)), max(len(rows) - _FEWEST_PERIODS * queries, 0)) :]
    if not rows:
        return found
    coverage = replace(found.coverage, rows=rows, keys=len(rows) // queries)
    return replace(found, coverage=coverage, filters=replace(found.filters, since=rows[0].since))


def _shown(found: _Counted, typed: dict[str, list[str]], *, by_share: bool) -> dict[str, Any]:
    coverage, window, since, until = found.coverage, found.window, found.filters.since, found.filters.until
    counted = typed | {"since": [str(since)] if since else [], "until": [str(until)] if until else []}
    interruptions, unlisted = listed(coverage.shared)
    # Tomorrow is counted, and is named only if it has a bar.
    last = max(window.last, coverage.rows[-1].since or date.min) if window and coverage.rows else until
    return {
        "coverage": coverage,
        "chart": chart_of(coverage, StoryLinks(coverage.by, counted), by_share=by_share),
        "by_share": by_share,
        "counted": counted,
        "since": since,
        "until": last,
        "window": window,
        "earlier": window.first - _DAY if window and window.is_cut else None,
        "has_earlier": found.has_earlier,
        "is_moved": found.is_moved,
        "interruptions": [(each, nsmallest(MOST_NAMED, each.sites)) for each in interruptions],
        "unlisted": unlisted,
        "groupings": GROUPINGS,
        "marks": MARKS,
        "share_in_words": share_in_words,
        "days_in_words": days_in_words,
    }


def _reading(query: Query) -> str:
    return f"{query.text}\n{query.ambiguities[0].message}\n{explained(query).splitlines()[-1]}"
