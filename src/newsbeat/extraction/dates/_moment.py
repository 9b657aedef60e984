"""A point in time that knows how much of itself is known, and the reading of a time of day and its zone."""

import re
from dataclasses import dataclass, field, replace
from datetime import UTC, date, datetime, time, timedelta, timezone, tzinfo
from enum import Enum
from typing import NamedTuple

_EARLIEST_YEAR = 1800
_LATEST_YEAR = 2100
FARTHEST_EAST, FARTHEST_WEST = timedelta(hours=14), timedelta(hours=12)  # zones, from UTC
_AHEAD = timedelta(days=2)  # of the fetch, at most

_HOURS = {
    "UTC": 0, "GMT": 0, "UT": 0, "Z": 0, "WET": 0, "WEST": 1, "BST": 1, "CET": 1, "CEST": 2, "MEZ": 1, "MESZ": 2,
    "EET": 2, "EEST": 3, "MSK": 3, "МСК": 3, "TRT": 3, "TSİ": 3, "WAT": 1, "CAT": 2, "SAST": 2, "EAT": 3, "IDT": 3,
    "PKT": 5, "NPT": 5.75, "ICT": 7, "WIB": 7, "WITA": 8, "WIT": 9, "HKT": 8, "SGT": 8, "MYT": 8, "PHT": 8, "AWST": 8,
    "JST": 9, "KST": 9, "ACST": 9.5, "ACDT": 10.5, "AEST": 10, "AEDT": 11, "NZST": 12, "NZDT": 13, "NST": -3.5,
    "NDT": -2.5, "ADT": -3, "BRT": -3, "ART": -3, "EST": -5, "EDT": -4, "CST": -6, "CDT": -5, "MST": -7, "MDT": -6,
    "PST": -8, "PDT": -7, "AKST": -9, "AKDT": -8, "HST": -10, "IST": 5.5, "HNE": -5, "HAE": -4,
}  # fmt: skip
# Names that hold in summer and in winter.
_PLACES = {"ET": "America/New_York", "CT": "America/Chicago", "MT": "America/Denver", "PT": "America/Los_Angeles"}
# Names that mean something else in some languages.
_BY_LANGUAGE = {("CST", "zh"): 8, ("IST", "he"): 2, ("IST", "ga"): 1, ("BST", "bn"): 6}
_SHARED_NAMES = ("CST", "IST", "BST", "PST")

_BEFORE_NOON = "上午|早上|凌晨|午前|오전"
_AFTER_NOON = "下午|晚上|中午|午後|오후"
_TIME = re.compile(
    rf"""(?:(?P<lead>{_BEFORE_NOON}|{_AFTER_NOON})\s*)?(?<![\d.+])(?<!\d:)(?P<hour>[012]?\d)
    (?:(?:\s?[:：h时時시]\s?|(?P<dot>\.))(?P<minute>[0-5]\d)(?:[:.](?P<second>[0-5]\d)(?:\.\d+)?)?(?!\d|\.\d)[分분]?)?
    \s*(?P<half>[ap]\.?\s?m\b\.?|[صم]\b|صباح\w*|مساء\w*|[πμ]\.?μ\b\.?|[قب]\.?\s?ظ\b)?
    (?:\s*(?P<word>uhr|uur|hrs?|hs?|horas|น)\b\.?)?
    (?:,?\s*\(?(?P<name>[^\W\d_]{{1,4}}\b|(?:GMT|UTC)(?=[+−-])))?
    (?:\s?(?P<offset>[+−-]\d\d:?\d\d|(?<=[TC])[+−-]\d\d?(?::\d\d)?)(?!\d))?""",
    re.I | re.X,
)
_DOTTED_TIME_FOLLOWS = re.compile(r"(?:kl\.?|klo|um|ore|om|at|godz\.|[,|·•–-])?\s*$", re.I)


class Certainty(Enum):
    GUESSED = "guessed"  # from the language or the domain
    STATED = "stated"  # for the site; a date that does not fit it is read in another order
    SOLE = "sole"  # for this element; such a date is none


class Guess(Enum):
    """The part of a date that its text does not state."""

    YEAR = "year"  # "4 March"
    ORDER = "order"  # 04/03/2026
    DAY = "day"  # "2 hours ago", "yesterday"
    SIGHTING = "sighting"  # of the moon, by which an Islamic month begins a day or two apart in different countries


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


class Day(NamedTuple):
    value: date
    guess: Guess | None = None
    others: tuple[date, ...] = ()  # its numbers in the other orders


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
        is_the_epoch = 1969 <= value.year <= 1970 and abs(self.aware.timestamp()) <= 86400
        if is_the_epoch or not _EARLIEST_YEAR <= value.year <= _LATEST_YEAR:
            return False
        return now is None or self.aware <= now + _AHEAD


def in_zone(moment: Moment, zone: tzinfo) -> Moment:
    return Moment(moment.value.astimezone(zone), True) if moment.has_time else moment


def find_time(text: str, conventions: Conventions) -> tuple[time, int, int] | None:
    """The first time of day in `text`, with its zone if one is shown, and where it begins and ends."""
    for found in _TIME.finditer(text):
        hour, half = int(found["hour"]), (found["half"] or found["lead"] or "").lower()
        if found["minute"] is None and not (found["half"] and half.isascii()):
            continue
        if found["dot"] and not (
            half or found["word"] or _DOTTED_TIME_FOLLOWS.match(text[: found.start()].lstrip(" ,"))
        ):
            continue
        if half and hour <= 12:
            hour = hour % 12 + (12 if half[0] in "pمμب" or half in _AFTER_NOON else 0)
        if hour < 24:
            zone = _zone(found["name"] or "", found["offset"], conventions)
            end = found.end() if zone else max(found.end(part) for part in ("hour", "minute", "second", "half", "word"))
            return time(hour, int(found["minute"] or 0), int(found["second"] or 0), tzinfo=zone), found.start(), end
    return None


def _zone(name: str, offset: str | None, conventions: Conventions) -> tzinfo | None:
    name = "МСК" if name.lower() == "мск" else name
    if offset:
        digits = offset[1:].replace(":", "")
        hours, minutes = (int(digits), 0) if len(digits) <= 2 else (int(digits[:-2]), int(digits[-2:]))
        if hours <= 14 and minutes in (0, 30, 45):
            return timezone(timedelta(hours=hours, minutes=minutes) * (1 if offset[0] == "+" else -1))
    if name in _PLACES:
        from zoneinfo import ZoneInfo

        return ZoneInfo(_PLACES[name])
    if name in _SHARED_NAMES and (own := conventions.zone) and name in _names_of(own):
        return own
    known = _BY_LANGUAGE.get((name, conventions.language or ""), _HOURS.get(name))
    return None if known is None else timezone(timedelta(hours=known)) if known else UTC


def _names_of(zone: tzinfo) -> set[str | None]:
    return {datetime(2020, month, 1, tzinfo=zone).tzname() for month in (1, 7)}
