"""What the handlers share: their context, the search that an address asks for, and the JSON answer."""

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Annotated

from fastapi import Depends, Request
from starlette.responses import JSONResponse

from newsbeat._structs import replace
from newsbeat.archive import FILTER_NAMES, SearchOptions, with_copies
from newsbeat.errors import UsageError
from newsbeat.search.engine import Results, Searcher
from newsbeat.search.filter_values import missing_fields
from newsbeat.search.filters import Filters
from newsbeat.search.language.explanation import explained, written
from newsbeat.search.language.parser import parse
from newsbeat.sites import SiteTags
from newsbeat.store import Store
from newsbeat.web._context import Context

USUAL_LIMIT, MOST_LIMIT = 20, 200
ORDERS = ("best", "newest")
_FOR_PROGRAMS = ("/api/", "/openapi.json", "/metrics", "/healthz")
_SWITCH = dict.fromkeys(("true", "1", "on", "yes"), True) | dict.fromkeys(("false", "0", "off", "no"), False)


class Json(JSONResponse):
    """Takes any text that a store can hold: half of a surrogate pair, which is not UTF-8, becomes an escape."""

    def render(self, content: object) -> bytes:
        return json.dumps(content, ensure_ascii=False, separators=(",", ":")).encode(errors="backslashreplace")


@dataclass(frozen=True, slots=True)
class SearchRequest:
    query: str
    options: SearchOptions
    filters: Filters
    newest: bool
    limit: int
    after: str | None
    notes: list[str]  # about the filters, which may not have been read as they were meant
    collapse: bool = False

    def find(self, store: Store) -> Results:
        """Collapsed, its articles hold their copies."""
        page = Searcher(store).find(
            self.query, self.filters, newest=self.newest, limit=self.limit, after=self.after, collapse=self.collapse
        )
        return replace(page, articles=[with_copies(each, page.copies.get(each.id or "")) for each in page.articles])

    @property
    def warnings(self) -> list[str]:
        return [*filter(None, [explained(parse(self.query))]), *self.notes]

    def remarks(self) -> dict[str, object]:
        """For an answer of the API, which has these keys only if there is something to say."""
        remarks: dict[str, object] = {"notes": notes} if (notes := self.warnings) else {}
        if (query := parse(self.query)).ambiguities:
            remarks |= {"read_as": written(query.root), "ambiguities": list(map(asdict, query.ambiguities))}
        return remarks


async def _context_of(request: Request) -> Context:
    context: Context = request.app.state.context
    return context


WithContext = Annotated[Context, Depends(_context_of)]


def is_for_programs(request: Request) -> bool:
    """Whether its errors are JSON, and not a page."""
    path: str = request.scope["path"]
    return path.startswith(_FOR_PROGRAMS) or path.endswith(".atom")


def checked_search(request: Request, store: Store, takes: Sequence[str], *, without: str = "") -> SearchRequest:
    """For programs, where a misspelt parameter or site would give a wrong answer and nobody would notice.

    `without` is a parameter that the caller reads by itself.
    """
    for name in request.query_params:
        if name not in takes:
            raise UsageError(f'There is no parameter "{name}" here. There are {", ".join(takes)}.')
    parameters = (each for each in request.query_params.multi_items() if each[0] != without)
    return search_from(parameters, request.app.state.context, store)


def search_from(
    parameters: Iterable[tuple[str, str]], context: Context, store: Store, *, order: str = "best"
) -> SearchRequest:
    """Takes `request.query_params.multi_items()`. A blank value is none. Raises UsageError, which becomes a 400."""
    given = by_name(parameters)
    if len(queries := set(given.get("q", ()))) > 1:
        raise UsageError(f"q is given {len(queries)} times, and takes one query. Join them with AND or OR.")
    options, notes = SearchOptions.named(given), list[str]()
    filters = options.filters(
        context.home, store, context.clock.now(), tell=notes.append, prefix="", roster=context.roster
    )
    for text in given.get("also", ()):
        filters = _narrowed(filters, text, context, store)
    if (order := last_value(given, "order") or order) not in ORDERS:
        raise UsageError(f'order "{order}" is neither "best" nor "newest".')
    query, limit, after = (
        last_value(given, "q") or "",
        _limit_from(last_value(given, "limit")),
        last_value(given, "after"),
    )
    return SearchRequest(query, options, filters, order == "newest", limit, after, notes, _is_on(given, "collapse"))


def _narrowed(filters: Filters, text: str, context: Context, store: Store) -> Filters:
    """By one more condition, such as "author:NAME". A second value of a filter would add articles instead."""
    name, _, value = text.partition(":")
    if name == "tag" or text == "missing:tag":
        tags = SiteTags(context.roster)
        sites = set(tags.chosen([value]) if name == "tag" else store.articles.count().keys() | context.roster.names)
        sites = sites if name == "tag" else sites.difference(*tags.by_tag.values())
        return replace(filters, sites=tuple(sorted(sites if filters.sites is None else sites & set(filters.sites))))
    if name not in ("author", "topic", "language", "missing"):
        raise UsageError(f'also "{text}" does not begin with author:, topic:, language:, tag: or missing:.')
    values = missing_fields([value]) if name == "missing" else [value]
    return replace(filters, also=(*filters.also, *((FILTER_NAMES[name], each) for each in values)))


def by_name(parameters: Iterable[tuple[str, str]]) -> dict[str, list[str]]:
    """The values of each, less blank ones."""
    given: dict[str, list[str]] = {}
    for name, value in parameters:
        if value := value.strip():
            given.setdefault(name, []).append(value)
    return given


def last_value(given: Mapping[str, Sequence[str]], name: str) -> str | None:
    """Of a parameter that takes one value, the last counts."""
    return given[name][-1] if name in given else None


def _is_on(given: Mapping[str, Sequence[str]], name: str) -> bool:
    if (text := last_value(given, name) or "false").lower() not in _SWITCH:
        raise UsageError(f'{name} "{text}" is neither "true" nor "false".')
    return _SWITCH[text.lower()]


def _limit_from(text: str | None) -> int:
    if not text:
        return USUAL_LIMIT
    if not (text.isdecimal() and len(text) < 10 and 1 <= int(text) <= MOST_LIMIT):
        raise UsageError(f'limit "{text}" is not a whole number from 1 to {MOST_LIMIT}.')
    return int(text)
