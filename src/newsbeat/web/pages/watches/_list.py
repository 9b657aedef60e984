"""The list of watches, with the way to each one's matches and feed."""

from fastapi import APIRouter, Request, Response

from newsbeat.watches.report import watch_reports
from newsbeat.web._requests import WithContext
from newsbeat.web.pages._rendering import render

router = APIRouter()


@router.get("/watches")
def watches(context: WithContext, request: Request) -> Response:
    roster, now = context.watches, context.clock.now()
    with context.store() as store:
        reports = watch_reports(roster, context.roster, store, now)
    reports.sort(key=lambda each: each["state"] == "active" and not each["warnings"])
    return render(request, "watches/list", watches=reports, problem=roster.folder_problem, now=now)
