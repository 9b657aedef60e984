"""How often a watch would have matched, among the stored articles."""

from dataclasses import dataclass
from datetime import date, timedelta

from newsbeat._structs import replace
from newsbeat.search.engine import Searcher
from newsbeat.search.filters import Filters

DAYS = 7
MOST_COUNTED = 10_000


@dataclass(frozen=True, slots=True)
class Frequency:
    total: int
    lately: int = 0  # published in the last DAYS days
    unfiltered: int = 0  # counted only where nothing matches

    def __str__(self) -> str:
        total, lately, unfiltered = map(_number, (self.total, self.lately, self.unfiltered))
        if self.total:
            return f"It matches {total} in all, and {lately} published in the last {DAYS} days."
        return "No stored article matches." + f" Without its filters, {unfiltered} would." * bool(self.unfiltered)


def frequency_of(searcher: Searcher, query: str, filters: Filters, today: date) -> Frequency:
    if not (total := searcher.count(query, filters, most=MOST_COUNTED)):
        return Frequency(0, 0, searcher.count(query, most=MOST_COUNTED) if query and filters != Filters() else 0)
    since = max(today - timedelta(days=DAYS - 1), filters.since or date.min)
    return Frequency(total, searcher.count(query, replace(filters, since=since), most=MOST_COUNTED))


def _number(count: int) -> str:
    return f"{'at least ' * (count == MOST_COUNTED)}{count:,} article{'s' * (count != 1)}"
