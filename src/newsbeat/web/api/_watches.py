"""The watches in the API, and each as an Atom feed."""

from hashlib import blake2b
from urllib.parse import urlencode

from fastapi import APIRouter, HTTPException, Request, Response

from newsbeat._structs import replace
from newsbeat.errors import SettingsError, UsageError
from newsbeat.search.excerpts import matching_sentence
from newsbeat.sites import SiteTags
from newsbeat.watches.files import unknown_watch
from newsbeat.watches.report import search_parameters, watch_reports
from newsbeat.watches.watch import Watch
from newsbeat.web._context import Context
from newsbeat.web._feed import RESPONSES, Feed, feed_response
from newsbeat.web._requests import Json, SearchRequest, WithContext, checked_search
from newsbeat.web.api import _schema as schema
from newsbeat.web.api._schema import ERRORS, query_parameters

_PAGING = ("after", "limit")

router = APIRouter(responses=ERRORS)


@router.get("/api/watches", response_model=schema.Watches)
def list_watches(context: WithContext) -> Response:
    """Every watch by name, as `newsbeat watch list --json` reports it."""
    if (roster := context.watches).folder_problem and not roster.names:
        raise HTTPException(503, roster.folder_problem)
    with context.store() as store:
        return Json({"items": watch_reports(roster, context.roster, store, context.clock.now())})


@router.get("/api/watches/{name}", response_model=schema.Watch)
def get_watch(name: str, context: WithContext) -> Response:
    if name not in (roster := context.watches).names:
        raise HTTPException(404, str(unknown_watch(name, roster.names)))
    with context.store() as store:
        return Json(watch_reports(roster, context.roster, store, context.clock.now(), [name])[0])


@router.get("/api/watches/{name}/articles", response_model=schema.Articles, openapi_extra=query_parameters(*_PAGING))
def list_matches(name: str, request: Request, context: WithContext) -> Response:
    """One page of what the watch matches, newest first, also from before it was made."""
    search = _search(loaded_watch(name, context), request, context)
    with context.store() as store:
        results = search.find(store)
    return Json({"items": [each.to_dict() for each in results.articles], "next": results.next})


@router.get(
    "/watches/{name}.atom", response_class=Response, responses=RESPONSES, openapi_extra=query_parameters(*_PAGING)
)
def get_watch_feed(name: str, request: Request, context: WithContext) -> Response:
    """What the watch matches, as /feed.atom gives a search. Each entry begins with the sentence that matched."""
    watch = loaded_watch(name, context)
    key = f"watch-{blake2b(name.encode(errors='replace'), digest_size=12).hexdigest()}"  # an edit leaves it as it is
    feed = Feed(
        key=key,
        namespace=key,
        title=f"newsbeat: {name}",
        parameters=urlencode({"q": watch.query.text, **search_parameters(watch.filters)}, doseq=True),
        sentence=lambda article: matching_sentence(article, watch.query.text) if watch.query.text else "",
    )
    return feed_response(request, context, _search(watch, request, context), feed)


def loaded_watch(name: str, context: Context) -> Watch:
    try:
        return context.watches.get(name)
    except UsageError as error:
        raise HTTPException(404, str(error)) from None
    except SettingsError as error:  # a feed reader tries again after this status, and may give up after a 404
        raise HTTPException(503, str(error)) from None


def _search(watch: Watch, request: Request, context: Context) -> SearchRequest:
    filters = watch.filters.resolved(SiteTags(context.roster), context.clock.now())
    with context.store() as store:
        return replace(checked_search(request, store, _PAGING), query=watch.query.text, filters=filters, newest=True)
