"""What came of an address, and what would change that."""

from itertools import islice

from fastapi import APIRouter, Request, Response

from newsbeat.errors import ConflictError, UsageError
from newsbeat.health import Answer, why
from newsbeat.sites.lists import start_address
from newsbeat.urls.addresses import host_of
from newsbeat.urls.redaction import MASK, redacted
from newsbeat.web._context import Context
from newsbeat.web._requests import WithContext
from newsbeat.web.access._visitor import visitor_of
from newsbeat.web.actions._fetching import fetch_story
from newsbeat.web.pages._formats import link
from newsbeat.web.pages._notices import see_other
from newsbeat.web.pages._rendering import render
from newsbeat.web.pages.sites._statuses import SiteStatuses

_MOST_OTHERS = 100  # sites that have nothing on its domain, whose links are looked through without being asked
_QUICK = 2.0  # seconds
# An import would not take it either.
_NOT_FETCHED = ("pruned", "read_as_listing", "ignored_by_rule", "skipped_by_script", "disallowed")

router = APIRouter()


@router.get("/why")
def why_page(context: WithContext, request: Request, url: str = "", task: str = "", everywhere: str = "") -> Response:
    if not url.strip():
        return render(request, "health/why", typed="", problem=None, answer=None, fetch=None)
    try:
        return _answered(context, request, url, task=task, everywhere=bool(everywhere))
    except UsageError as error:
        return _refused(request, url, error)


@router.post("/why")
def fetch_now(context: WithContext, request: Request, url: str = "") -> Response:
    """The address comes in the query, since the page may not hold one that has a key."""
    try:
        task = fetch_story(context, url)
    except ConflictError as error:
        return _answered(context, request, url, problem=str(error))
    except UsageError as error:
        return _refused(request, url, error)
    context.tasks.wait(task, _QUICK)
    return see_other(request, link("/why", url=url, task=task.id))


def _refused(request: Request, url: str, error: UsageError) -> Response:
    return render(request, "health/why", 400, typed=url, problem=redacted(str(error)), answer=None, fetch=None)


def _answered(
    context: Context, request: Request, text: str, *, task: str = "", everywhere: bool = False, problem: str = ""
) -> Response:
    url, roster = start_address(text), context.roster
    fetch = context.tasks.get(task) if visitor_of(request).is_owner else None
    is_fetching = fetch is not None and not fetch.ended  # before the store is read, so that the last answer is whole
    statuses: SiteStatuses = request.app.state.statuses
    with context.store() as store:
        with statuses.current(store) as summary:
            near = summary.on_domain(host_of(url))
        among = roster.names if everywhere else sorted({*near, *islice(roster.names, _MOST_OTHERS)})
        answer = why(text, roster, store, among)
    return render(
        request,
        "health/why",
        409 if problem else 200,
        typed=answer.url if MASK in answer.url or "@" in text else text,
        problem=problem,
        answer=answer,
        heading=_heading(answer),
        can_fetch=(answer.partial or not answer.article) and answer.reason not in _NOT_FETCHED,
        has_file=answer.site in roster.sites,
        unasked=len(roster.names) - len(among) if answer.outcome == "unseen" else 0,
        fetch=fetch if fetch and fetch.kind == "import" else None,
        is_fetching=is_fetching,
        now=context.clock.now(),
    )


def _heading(answer: Answer) -> tuple[str, str]:
    """A state for its badge, and the outcome in a few words."""
    if answer.article:
        return ("partial", "Only a part of it is stored") if answer.partial else ("stored", "It is in the archive")
    if answer.pending:
        return "waiting", "It is still to be fetched"
    return {
        "dropped": ("lost", "It was found, and is not kept"),
        "skipped": ("skipped", "It was seen, and left out"),
    }.get(answer.outcome, ("unseen", "newsbeat has not come across it"))
