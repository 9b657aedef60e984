"""Reads the ends of a range of days, as people type them."""

import re
from calendar import monthrange
from collections.abc import Callable, Sequence
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta

from newsbeat.errors import UsageError
from newsbeat.text.lazy_patterns import compile_lazily

_DAYS = {"h": 1 / 24, "hour": 1 / 24, "d": 1, "day": 1, "w": 7, "week": 7, "month": 30.44, "y": 365.25, "year": 365.25}
_DURATION = compile_lazily(r"(\d{1,6}) ?([a-z]+?)s?(?: ago)?")
_NAMED_PERIOD = compile_lazily(r"today|yesterday|(this|last)[ _-](week|month|quarter|year)")
_CALENDAR_PERIOD = compile_lazily(r"([1-9]\d{3})(?:-(\d\d?)|-?q([1-4])|-?w(\d\d?))?")
_ISO = compile_lazily(r"\d{4}-\d\d-\d\d(?:[t ].+)?")
_YEAR_FIRST = compile_lazily(r"(\d{4})([./-])(\d\d?)\2(\d\d?)")
_EITHER_ORDER = compile_lazily(r"\d\d?[./-]\d\d?[./-]\d{2,4}")
_YEAR_LAST = compile_lazily(r"[\w ,./-]{3,20}[ ./-][1-9]\d{3}")
_YEAR_LAST_FORMATS = ("%d %m %Y", "%m %d %Y", "%d %B %Y", "%d %b %Y", "%B %d %Y", "%b %d %Y", "%B %Y", "%b %Y")
_MONTHS = {"month": 1, "quarter": 3, "year": 12}
_EARLIEST = datetime(1900, 1, 1, tzinfo=UTC)
_ADVICE = "Write a date such as 2026-01-31, 2026-01, 2026 or yesterday, or a duration such as 12h, 30d or 2w."

_Period = tuple[date, date]  # both days are included


def days_from(
    since: str | None, until: str | None, now: datetime, prefix: str = "--"
) -> tuple[date | None, date | None]:
    """The first and the last day of a range. A month or a year lasts to its end. `prefix` is for the messages."""
    first = None if since is None else _days_of(since, now, f"{prefix}since")[0]
    last = None if until is None else _days_of(until, now, f"{prefix}until")[1]
    if first and last and first > last:
        raise UsageError(f"{prefix}since {first} is after {prefix}until {last}.")
    return first, last


def widest_days(
    since: Sequence[str], until: Sequence[str], now: datetime, prefix: str, tell: Callable[[str], None]
) -> tuple[date | None, date | None]:
    """As `days_from`, where an end may be repeated. As with any filter, one of its values is enough."""
    firsts = {_days_of(text, now, f"{prefix}since")[0]: text for text in since}
    lasts = {_days_of(text, now, f"{prefix}until")[1]: text for text in until}
    if len(firsts) > 1 and len(lasts) > 1:
        raise UsageError(
            f"Both {prefix}since and {prefix}until are repeated, but a search has one range of days. "
            "Search for each range on its own."
        )
    if len(firsts) > 1:
        tell(f"{prefix}since is repeated. An article may pass any one, so the earliest counts: {min(firsts)}.")
    if len(lasts) > 1:
        tell(f"{prefix}until is repeated. An article may pass any one, so the latest counts: {max(lasts)}.")
    return days_from(firsts[min(firsts)] if firsts else None, lasts[max(lasts)] if lasts else None, now, prefix)


def cutoff_from(text: str, now: datetime) -> datetime:
    """A day alone gives its midnight in UTC."""
    if (moment := moment_from(text, now, "--older-than")) > now:
        raise UsageError(f'--older-than "{text}" is in the future, and would take everything. {_ADVICE}')
    return moment


def is_relative(text: str) -> bool:
    """Whether it will mean another day later on."""
    return bool(_DURATION.fullmatch(_plain(text)) or _NAMED_PERIOD.fullmatch(_plain(text)))


