"""The latest alerts, all-clears and repairs, and where they are sent."""

from fastapi import APIRouter, Request, Response

from newsbeat.web._requests import WithContext
from newsbeat.web.pages._advice import stored_samples
from newsbeat.web.pages._rendering import render

_ON_A_PAGE, _MOST_PAGES = 20, 250

router = APIRouter()


@router.get("/alerts")
def alerts(context: WithContext, request: Request, site: str = "", page: int = 1) -> Response:
    page = min(max(page, 1), _MOST_PAGES)
    with context.store() as store:
        latest = store.messages.recent(site or None, page * _ON_A_PAGE + 1)
        shown = latest[(page - 1) * _ON_A_PAGE : page * _ON_A_PAGE]
        stored = stored_samples(shown, store)
    secrets = context.secrets  # only a collector has them, and can tell that one is not set
    channels = [(each.label, secrets is not None and each.problem) for each in context.home.channels(secrets or {})]
    return render(
        request,
        "health/alerts",
        messages=shown,
        stored=stored,
        channels=channels,
        site=site,
        page=page,
        has_older=len(latest) > page * _ON_A_PAGE and page < _MOST_PAGES,
        now=context.clock.now(),
    )
