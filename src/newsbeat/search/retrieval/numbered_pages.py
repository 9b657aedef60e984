"""Pages that have a number, and lead back as well as on. Each keeps its articles, whatever is stored meanwhile."""

from itertools import takewhile

from newsbeat._structs import replace
from newsbeat.search.index.record_fields import number_in
from newsbeat.search.retrieval.collapsing import Collapser
from newsbeat.search.retrieval.matches import Matches
from newsbeat.search.retrieval.page_tokens import MOST_RANKED, NO_BOUND, Place, Position
from newsbeat.search.retrieval.paging import Entry, entries_of, page


def numbered_page(
    matches: Matches, place: Place, limit: int, *, ranked: bool, collapse: bool
) -> tuple[list[Entry], Place | None, Place | None]:
    """With the places of the pages before and after it, where there are any."""
    first, by_score = (place.number - 1) * limit, MOST_RANKED * ranked
    start = Position(place.last_arrival, place.highest if first > by_score else NO_BOUND, frozenset(place.ranking))
    if place.is_back and first > by_score:
        start = _rewound(matches, start, limit, collapse=collapse)
    known, ranking = place.ranking[first : first + limit], place.ranking
    collapser = Collapser(matches, lambda _: False) if collapse else None
    entries = list(entries_of(matches, matches.among(known), limit, collapser))
    following: Position | None = start
    if len(known) < limit:
        fresh, following = page(matches, start, limit - len(known), ranked=ranked, collapse=collapse)
        entries += fresh
        ranking += tuple(number_in(recency) for recency, _, _ in fresh[: by_score - len(ranking)])
    elif len(ranking) == first + limit and not page(matches, start, 1, ranked=ranked, collapse=collapse)[0]:
        following = None
    before = Place(place.number - 1, place.last_arrival, start.highest, ranking, is_back=True)
    after = Place(place.number + 1, place.last_arrival, following.highest, ranking) if following else None
    return entries, before if before.number else None, after


def _rewound(matches: Matches, end: Position, limit: int, *, collapse: bool) -> Position:
    """Where the page begins that ends just above `end`.

    Whether a match is shown depends on those before it, so ever longer stretches are read forwards.
    """
    span = 2 * limit
    while True:
        above = matches.oldest(end.highest + 1, span)
        start = replace(end, highest=above[-1] if len(above) == span else NO_BOUND)
        entries, _ = page(matches, start, span, ranked=False, collapse=collapse)
        shown = list(takewhile(lambda recency: recency > end.highest, (recency for recency, _, _ in entries)))
        if len(shown) >= limit:
            return replace(end, highest=shown[-limit])
        if len(above) < span:
            return start
        span *= 4
