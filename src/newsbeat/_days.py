"""Reads the ends of a range of days, as people type them."""

import re
from calendar import monthrange
from datetime import UTC, date, datetime, timedelta

from newsbeat.errors import UsageError

_DAYS = {"h": 1 / 24, "hour": 1 / 24, "d": 1, "day": 1, "w": 7, "week": 7, "month": 30.44, "y": 365.25, "year": 365.25}
_DURATION = re.compile(r"(\d{1,6})\s*([a-z]+?)s?")
_ISO = re.compile(r"(\d{4}-\d\d)(-\d\d(?:[t ].+)?)?")
_MONTH = re.compile(r"\d{4}-\d\d")
_EITHER_ORDER = re.compile(r"\d\d?[./-]\d\d?[./-]\d{2,4}")
_EARLIEST = datetime(1900, 1, 1, tzinfo=UTC)
_ADVICE = "Write a date such as 2026-01-31, or a duration such as 12h, 30d or 2w."


def days_from(
    since: str | None, until: str | None, now: datetime, prefix: str = "--"
) -> tuple[date | None, date | None]:
    """The first and the last day of a range. A month alone lasts to its end. `prefix` is for the messages."""
    first = None if since is None else moment_from(since, now, f"{prefix}since").date()
    last = None if until is None else moment_from(until, now, f"{prefix}until").date()
    if last and _MONTH.fullmatch((until or "").strip()):
        last = last.replace(day=monthrange(last.year, last.month)[1])
    if first and last and first > last:
        raise UsageError(f"{prefix}since {first} is after {prefix}until {last}.")
    return first, last


def cutoff_from(text: str, now: datetime) -> datetime:
    """A day alone gives its midnight in UTC."""
    if (moment := moment_from(text, now, "--older-than")) > now:
        raise UsageError(f'--older-than "{text}" is in the future, and would take everything. {_ADVICE}')
    return moment


def is_relative(text: str) -> bool:
    return bool(_DURATION.fullmatch(text.strip().lower()))


def moment_from(text: str, now: datetime, flag: str) -> datetime:
    given = text.strip().lower()
    if (found := _DURATION.fullmatch(given)) and found[2] in _DAYS:
        return now - timedelta(days=min(int(found[1]) * _DAYS[found[2]], (now - _EARLIEST).days))
    if found and found[2] == "m":
        raise UsageError(f'{flag} "{text}" could mean minutes or months. {_ADVICE}')
    if _EITHER_ORDER.fullmatch(given):
        raise UsageError(f'{flag} "{text}" does not say which is the day and which the month. {_ADVICE}')
    if (moment := _iso_moment(given)) is None:
        raise UsageError(f'{flag} "{text}" is not a date. {_ADVICE}')
    return moment


def _iso_moment(text: str) -> datetime | None:
    if not (found := _ISO.fullmatch(text)):
        return None
    try:
        moment = datetime.fromisoformat((found[1] + (found[2] or "-01")).upper())
    except ValueError:
        return None
    return max(moment.replace(tzinfo=moment.tzinfo or UTC), _EARLIEST)
