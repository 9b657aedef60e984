"""Checks single values, from durations to cron lines. Each check raises ValueError with what to write instead."""

import math
import os
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from datetime import UTC, datetime, timedelta, timezone, tzinfo
from functools import lru_cache
from itertools import starmap
from pathlib import Path
from typing import TypeVar

from newsbeat.extraction import check_selector
from newsbeat.text.patterns import MOST_UNROLLED, unrolled_size
from newsbeat.text.sanitize import why_unprintable
from newsbeat.urls.addresses import redact, typed
from newsbeat.urls.redaction import redacted

T = TypeVar("T")

_SECONDS = {"ms": 0.001, "s": 1, "m": 60, "h": 3600, "d": 86400, "w": 604800, "": 1}

_CRON_NICKNAMES = {
    "@hourly": "0 * * * *",
    "@daily": "0 0 * * *",
    "@midnight": "0 0 * * *",
    "@weekly": "0 0 * * 0",
    "@monthly": "0 0 1 * *",
    "@yearly": "0 0 1 1 *",
    "@annually": "0 0 1 1 *",
}
_CRON_FORM = 'Write minute, hour, day of month, month and day of week, as in "*/15 6-22 * * mon-fri".'
_ANY_DAY = datetime(2024, 1, 1, tzinfo=UTC)
_SECONDS |= {
    name + plural: _SECONDS[name[0]]
    for name in ("sec", "second", "min", "minute", "hr", "hour", "day", "week")
    for plural in ("", "s")
}
_LONGEST = 200 * 365 * 86400
_BYTES = {"": 1, "b": 1, "kb": 10**3, "mb": 10**6, "gb": 10**9, "kib": 2**10, "mib": 2**20, "gib": 2**30}
_AMOUNT = re.compile(r"\s*(\d+(?:\.\d+)?|\.\d+)\s*([a-z]*)\s*")
_SEVERAL = re.compile(r"://.*\s.*://|^[^?]*[;,]\s*https?://|^[\w.-]+/?[;,]\s*[\w-]+\.\w", re.I | re.S).search
_OFFSET = re.compile(r"(?:UTC|GMT)?([+-])(0?\d|1[0-4])(?::?([0-5]\d))?", re.I)


class WrongPartError(ValueError):
    """The fault lies in one item of a list or a table."""

    def __init__(self, part: int | str, text: str) -> None:
        super().__init__(text)
        self.part = part


def _shown(value: object) -> str:
    if isinstance(value, str):
        return f'"{redacted(redact(value))}"'
    return {bool: str(value).lower(), list: "a list", dict: "a table"}.get(type(value), str(value))


def closest(word: str, choices: Iterable[str]) -> str | None:
    from difflib import get_close_matches

    by_lower_case = {choice.lower(): choice for choice in choices}
    return next((by_lower_case[near] for near in get_close_matches(word.lower(), by_lower_case, 1)), None)


def text(value: object) -> str:
    if not isinstance(value, str):
        raise ValueError(f"{_shown(value)} is not text. Put it in quotes.")
    return value


def header_text(value: object) -> str:
    given = text(value).strip()
    if problem := why_unprintable(given) if given else "must not be empty":
        raise ValueError(f"it {problem}.")
    return given


def list_of(check: Callable[[object], T]) -> Callable[[object], tuple[T, ...]]:
    """One value may stand for a list of one."""

    def item(position: int, value: object) -> T:
        try:
            return check(value)
        except ValueError as error:
            raise WrongPartError(position, str(error)) from None

    return lambda value: tuple(starmap(item, enumerate(value))) if isinstance(value, list) else (check(value),)


def one_of(*choices: str) -> Callable[[object], str]:
    def check(value: object) -> str:
        for choice in choices:
            if isinstance(value, str) and value.strip().lower() == choice.lower():
                return choice
        raise ValueError(f"{_shown(value)} is not one of {', '.join(map(_shown, choices))}.")

    return check


def _amount(value: object, units: dict[str, float] | dict[str, int]) -> float | None:
    if isinstance(value, str):
        parts = _AMOUNT.findall(value.lower())
        whole = parts and not _AMOUNT.sub("", value.lower()) and all(unit in units for _, unit in parts)
        if whole and (len(parts) == 1 or all(unit for _, unit in parts)):
            return sum(float(number) * units[unit] for number, unit in parts)
    elif isinstance(value, int | float) and not isinstance(value, bool) and 0 <= value < math.inf:
        return value
    return None


