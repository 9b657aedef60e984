"""The first page: trouble, the archive's growth, and each site."""

from collections import Counter
from math import ceil

from fastapi import APIRouter, Response

from newsbeat.errors import UsageError
from newsbeat.urls.redaction import redacted_values
from newsbeat.web._requests import WithContext
from newsbeat.web.pages._rendering import render
from newsbeat.web.pages._shared import WithShared
from newsbeat.web.pages._survey import STATES, TROUBLED, Standing

_ON_A_PAGE = 50
_MOST_TROUBLES = 5
_SPARK_DAYS = 14

router = APIRouter()


@router.get("/")
def overview(context: WithContext, shared: WithShared, name: str = "", state: str = "", page: int = 1) -> Response:
    if state and state not in STATES:
        raise UsageError(f'state "{state}" is none of {", ".join(STATES)}.')
    survey, typed = shared.surveyor.survey(context), name.strip()
    named = [site for site in survey.sites if _is_called(site, typed.casefold())]
    chosen, tally = [site for site in named if state in ("", site.state)], Counter(site.state for site in named)
    pages = max(1, ceil(len(chosen) / _ON_A_PAGE))
    page = min(max(page, 1), pages)
    return render(
        "overview",
        survey=survey,
        troubled=[site for site in survey.sites if site.state in TROUBLED],
        most_troubles=_MOST_TROUBLES,
        problems=redacted_values(
            list(filter(None, [context.stall, *context.faults.of_all_sites, survey.workers_problem]))
        ),
        collecting=context.schedule is not None,
        workers=survey.workers,
        typed=typed,
        state=state,
        states={"": len(named)} | {each: tally[each] for each in STATES},
        shown=chosen[(page - 1) * _ON_A_PAGE : page * _ON_A_PAGE],
        spark=_SPARK_DAYS,
        page=page,
        pages=pages,
        now=context.clock.now(),
    )


def _is_called(site: Standing, part: str) -> bool:
    return any(part in each.casefold() for each in (site.name, *site.start))