def moment_from(text: str, now: datetime, flag: str) -> datetime:
    """Of a day or a longer period, its first midnight in UTC."""
    given = _plain(text)
    if period := _period(given, now):
        return max(datetime.combine(period[0], time(), UTC), _EARLIEST)
    if (found := _DURATION.fullmatch(given)) and found[2] in _DAYS:
        return now - timedelta(days=min(int(found[1]) * _DAYS[found[2]], (now - _EARLIEST).days))
    if found and found[2] == "m":
        raise UsageError(f'{flag} "{text}" could mean minutes or months. {_ADVICE}')
    if _EITHER_ORDER.fullmatch(given):
        raise UsageError(f'{flag} "{text}" does not say which is the day and which the month. {_ADVICE}')
    if (moment := _iso_moment(given)) is None:
        raise UsageError(f'{flag} "{text}" is not a date. {_ADVICE}')
    return moment


def since_from(text: str, now: datetime, flag: str = "--since") -> datetime:
    """How far back to collect. A day alone gives its midnight, which stands for that day in each publisher's zone."""
    moment = moment_from(text, now, flag)
    ahead = timedelta(hours=14 if moment.time() == time() else 0)  # somewhere that day has begun
    if moment - ahead > now:
        raise UsageError(f'{flag} "{text}" is in the future. Give the day of the oldest stories that you want.')
    return moment


def _plain(text: str) -> str:
    return " ".join(text.lower().split())


def _days_of(text: str, now: datetime, flag: str) -> _Period:
    return _period(_plain(text), now) or ((day := moment_from(text, now, flag).date()), day)


def _period(text: str, now: datetime) -> _Period | None:
    if found := _NAMED_PERIOD.fullmatch(text):
        today = now.astimezone().date()  # that of whoever asks, which may not be UTC's
        if not found[1]:
            return (day := today - timedelta(days=text == "yesterday")), day
        current = _around(today, found[2])
        return current if found[1] == "this" else _around(current[0] - timedelta(days=1), found[2])
    try:
        if found := _YEAR_FIRST.fullmatch(text):
            return (day := date(int(found[1]), int(found[3]), int(found[4]))), day
        if not (found := _CALENDAR_PERIOD.fullmatch(text)):
            return _with_year_last(text) if _YEAR_LAST.fullmatch(text) else None
        year, month, quarter, week = int(found[1]), *found.groups()[1:]
        if week:
            return _around(date.fromisocalendar(year, int(week), 1), "week")
        if quarter:
            return _around(date(year, 3 * int(quarter), 1), "quarter")
        return _around(date(year, int(month or 1), 1), "month" if month else "year")
    except (ValueError, OverflowError):
        return None


def _with_year_last(text: str) -> _Period | None:
    """A day or a named month, if it can be read in only one way."""
    parts, readings = " ".join(re.findall(r"\w+", text)), set[_Period]()
    for form in _YEAR_LAST_FORMATS:
        with suppress(ValueError):
            day = datetime.strptime(parts, form).date()
            readings.add((day, day) if "%d" in form else _around(day, "month"))
    return readings.pop() if len(readings) == 1 else None


def _around(day: date, unit: str) -> _Period:
    """The week, month, quarter or year that holds the day. A week begins on Monday."""
    if unit == "week":
        return (monday := day - timedelta(days=day.weekday())), monday + timedelta(days=6)
    first = day.month - (day.month - 1) % _MONTHS[unit]
    last = first + _MONTHS[unit] - 1
    return date(day.year, first, 1), date(day.year, last, monthrange(day.year, last)[1])


def _iso_moment(text: str) -> datetime | None:
    if not _ISO.fullmatch(text):
        return None
    try:
        moment = datetime.fromisoformat(text.upper())
    except ValueError:
        return None
    return max(moment.replace(tzinfo=moment.tzinfo or UTC), _EARLIEST)
