"""Whether two sources name the same date, and which of them says more."""

from collections.abc import Iterable
from datetime import UTC, time, timedelta, timezone

from newsbeat.extraction.dates._moment import FARTHEST_EAST, FARTHEST_WEST, Guess, Moment

_SAME_DAY_NEARLY_EVERYWHERE = range(6, 20)  # hours, in UTC


def agree(one: Moment, other: Moment) -> bool:
    """On the day, or on a moment that they see from two zones."""
    if one.value.date() == other.value.date():
        return True
    if one.has_time and other.has_time:
        return _is_one_moment(one, other)
    timed, day = (one, other.value.date()) if one.has_time else (other, one.value.date())
    return _is_in_utc(timed) and (timed.value - FARTHEST_WEST).date() <= day <= (timed.value + FARTHEST_EAST).date()


def may_be_another_day(moment: Moment) -> bool:
    """Near midnight, UTC may name another day than the publisher's clock does."""
    return _is_in_utc(moment) and moment.value.hour not in _SAME_DAY_NEARLY_EVERYWHERE


def is_exact(moment: Moment) -> bool:
    return moment.has_time and moment.value.tzinfo is not None and moment.guess is None


def refines(new: Moment, old: Moment) -> bool:
    """Whether `new` adds the time to `old`, its seconds or its zone."""
    if not old.has_time:
        return new.has_time and new.value.date() == old.value.date()
    if old.value.tzinfo or new.guess is Guess.DAY:
        return False
    if new.value.tzinfo is None:
        return new.value.second > 0 and new.value.replace(second=0) == old.value
    return _is_one_moment(new, old)


def in_local_time(moment: Moment, others: Iterable[Moment]) -> Moment:
    """Where UTC may name another day than the page does, the time that is shown gives the offset."""
    for other in others if _is_in_utc(moment) else ():
        if not other.has_time or other.value.tzinfo is UTC:
            continue
        apart = other.value.replace(tzinfo=UTC, second=0) - moment.value.replace(second=0)
        if not apart or abs(apart) > FARTHEST_EAST or apart.seconds % 900:
            continue
        matters = may_be_another_day(moment) or other.value.date() != moment.value.date()
        if matters and other.value.utcoffset() in (None, apart):
            return Moment(moment.value.astimezone(timezone(apart)), has_time=True)
    return moment


def _is_in_utc(moment: Moment) -> bool:
    """Midnight itself stands for a day."""
    return moment.has_time and moment.value.utcoffset() == timedelta(0) and moment.value.time() != time.min


def _is_one_moment(one: Moment, other: Moment) -> bool:
    apart = abs(one.aware - other.aware)  # one moment seen from two zones is whole quarters of an hour apart
    return apart <= FARTHEST_EAST and (apart.seconds + 60) % 900 <= 120
