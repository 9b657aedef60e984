"""Counts the matches of a search for each day, site, language, author or topic."""

from collections import Counter
from datetime import date
from typing import Any

from tantivy import Query

from newsbeat.search.filters import name_key
from newsbeat.search.index.record_fields import DAY, SPELLED
from newsbeat.search.retrieval.matches import Matches
from newsbeat.search.retrieval.selection import Selection

_BUCKETS = 20_000  # Tantivy refuses to give over 65,000 at once


def counts(matches: Matches, by: str) -> dict[str | None, int]:
    """Days are in their order."""
    field, found, lacking = DAY if by == "day" else SPELLED[by], Counter[Any](), 0
    for selection, query in matches.exact_queries():
        found.update(_buckets(selection, query, field))
        if by not in ("day", "site"):
            lacking += selection.count(query.and_must_not_match(Query.exists_query(field)))
    if by == "day":
        return {date.fromordinal(int(day)).isoformat(): count for day, count in sorted(found.items())}
    if by in ("author", "topic") and found:
        found = _in_usual_spellings(found, matches, field)
    return dict(found) | {None: lacking} if lacking else dict(found)


def _in_usual_spellings(found: Counter[str], matches: Matches, field: str) -> Counter[str]:
    """As the whole archive most often spells them, so that the counts of two searches have the same keys."""
    everywhere, merged = Counter[str](), Counter[str]()
    if matches.selections[0].is_everything:
        everywhere = found
    else:
        for selection in matches.selections:
            everywhere.update(_buckets(selection, selection.current(Query.all_query()), field))
    usual = {name_key(name): name for name in sorted(sorted(everywhere, reverse=True), key=everywhere.__getitem__)}
    for name, count in found.items():
        merged[usual[name_key(name)]] += count
    return merged


def _buckets(selection: Selection, query: Query, field: str) -> dict[Any, int]:
    """A terms aggregation is the quicker, and says if it left some out. A composite one can be read in pages."""
    terms = {"field": field, "size": _BUCKETS, "segment_size": _BUCKETS}
    found = selection.searcher.aggregate(query, {"by": {"terms": terms}})["by"]
    if not found["sum_other_doc_count"]:
        return {each["key"]: each["doc_count"] for each in found["buckets"]}
    counted: dict[Any, int] = {}
    composite: dict[str, Any] = {"size": _BUCKETS, "sources": [{field: {"terms": {"field": field}}}]}
    while (found := selection.searcher.aggregate(query, {"by": {"composite": composite}})["by"])["buckets"]:
        counted |= {each["key"][field]: each["doc_count"] for each in found["buckets"]}
        composite["after"] = found["after_key"]
    return counted