def duration(value: object) -> float:
    if (seconds := _amount(value, _SECONDS)) is None or seconds > _LONGEST:
        raise ValueError(f'{_shown(value)} is not a duration. Write seconds, as in 1.5, or "30s", "10m", "2h" or "7d".')
    return float(seconds)


def positive_duration(value: object) -> float:
    if (seconds := duration(value)) < 0.001:
        raise ValueError("it must be more than 0.")
    return seconds


def size(value: object) -> int:
    if (amount := _amount(value, _BYTES)) is None or not 1 <= amount < 2**40:
        raise ValueError(f'{_shown(value)} is not a size. Write bytes, or "500KB" or "10MB".')
    return int(amount)


def count(value: object) -> int:
    if (amount := _amount(value, {"": 1})) is None or not 1 <= amount < 2**40 or amount != int(amount):
        raise ValueError(f"{_shown(value)} is not a whole number of 1 or more.")
    return int(amount)


def flag(value: object) -> bool:
    if not isinstance(value, bool):
        raise ValueError(f"{_shown(value)} is neither true nor false. Write one of them, without quotes.")
    return value


def address(value: object) -> str:
    if _SEVERAL(text(value).strip()):
        raise ValueError('it holds several addresses. Write them as a list: ["https://a.org/", "https://b.org/"]')
    return typed(text(value))


def zone(value: object) -> tzinfo:
    from zoneinfo import ZoneInfo, available_timezones

    name = text(value).strip()
    if offset := _OFFSET.fullmatch(name):
        return timezone(timedelta(hours=int(offset[2]), minutes=int(offset[3] or 0)) * int(offset[1] + "1"))
    try:
        return ZoneInfo(name)
    except (KeyError, ValueError, OSError):
        names = sorted(available_timezones())
    if spelt := next((each for each in names if each.lower() == name.lower()), None):
        return ZoneInfo(spelt)
    by_city = {each.rpartition("/")[2]: each for each in names}
    near = closest(name, names) if "/" in name else by_city.get(closest(name, by_city) or "")
    advice = f'Did you mean "{near}"?' if near else 'Write one like "Europe/Paris".'
    raise ValueError(f"{_shown(value)} is not a time zone. {advice}")


def pattern(value: object) -> re.Pattern[str]:
    source = text(value)
    if not source.strip():
        raise ValueError("an empty pattern would match every address. Remove it.")
    if "\b" in source:
        raise ValueError("in double quotes \\b is a backspace. Put the pattern in single quotes.")
    try:
        compiled = re.compile(source)
    except RecursionError:
        raise ValueError("its brackets are nested too deeply.") from None
    except (re.error, OverflowError) as error:
        problem = getattr(error, "msg", str(error))
    else:
        if unrolled_size(source) > MOST_UNROLLED + len(source):
            raise ValueError(f"'{source}' asks for over {MOST_UNROLLED:,} repeats. Write + or * in place of a count.")
        return compiled
    advice = (
        "Write .* for any text" if source.startswith("*") or "**" in source else "Put \\ before a plain ( ) [ ? + or *"
    )
    raise ValueError(f"'{source}' is not a regular expression ({problem}). {advice}.")


def selector(value: object) -> str:
    check_selector(text(value))
    return text(value).strip()


def schedule(value: object) -> float | str | None:
    """None for an interval that adapts, which a site may choose over one under [defaults]."""
    if isinstance(value, str) and value.strip().lower() == "adaptive":
        return None
    try:
        return positive_duration(value)
    except ValueError:
        if not isinstance(value, str) or not ("*" in value or "@" in value or len(value.split()) >= 5):
            raise
    return cron_line(value)


def cron_line(value: str) -> str:
    line = " ".join(value.split())
    if line.startswith("@") and line.lower() not in _CRON_NICKNAMES:
        raise ValueError(f"{_shown(value)} is not one of {', '.join(_CRON_NICKNAMES)}.")
    line = _CRON_NICKNAMES.get(line.lower(), line)
    if fault := _cron_fault(line):
        raise ValueError(f"the cron line {_shown(value)} {fault}. {_CRON_FORM}")
    return line


@lru_cache(256)
def _cron_fault(line: str) -> str | None:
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
