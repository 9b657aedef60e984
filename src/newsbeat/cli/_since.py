"""Reads the value of `collect --since`."""

from datetime import datetime, time, timedelta

from newsbeat._days import moment_from
from newsbeat.errors import UsageError


def since_from(text: str, now: datetime) -> datetime:
    """A day alone gives its midnight, which stands for that day in each publisher's own zone."""
    moment = moment_from(text, now, "--since")
    if moment - timedelta(hours=14 if moment.time() == time() else 0) > now:  # somewhere that day has begun
        raise UsageError(f'--since "{text}" is in the future. Give the day of the oldest stories that you want.')
    return moment
