"""The list of articles, searched and filtered."""

from typing import Any

from fastapi import APIRouter, Request, Response

from newsbeat.archive import FILTER_NAMES
from newsbeat.errors import UsageError
from newsbeat.records import Article
from newsbeat.search.engine import Searcher
from newsbeat.search.excerpts import Excerpts, Marked
from newsbeat.search.filters import MAY_BE_MISSING, Filters
from newsbeat.search.language.explanation import explained
from newsbeat.search.language.parser import parse
from newsbeat.search.language.tree import Query
from newsbeat.sites import SiteTags
from newsbeat.store import Store
from newsbeat.web._requests import SearchRequest, WithContext, by_name, search_from
from newsbeat.web.pages._formats import headline
from newsbeat.web.pages._rendering import render

_MOST_COUNTED = 1000
_MOST_TOLD = 10  # messages about a query
_MOST_SUGGESTED = 500  # names of sites, and of tags

router = APIRouter()


@router.get("/articles")
def articles(context: WithContext, request: Request) -> Response:
    given, roster = by_name(request.query_params.multi_items()), context.roster
    filters = {name: list(dict.fromkeys(given.get(name, ()))) for name in FILTER_NAMES}
    query = " ".join(dict.fromkeys(given.get("q", ())))
    form: dict[str, Any] = {
        "query": query,
        "search": {"q": query, **filters, "collapse": given.get("collapse", [])},
        "filtered": sum(map(len, filters.values())),
        "options": {name: request.query_params.get(name, "").strip() for name in ("order", "limit")},
        "site_names": roster.names[:_MOST_SUGGESTED],
        "tag_names": list(SiteTags(roster).by_tag)[:_MOST_SUGGESTED],
        "fields": MAY_BE_MISSING,
    }
    try:
        with context.store() as store:
            search = search_from(
                request.query_params.multi_items(), context, store, order="best" if query else "newest"
            )
            results, (total, more) = search.find(store), _count(search, store)
    except UsageError as error:
        # What was typed stays in the form, to be put right.
        return render(
            request, "articles/articles", 400, **form | {"options": {}}, problem=str(error), notes=[], reading=None
        )
    form["search"]["collapse"] = "true" * search.collapse
    form |= {"notes": search.notes, "reading": _reading(parse(search.query))}
    found = [_shown(each, query) for each in results.articles]
    return render(
        request,
        "articles/articles",
        **form,
        problem=None,
        found=found,
        total=total,
        more=more,
        next=results.next,
        later=search.after,
    )


def _reading(query: Query) -> tuple[Marked, list[str]] | None:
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


def _count(search: SearchRequest, store: Store) -> tuple[int, bool]:
    """With whether there are more than that."""
    if not search.query and search.filters == Filters(sites=(sites := search.filters.sites)):
        return sum(store.articles.count(sites).values()) if sites else store.articles.total(), False
    total = Searcher(store).count(search.query, search.filters, most=_MOST_COUNTED + 1)
    return min(total, _MOST_COUNTED), total > _MOST_COUNTED
