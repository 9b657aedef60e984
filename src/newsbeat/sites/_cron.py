"""The value of `every`: an interval or a cron line."""

import os
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime, tzinfo
from functools import lru_cache
from pathlib import Path

from newsbeat.sites._values import positive_duration, shown

_NICKNAMES = {
    "@hourly": "0 * * * *",
    "@daily": "0 0 * * *",
    "@midnight": "0 0 * * *",
    "@weekly": "0 0 * * 0",
    "@monthly": "0 0 1 * *",
    "@yearly": "0 0 1 1 *",
    "@annually": "0 0 1 1 *",
}
_FORM = 'Write minute, hour, day of month, month and day of week, as in "*/15 6-22 * * mon-fri".'
_ANY_DAY = datetime(2024, 1, 1, tzinfo=UTC)


def schedule(value: object) -> float | str:
    try:
        return positive_duration(value)
    except ValueError:
        if not isinstance(value, str) or not ("*" in value or "@" in value or len(value.split()) >= 5):
            raise
    line = " ".join(value.split())
    if line.startswith("@") and line.lower() not in _NICKNAMES:
        raise ValueError(f"{shown(value)} is not one of {', '.join(_NICKNAMES)}.")
    line = _NICKNAMES.get(line.lower(), line)
    if fault := _fault_in(line):
        raise ValueError(f"the cron line {shown(value)} {fault}. {_FORM}")
    return line


@lru_cache(256)
def _fault_in(line: str) -> str | None:
    from cronsim import CronSimError

    if (fields := len(line.split())) != 5:
        return f"needs 5 fields and has {fields}"
    try:
        return None if next(firings(line, _ANY_DAY, UTC), None) else "never fires"
    except CronSimError as error:
        return f"has a {str(error).lower()} field, so it never fires"
    except ValueError:  # digits that are not ASCII, or too many
        return "holds a number that cannot be read"


def firings(line: str, after: datetime, zone: tzinfo | None) -> Iterator[datetime]:
    """In UTC. Without a `zone`, the line is in local time."""
    from cronsim import CronSim

    moments = CronSim(line, after.astimezone(zone or _local_zone(os.environ.get("TZ", ""))))
    # In the hour that autumn repeats, a fixed time is given as its first occurrence, which may be past.
    return (moment for each in moments if (moment := each.astimezone(UTC)) > after)


@lru_cache(1)
def _local_zone(name: str) -> tzinfo | None:
    """With its rules for daylight saving, which `astimezone()` lacks. None where they cannot be found."""
    from zoneinfo import ZoneInfo

    name = name.removeprefix(":") or "/etc/localtime"
    with suppress(KeyError, ValueError, OSError):
        if not name.startswith("/"):
            return ZoneInfo(name)
        with Path(name).open("rb") as file:
            return ZoneInfo.from_file(file)
    return None
