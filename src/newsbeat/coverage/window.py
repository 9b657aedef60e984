"""Chooses the days that a chart over time shows, and how many of them make a bar."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import date

from newsbeat.coverage.periods import period_of

_USUAL = {"day": 31, "week": 26, "month": 24}  # periods, where no first day is asked for
_LONGEST = {"day": 92, "week": 2 * 366}  # days, beyond which the next longer period is the usual one
_DAYS_IN = {"day": 1, "week": 7}


@dataclass(frozen=True, slots=True)
class Window:
    by: str
    first: date
    last: date
    is_cut: bool = False  # earlier days were asked for too, and would make too many bars


def window_for(by: str | None, since: date | None, until: date | None, today: date, most: int) -> Window:
    """Of at most so many periods, which are the latest. It ends today, unless all its days are still to come."""
    last = (until or since) if since and since > today else min(until or today, today)
    if since is None:
        by = by or "day"
        return Window(by, _first_of(min(_USUAL[by], most), by, last), last)
    by = by or next((name for name, days in _LONGEST.items() if (last - since).days < days), "month")
    earliest = _first_of(most, by, last)
    return Window(by, max(since, earliest), last, since < earliest)


def span_of(days: Collection[str | None]) -> tuple[date, date] | None:
    """The first and the last among the keys of a count by day."""
    known = [date.fromisoformat(day) for day in days if day]
    return (min(known), max(known)) if known else None


def _first_of(periods: int, by: str, last: date) -> date:
    """The first day of so many periods, of which the last holds this day."""
    if by == "month":
        year, month = divmod(max(12 * last.year + last.month - periods, 12), 12)
        return date(year, month + 1, 1)
    return date.fromordinal(max(period_of(last, by).first.toordinal() - (periods - 1) * _DAYS_IN[by], 1))
