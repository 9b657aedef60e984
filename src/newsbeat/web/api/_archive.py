"""The articles and the sites in the JSON API."""

from fastapi import APIRouter, HTTPException, Request, Response

from newsbeat.archive import changes_since, find_article
from newsbeat.health import imported_sites, incomplete_stories, is_only_imported, message_report, site_report, why
from newsbeat.records import Article
from newsbeat.search.engine import Searcher
from newsbeat.sites import Roster, unknown_site
from newsbeat.web._requests import Json, WithContext, by_name, checked_search, last_value
from newsbeat.web.api import _schema as schema
from newsbeat.web.api._schema import ERRORS, FILTERS, SEARCH, query_parameters

_MOST_STEPS = 25  # through the changes, for one answer

router = APIRouter(prefix="/api", responses=ERRORS)


@router.get("/articles", response_model=schema.Articles, openapi_extra=query_parameters(*SEARCH))
def search_articles(request: Request, context: WithContext) -> Response:
    """One page, best or newest first. Articles that arrive meanwhile do not shift the later pages."""
    with context.store() as store:
        results = (search := checked_search(request, store, SEARCH)).find(store)
    return Json({"items": [each.to_dict() for each in results.articles], "next": results.next, **search.remarks()})


@router.get("/articles/{id}", response_model=schema.Article)
def get_article(id: str, context: WithContext) -> Response:
    """The latest revision."""
    with context.store() as store:
        return Json(find_article(id, store).to_dict())


@router.get("/articles/{id}/revisions", response_model=schema.Revisions)
def list_revisions(id: str, context: WithContext) -> Response:
    """Every revision, oldest first."""
    with context.store() as store:
        latest = find_article(id, store)
        earlier = [each for each in store.articles.earlier(latest.id or id) if each.revision < latest.revision]
    return Json({"items": [each.to_dict() for each in (*earlier, latest)]})


@router.get("/changes", response_model=schema.Changes, openapi_extra=query_parameters("cursor", *FILTERS, "limit"))
def list_changes(request: Request, context: WithContext) -> Response:
    """The articles that are new or changed since a cursor. None that is written meanwhile is skipped."""
    cursor, found = last_value(by_name(request.query_params.multi_items()), "cursor"), dict[str | None, Article]()
    with context.store() as store:
        search = checked_search(request, store, ("cursor", *FILTERS, "limit"))
        for _ in range(_MOST_STEPS):
            changes = changes_since(
                Searcher(store), cursor, search.query, search.filters, search.options.tags, search.limit - len(found)
            )
            found |= {each.id: each for each in changes.articles}
            cursor = changes.cursor
            if len(found) >= search.limit or not changes.more:
                break
    items = [each.to_dict() for each in found.values()]
    return Json({"items": items, "cursor": cursor, "more": changes.more, **search.remarks()})


@router.get("/sites", response_model=schema.Sites, openapi_extra=query_parameters("site", "tag"))
def list_sites(request: Request, context: WithContext) -> Response:
    """Every site by name, as `newsbeat status --json` reports it."""
    roster, faults = context.roster, context.faults
    with context.store() as store:
        articles = store.articles.count()
        search = checked_search(request, store, ("site", "tag"))
        names = sorted(search.filters.sites or ()) or [*roster.names, *imported_sites(roster, store, articles)]
        items = [
            site_report(name, roster, faults, store, articles.get(name, 0)) for name in store.sites.reading_ahead(names)
        ]
    return Json({"items": items, **search.remarks()})


@router.get("/sites/{name}", response_model=schema.Site)
def get_site(name: str, context: WithContext) -> Response:
    roster = _roster_with(name, context)
    with context.store() as store:
        return Json(site_report(name, roster, context.faults, store, store.articles.count([name]).get(name, 0)))


@router.get("/sites/{name}/incomplete", response_model=schema.Answers)
def list_incomplete(name: str, context: WithContext) -> Response:
    """The site's latest stories that are lost, waiting or partial, as `newsbeat why --site` gives them."""
    roster = _roster_with(name, context)
    with context.store() as store:
        return Json(
            {"items": [each.to_dict() for each in incomplete_stories(name, roster, store, context.clock.now())]}
        )


@router.get("/why", response_model=schema.Answer)
def get_why(url: str, context: WithContext) -> Response:
    """What came of an address, as `newsbeat why` says it. No request is made for it."""
    with context.store() as store:
        return Json(why(url, context.roster, store).to_dict())


@router.get("/alerts", response_model=schema.Alerts, openapi_extra=query_parameters("site", "tag", "limit"))
def list_alerts(request: Request, context: WithContext) -> Response:
    """The latest alerts, all-clears and repairs, newest first."""
    with context.store() as store:
        search = checked_search(request, store, ("site", "tag", "limit"))
        messages = [
            each for site in search.filters.sites or (None,) for each in store.messages.recent(site, search.limit)
        ]
    messages.sort(key=lambda each: each.at, reverse=True)
    return Json({"items": [message_report(each) for each in messages[: search.limit]], **search.remarks()})


def _roster_with(name: str, context: WithContext) -> Roster:
    roster = context.roster
    if name not in roster.names:
        with context.store() as store:
            if not is_only_imported(name, roster, store):
                raise HTTPException(404, str(unknown_site(name, roster.names)))
    return roster
