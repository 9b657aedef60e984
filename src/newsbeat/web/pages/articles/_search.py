"""The list of articles, searched and filtered."""

from collections.abc import Mapping
from typing import Any

from fastapi import APIRouter, Request, Response

from newsbeat.archive import FILTER_NAMES, with_copies
from newsbeat.errors import UsageError
from newsbeat.records import Article
from newsbeat.search.engine import Searcher
from newsbeat.search.excerpts import Excerpts, Marked
from newsbeat.search.filters import MAY_BE_MISSING, Filters
from newsbeat.search.language.explanation import explained
from newsbeat.search.language.parser import parse
from newsbeat.search.language.tree import Query
from newsbeat.sites import Roster, SiteTags
from newsbeat.store import Store
from newsbeat.web._context import Context
from newsbeat.web._requests import SearchRequest, WithContext, by_name, last_value, search_from
from newsbeat.web.pages._formats import headline
from newsbeat.web.pages._rendering import render

_MOST_COUNTED = 1000
_MOST_TOLD = 10  # messages about a query
_MOST_SUGGESTED = 200  # names of sites, and of tags

router = APIRouter()


@router.get("/articles")
def articles(context: WithContext, request: Request) -> Response:
    given = by_name(request.query_params.multi_items())
    query, form = " ".join(dict.fromkeys(given.get("q", ()))), filter_form(given, context)
    form |= {
        "query": query,
        "search": {"q": query, **form["filters"], "collapse": given.get("collapse", [])},
        "options": {name: last_value(given, name) for name in ("order", "limit", "count")},
    }
    try:
        with context.store() as store:
            search = search_from(
                request.query_params.multi_items(), context, store, order="best" if query else "newest"
            )
            page = Searcher(store).numbered_page(
                search.query,
                search.filters,
                newest=search.newest,
                limit=search.limit,
                at=last_value(given, "at"),
                collapse=search.collapse,
            )
            total, more = _count(search, store, in_full=last_value(given, "count") == "all")
    except UsageError as error:
        # What was typed stays in the form, to be put right.
        form |= {"options": {}, "later": "at" in given}
        return render(request, "articles/articles", 400, **form, problem=str(error), notes=[], reading=None)
    form["search"]["collapse"] = "true" * search.collapse
    form |= {"notes": search.notes, "reading": reading_of(parse(search.query))}
    found = [_shown(with_copies(each, page.copies.get(each.id or "")), query) for each in page.articles]
    return render(request, "articles/articles", **form, problem=None, found=found, total=total, more=more, page=page)


def filter_form(given: Mapping[str, list[str]], context: Context) -> dict[str, Any]:
    """What the template of the filters needs."""
    filters = {name: list(dict.fromkeys(given.get(name, ()))) for name in (*FILTER_NAMES, "also")}
    site_names, tag_names = _suggestions(context.roster)
    return {
        "filters": filters,
        "filtered": sum(map(len, filters.values())),
        "site_names": site_names,
        "tag_names": tag_names,
        "fields": MAY_BE_MISSING,
    }


def _suggestions(roster: Roster) -> tuple[list[str], list[str]]:
    return roster.names[:_MOST_SUGGESTED], list(SiteTags(roster).by_tag)[:_MOST_SUGGESTED]


def reading_of(query: Query) -> tuple[Marked, list[str]] | None:
    """An ambiguous query with its places marked, and how it was read. Carets would go astray where a line wraps."""
    if not query.ambiguities:
        return None
    marks: list[tuple[int, int]] = []
    for start, end in sorted((each.start, each.end) for each in query.ambiguities):
        if end > (reached := marks[-1][1] if marks else 0):
            marks.append((max(start, reached), end))
    messages = list(dict.fromkeys(each.message for each in query.ambiguities))
    return Marked(query.text, tuple(marks)), [*messages[:_MOST_TOLD], explained(query).splitlines()[-1]]


def _shown(article: Article, query: str) -> tuple[Article, Marked, Marked]:
    excerpts = Excerpts(article, query)
    return article, excerpts.marked(headline(article), "title"), excerpts.snippet()


def _count(search: SearchRequest, store: Store, *, in_full: bool) -> tuple[int, bool]:
    """With whether there are more than that."""
    if not search.query and search.filters == Filters(sites=(sites := search.filters.sites)):
        return store.articles.total() if sites is None else sum(store.articles.count(sites).values()), False
    if in_full or not search.query:
        return Searcher(store).count(search.query, search.filters), False
    total = Searcher(store).count(search.query, search.filters, most=_MOST_COUNTED + 1)
    return min(total, _MOST_COUNTED), total > _MOST_COUNTED
