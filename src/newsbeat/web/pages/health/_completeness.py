"""Each of a site's latest stories that is lost, waiting or partial."""

from fastapi import APIRouter, HTTPException, Request, Response

from newsbeat.errors import UsageError
from newsbeat.health import IncompleteStories, completeness_report
from newsbeat.sites import unknown_site
from newsbeat.web._requests import WithContext
from newsbeat.web.pages._paging import Paging
from newsbeat.web.pages._rendering import render

router = APIRouter()


@router.get("/sites/{name}/completeness")
def completeness(context: WithContext, request: Request, name: str, state: str = "", page: int = 1) -> Response:
    roster, now = context.roster, context.clock.now()
    with context.store() as store:
        if name not in roster.names and not store.articles.count([name]):
            raise HTTPException(404, str(unknown_site(name, roster.names)))
        stories = IncompleteStories(name, roster, store, now)
        states = {"": sum(stories.counts.values()), **stories.counts}
        if state not in states:
            raise UsageError(f'state "{state}" is none of {", ".join(stories.counts)}.')
        paging, record = Paging.of(states[state], page), store.sites.get(name)
        shown = stories.answers(state, paging.start, paging.stop)
    return render(
        request,
        "health/completeness",
        name=name,
        counts=completeness_report(record),
        has_round=record.last_round is not None,
        state=state,
        states=states,
        shown=shown,
        paging=paging,
        now=now,
    )
