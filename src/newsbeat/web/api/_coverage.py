"""Coverage in the JSON API."""

from datetime import date
from typing import Annotated, Literal

from fastapi import APIRouter, Request, Response
from pydantic import BaseModel, Field

from newsbeat.archive import FILTER_NAMES
from newsbeat.coverage.counting import MOST_QUERIES, count_coverage
from newsbeat.coverage.report import GROUPINGS
from newsbeat.search.language.explanation import explained
from newsbeat.search.language.parser import parse
from newsbeat.web._requests import Json, WithContext, by_name, checked_search, last_value
from newsbeat.web.api._schema import ERRORS, query_parameters

_Sites = Annotated[list[str], Field(description="the names of sites; not by language, author or topic")]


class CoverageRow(BaseModel):
    key: str | None = Field(description="such as 2026-01-31, 2026-W05 or 2026-01; null for the stories that lack one")
    query: str
    matches: int
    total: int = Field(description="the stories with this key that pass the filters")
    share: float | None = Field(description="from 0 to 1; null without stories")
    since: date | None = Field(None, description="the first day that was counted of a day, week or month")
    until: date | None = Field(None, description="and the last")
    failing: _Sites = []
    losing_stories: _Sites = []
    no_round: _Sites = []
    failed_briefly: _Sites = []
    not_yet_collected: int = Field(0, description="the number of sites whose first round came later")


class Interruption(BaseModel):
    """Days in UTC on which a site was not collected as it should be."""

    site: str
    cause: Literal["failing", "losing_stories", "no_round", "failed_briefly", "not_yet_collected"]
    since: date | None = Field(description="null for the time before its first round")
    until: date


class Coverage(BaseModel):
    items: list[CoverageRow] = Field(description="one for each key and query")
    matches: dict[str, int] = Field(description="by query, with each story counted once")
    total: int
    interruptions: list[Interruption]
    notes: list[str] = Field(description="what may not have been read as it was meant")


COVERAGE_PARAMETERS = [
    {
        "name": "q",
        "in": "query",
        "description": "as for /api/articles; repeat it to compare queries",
        "schema": {"type": "array", "items": {"type": "string"}, "maxItems": MOST_QUERIES},
    },
    {"name": "by", "in": "query", "schema": {"type": "string", "enum": [*GROUPINGS, ""], "default": "day"}},
    *query_parameters(*FILTER_NAMES)["parameters"],
]

router = APIRouter(prefix="/api", responses=ERRORS)


@router.get("/coverage", response_model=Coverage, openapi_extra={"parameters": COVERAGE_PARAMETERS})
def get_coverage(request: Request, context: WithContext) -> Response:
    """The number of matches and of all stories for each key, with the sites that were not collected meanwhile."""
    given = by_name(request.query_params.multi_items())
    queries, by = list(dict.fromkeys(given.get("q", ()))), last_value(given, "by") or "day"
    explanations = [explained(parse(query)) for query in queries[:MOST_QUERIES]]
    with context.store() as store:
        search = checked_search(request, store, ("q", "by", *FILTER_NAMES), without="q")
        roster, now = context.roster, context.clock.now()
        coverage = count_coverage(queries, by, search.filters, store, roster, now, kept=context.interruptions)
    return Json(
        {
            "items": list(coverage.records()),
            "matches": coverage.matches,
            "total": coverage.total,
            "interruptions": [each.to_dict() for each in coverage.interruptions],
            "notes": [*filter(None, explanations), *search.notes],
        }
    )
