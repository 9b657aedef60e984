"""Tells a wrong date from the known one in another zone, or from one that is more exact."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from functools import cached_property

from newsbeat.extraction.dates._moment import FARTHEST_EAST
from newsbeat.extraction.induction._reference_pages import ReferencePage
from newsbeat.extraction.induction._scoring import grade, is_stated, is_zone_apart, time_shift

_LEAST = 3  # stories, before a time that they share is none of theirs
_ONE_MOMENT = timedelta(minutes=5)
_SUMMER_TIME = timedelta(hours=1, minutes=2)
_DAY = timedelta(days=1)


class DateComparison:
    def __init__(self, known: Sequence[ReferencePage]) -> None:
        """`known` are all the reference pages with a date."""
        self._known = known

    def fault(self, reference: ReferencePage) -> str | None:
        """In words that follow the field's name."""
        known, now = reference.known.published or "", reference.today.published or ""
        if grade("published", now, reference):
            return None
        if now in (reference.known.modified, reference.today.modified) and not self._is_rezoned:
            return "is the time of an update"
        shift = time_shift(known, now)
        if "T" in now and abs(time_shift(reference.new.fetched.isoformat(), now)) < _ONE_MOMENT:
            return "is the moment of the fetch"
        if "T" in known and "T" in now:
            is_near = self._is_rezoned or (is_stated(reference.today, "published") and abs(shift) < _DAY)
        else:  # the day may be that of another zone
            since_midnight = shift if "T" in now else -shift
            is_near = "T" in known + now and -FARTHEST_EAST < since_midnight < _DAY + FARTHEST_EAST
            is_near = is_near and self._days_fit_one_zone
        return None if is_near or self._was_one_moment or _was_an_update(reference) else "is another date"

    @cached_property
    def _pairs(self) -> list[tuple[str, str]]:
        return [(each.known.published or "", each.today.published) for each in self._known if each.today.published]

    @cached_property
    def _is_rezoned(self) -> bool:
        """Each time has moved by the same whole hours, summer time apart. Those of updates would not."""
        shifts = [time_shift(known, now) for known, now in self._pairs if "T" in known and "T" in now]
        return bool(shifts) and all(map(is_zone_apart, shifts)) and max(shifts) - min(shifts) <= _SUMMER_TIME

    @cached_property
    def _days_fit_one_zone(self) -> bool:
        """Whether one zone would give each known day the time that goes with it, or the other way round."""
        timed = [(known, now) if "T" in now else (now, known) for known, now in self._pairs if "T" in known + now]
        offsets = [time_shift(day[:10], time) for day, time in timed]
        return max(offsets) - min(offsets) < _DAY

    @cached_property
    def _was_one_moment(self) -> bool:
        """The known time was a clock's or a teaser's."""
        times = [datetime.fromisoformat(known[:19]) for known, _ in self._pairs if "T" in known]
        return len(times) == len(self._pairs) >= _LEAST and max(times) - min(times) < _ONE_MOMENT


def _was_an_update(reference: ReferencePage) -> bool:
    """Whether the metadata now states an earlier date, and the known one as that of a change."""
    known, today = reference.known.published or "", reference.today
    if not (is_stated(today, "published") and today.modified) or time_shift(known, today.published or "") > timedelta():
        return False
    return bool(grade("published", today.modified, reference))
