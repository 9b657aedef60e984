"""The days, ISO weeks and months that coverage has a row for."""

from calendar import monthrange
from collections.abc import Collection, Iterator
from datetime import date, timedelta
from itertools import pairwise
from typing import NamedTuple

# A longer time without a story lies between the archive and a stray date, and is not filled with zeros.
_LONGEST_FILLED = timedelta(days=366)
_LONGEST_FILLED_AHEAD = timedelta(days=31)
_FIRST_FILLED = date(1900, 1, 1)
_DAY = timedelta(days=1)


class Period(NamedTuple):
    first: date
    last: date
    key: str


def period_of(day: date, by: str) -> Period:
    if by == "day":
        return Period(day, day, day.isoformat())
    if by == "month":
        return Period(day.replace(day=1), day.replace(day=monthrange(day.year, day.month)[1]), day.isoformat()[:7])
    year, week, _ = day.isocalendar()
    monday = day - day.weekday() * _DAY
    return Period(monday, monday + min(6 * _DAY, date.max - monday), f"{year:04}-W{week:02}")


def periods_for(days: Collection[date], by: str, start: date | None, end: date) -> list[Period]:
    """Oldest first: those of the `days` with stories, those between them, and all from `start` to `end`."""
    start = start and max(start, _FIRST_FILLED)
    begun = [*days, start] if start else days
    edges = sorted({*begun, end} if any(day <= end for day in begun) else days)
    stretches = [(day, day) for day in days] + ([(start, end)] if start else [])
    for earlier, later in pairwise(edges):
        if later - earlier <= (_LONGEST_FILLED if later <= end else _LONGEST_FILLED_AHEAD):
            stretches.append((earlier, later))
    return sorted({period for first, last in stretches for period in _covering(first, last, by)})


def _covering(day: date, last: date, by: str) -> Iterator[Period]:
    while day <= last:
        yield (period := period_of(day, by))
        if period.last >= last:
            return
        day = period.last + _DAY
