"""A point in time that knows how much of itself is known."""

from dataclasses import dataclass, field, replace
from datetime import UTC, date, datetime, timedelta, tzinfo
from enum import Enum

_EARLIEST_YEAR = 1800
_LATEST_YEAR = 2100


class Certainty(Enum):
    GUESSED = "guessed"  # from the language or the domain
    STATED = "stated"  # for the site; a date that does not fit it is read in another order
    SOLE = "sole"  # for this element; such a date is none


class Guess(Enum):
    """The part of a date that its text does not state."""

    YEAR = "year"  # "4 March"
    ORDER = "order"  # 04/03/2026
    DAY = "day"  # "2 hours ago", "yesterday"


@dataclass(frozen=True, slots=True)
class Conventions:
    """What is needed to read a site's dates."""

    language: str | None = None
    order: str | None = None  # of an all-number date, where the numbers do not settle it
    zone: tzinfo | None = None  # of times shown without one
    now: datetime | None = None  # the time of the fetch; without it, "yesterday" and "25 June" mean nothing
    order_is: Certainty = Certainty.STATED

    @property
    def local_now(self) -> datetime | None:
        return self.now and self.now.astimezone(self.zone or UTC)

    def in_utc(self) -> "Conventions":
        return replace(self, zone=UTC)


@dataclass(frozen=True, slots=True)
class Moment:
    value: datetime
    has_time: bool
    guess: Guess | None = field(default=None, compare=False)
    other_days: tuple[date, ...] = field(default=(), compare=False)  # its numbers in the other orders

    @property
    def iso(self) -> str:
        return self.value.isoformat(timespec="seconds") if self.has_time else self.value.date().isoformat()

    @property
    def aware(self) -> datetime:
        """For comparing. An unknown zone counts as UTC."""
        return self.value if self.value.tzinfo else self.value.replace(tzinfo=UTC)

    def is_plausible(self, now: datetime | None) -> bool:
        """False for placeholders such as year 1 and the Unix epoch, and for days that had not come yet."""
        value = self.value
        if not _EARLIEST_YEAR <= value.year <= _LATEST_YEAR or abs(self.aware.timestamp()) <= 86400:
            return False
        return now is None or self.aware <= now + timedelta(days=2)


def in_zone(moment: Moment, zone: tzinfo) -> Moment:
    return Moment(moment.value.astimezone(zone), True) if moment.has_time else moment
