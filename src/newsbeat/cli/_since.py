"""Reads the value of `collect --since`."""

import re
from datetime import UTC, datetime, time, timedelta

from newsbeat.errors import UsageError

_DAYS = {"h": 1 / 24, "hour": 1 / 24, "d": 1, "day": 1, "w": 7, "week": 7, "month": 30.44, "y": 365.25, "year": 365.25}
_DURATION = re.compile(r"(\d{1,6})\s*([a-z]+?)s?")
_ISO = re.compile(r"(\d{4}-\d\d)(-\d\d(?:[t ].+)?)?")
_EITHER_ORDER = re.compile(r"\d\d?[./-]\d\d?[./-]\d{2,4}")
_EARLIEST = datetime(1900, 1, 1, tzinfo=UTC)
_ADVICE = "Write a date such as 2026-01-31, or a duration such as 12h, 30d or 2w."


def since_from(text: str, now: datetime) -> datetime:
    """A day alone gives its midnight, which stands for that day in each publisher's own zone."""
    given = text.strip().lower()
    if (found := _DURATION.fullmatch(given)) and found[2] in _DAYS:
        return now - timedelta(days=min(int(found[1]) * _DAYS[found[2]], (now - _EARLIEST).days))
    if found and found[2] == "m":
        raise UsageError(f'--since "{text}" could mean minutes or months. {_ADVICE}')
    if _EITHER_ORDER.fullmatch(given):
        raise UsageError(f'--since "{text}" does not say which is the day and which the month. {_ADVICE}')
    if (moment := _iso_moment(given)) is None:
        raise UsageError(f'--since "{text}" is not a date. {_ADVICE}')
    if moment - timedelta(hours=14 if moment.time() == time() else 0) > now:  # somewhere that day has begun
        raise UsageError(f'--since "{text}" is in the future. Give the day of the oldest stories that you want.')
    return moment


def _iso_moment(text: str) -> datetime | None:
    if not (found := _ISO.fullmatch(text)):
        return None
    try:
        moment = datetime.fromisoformat((found[1] + (found[2] or "-01")).upper())
    except ValueError:
        return None
    return max(moment.replace(tzinfo=moment.tzinfo or UTC), _EARLIEST)
