"""Any result as a file. The pages link to the same handlers under other paths, where an error is a page too."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from fastapi import APIRouter, Request, Response

from newsbeat import archive
from newsbeat._structs import replace
from newsbeat.archive import COVERAGE_FORMATS, FILTER_NAMES, FORMATS, ExportFormat
from newsbeat.coverage.counting import count_coverage
from newsbeat.errors import UsageError
from newsbeat.search.engine import Searcher
from newsbeat.search.filters import Filters
from newsbeat.sites import SiteTags
from newsbeat.web._context import Context
from newsbeat.web._requests import WithContext, by_name, checked_search, last_value
from newsbeat.web.actions._downloads import FILE_TYPES, Download, DownloadResponse
from newsbeat.web.api._coverage import COVERAGE_PARAMETERS
from newsbeat.web.api._schema import ERRORS, FILTERS, Error, query_parameters
from newsbeat.web.api._watches import loaded_watch

_CHOICE = (*FILTERS, "also", "collapse")
_FORM = ("format", "delimiter", "fields")

router = APIRouter(responses=ERRORS)


def _described(formats: Sequence[str], parameters: list[dict[str, Any]]) -> dict[str, Any]:
    choice = {"name": "format", "in": "query", "schema": {"type": "string", "enum": [*formats, ""], "default": "jsonl"}}
    return {
        "response_class": Response,
        "openapi_extra": {"parameters": [*parameters, choice]},
        "responses": {
            200: {"description": "The whole file", "content": {FILE_TYPES[name][1]: {} for name in formats}},
            429: {"model": Error, "description": "Too many downloads are under way"},
        },
    }


@router.get("/download", include_in_schema=False)
@router.get("/api/export", **_described(FORMATS, query_parameters(*_CHOICE, "delimiter", "fields")["parameters"]))
def export_articles(request: Request, context: WithContext) -> Response:
    """Every match, as `newsbeat export` writes it. The answer begins once the file is whole."""
    with context.store() as store:
        search = checked_search(request, store, (*_CHOICE, *_FORM))
    subject = search.query or " ".join((*map(context.masks.alias_of, search.options.sites), *search.options.tags))
    return _articles(request, context, subject or "articles", search.query, search.filters, collapse=search.collapse)


@router.get("/watches/{name}/download", include_in_schema=False)
@router.get("/api/watches/{name}/export", **_described(FORMATS, query_parameters("delimiter", "fields")["parameters"]))
def export_matches(name: str, request: Request, context: WithContext) -> Response:
    """All that the watch matches, also from before it was made, as /api/export gives a search."""
    watch = loaded_watch(name, context)
    with context.store() as store:
        checked_search(request, store, _FORM)
    filters = watch.filters.resolved(SiteTags(context.roster), context.clock.now())
    return _articles(request, context, name, watch.query.text, filters, collapse=False)


@router.get("/coverage/download", include_in_schema=False)
@router.get(
    "/api/coverage/export",
    **_described(COVERAGE_FORMATS, [*COVERAGE_PARAMETERS, *query_parameters("also", "delimiter")["parameters"]]),
)
def export_coverage(request: Request, context: WithContext) -> Response:
    """The rows of /api/coverage, as `newsbeat coverage` writes them."""
    given, now = by_name(request.query_params.multi_items()), context.clock.now()
    (name, delimiter), by = _format_in(request, COVERAGE_FORMATS), last_value(given, "by") or "day"
    with context.store() as store:
        search = checked_search(request, store, ("q", "by", *FILTER_NAMES, "also", "format", "delimiter"), without="q")
        found = count_coverage(
            given.get("q", ()),
            by,
            search.filters,
            store,
            context.roster,
            now,
            context.aliases,
            kept=context.interruptions,
        )
    write = partial(archive.write_coverage, replace(found, matches={}, shared=[]), name, delimiter)
    return DownloadResponse(Download(f"coverage by {by} {' '.join(found.matches)}", now.date(), name, write))


def _articles(
    request: Request, context: Context, subject: str, query: str, filters: Filters, *, collapse: bool
) -> Response:
    name, delimiter = _format_in(request, FORMATS)
    fields = last_value(by_name(request.query_params.multi_items()), "fields")
    form = ExportFormat.named(name, fields, delimiter, collapsed=collapse)
    with context.store() as store:
        Searcher(store).catch_up()  # a long update is left to the background, and not to the writer
    home = context.home
    write = partial(archive.export_from, home.path, home.store_address, query, filters, collapse, form)
    return DownloadResponse(Download(subject, context.clock.now().date(), name, write))


def _format_in(request: Request, formats: Sequence[str]) -> tuple[str, str]:
    """With its delimiter."""
    given = by_name(request.query_params.multi_items())
    if (name := last_value(given, "format") or "jsonl").lower() not in formats:
        raise UsageError(f'format "{name}" is not one of {", ".join(formats)}.')
    if (delimiter := last_value(given, "delimiter")) and name.lower() != "csv":
        raise UsageError("delimiter is for CSV. Add format=csv.")
    return name.lower(), archive.delimiter_named(delimiter or ",")
