"""Finds calendar days in text."""

import re
from collections.abc import Iterator
from datetime import date, timedelta
from typing import NamedTuple

from newsbeat.extraction.dates._moment import Certainty, Conventions, Guess
from newsbeat.extraction.dates._words import month_number

_LETTERS = r"(?:[^\W\d_]|[\u0300-\u036f\u0900-\u0dff\u0e31-\u0e4e\u05f3])"
_ODD_NAMES = r"[\u0e01-\u0e4e]{1,3}\.[\u0e01-\u0e4e]|(?:كانون|تشرين) \w+"  # Thai with dots; Arabic of two words
_MONTH = rf"(?P<name>{_ODD_NAMES}|{_LETTERS}{{3,20}}+|[\u0900-\u09ff]{{2}})\.?"
_DAY = r"(?P<day>[0-3]?\d)(?!\d)(?:st|nd|rd|th|er|º|°|ª|-?го|-?е)?"
_YEAR = r"(?P<year>(?:1[89]|2[015])\d\d)(?:(?!\d)|(?=\d\d?:\d\d))"  # markup may run a time on without a space
_SHAPES = tuple(
    re.compile(shape, re.I)
    for shape in (
        rf"(?<![\d.]){_YEAR} ?[-/.年년] ?(?P<month>[01]?\d) ?[-/.月월] ?(?P<day>[0-3]?\d)(?:[日일号]|(?!\d)|(?=\d\d:))",
        r"(?<![\d./])(?<!\d:)(?P<first>[0-3]?\d)(?P<mark>[-/.]| \|) ?(?P<second>[0-3]?\d)(?P=mark) ?"
        r"(?P<year>(?:19|2[05])\d\d(?:(?!\d)|(?=\d\d:))|\d\d(?![\d:]|\.\d))",
        rf"(?<!\d){_DAY} (?:tháng|thg) (?P<month>[01]?\d),? (?:năm )?{_YEAR}",
        rf"(?<!\d){_YEAR}\.? (?:m\. )?{_MONTH} {_DAY}\.?(?![:\d])",
        rf"(?<!\d){_YEAR}\.? (?:gada|ж\.|жылғы) {_DAY}\.? {_MONTH}",
        rf"(?<!\d)(?<!\d:){_DAY}(?:\. ?|[ /-])?(?:of |de |d['’])?{_MONTH}(?:/ ?{_LETTERS}+(?: ال\w+)?)?"
        rf"(?:(?: ?[,،] ?|[ /-])?(?:del? |[พค]\.ศ\. ?)?{_YEAR}|(?:-| ['’])(?P<short>\d\d)(?![\d:]))?",
        rf"(?<!\w){_MONTH}[ /-]?{_DAY}(?![:.]\d\d(?!\d))(?:(?: ?, ?|[ /-]|\. ){_YEAR})?",
        r"(?<![\d年])(?:令和(?P<reiwa>\d\d?)年)?(?P<month>[01]?\d)[月월] ?(?P<day>[0-3]?\d)[日일]",
        r"(?<![\d./-])(?P<month>[01]\d)-(?P<day>[0-3]\d)(?= [012]\d:\d\d)",
    )
)
_FRESH = 3  # days; a reading this close to the fetch is no coincidence
_BUDDHIST_ERA = 543
_REIWA_ERA = 2018


class Day(NamedTuple):
    value: date
    guess: Guess | None = None
    others: tuple[date, ...] = ()  # its numbers in the other orders


def find_days(text: str, conventions: Conventions) -> list[tuple[Day, int, int]]:
    """Each day in `text`, with where it begins and ends."""
    found = [
        (not match.groupdict().get("year"), match.start(), match.end(), day)
        for shape in _SHAPES
        for match in shape.finditer(text)
        if (day := _day(match.groupdict(), conventions))
    ]
    taken: list[tuple[Day, int, int]] = []
    # Where two readings overlap, the one with a year is right.
    for _, start, end, day in sorted(found, key=lambda each: (*each[:3], each[3].value)):
        if all(end <= begun or start >= ended for _, begun, ended in taken):
            taken.append((day, start, end))
    return sorted(taken, key=lambda each: each[1])


def has_all_number_date(text: str) -> bool:
    """Such as 04/03/26, which may be read in several orders."""
    return bool(_SHAPES[1].search(text))


def _day(parts: dict[str, str | None], conventions: Conventions) -> Day | None:
    if parts.get("first"):
        return _all_numbers(parts, conventions)
    month = month_number(name, conventions.language) if (name := parts.get("name")) else int(parts["month"] or 0)
    if not month:
        return None
    day = int(parts["day"] or 0)
    if written := parts.get("year") or parts.get("short"):
        return Day(it) if (it := valid_day(whole_year(written), month, day)) else None
    if era := parts.get("reiwa"):
        return Day(it) if (it := valid_day(_REIWA_ERA + int(era), month, day)) else None
    if (now := conventions.local_now) is None:
        return None
    days = filter(None, (valid_day(year, month, day) for year in (now.year, now.year - 1)))
    return next((Day(it, Guess.YEAR) for it in days if it <= now.date() + timedelta(days=1)), None)


def _all_numbers(parts: dict[str, str | None], conventions: Conventions) -> Day | None:
    readings = dict(_readings(parts["first"] or "", parts["second"] or "", parts["year"] or ""))
    if (day := _likeliest(dict(readings), parts["mark"], conventions)) is None:
        return None
    stated = conventions.order in readings and conventions.order_is is not Certainty.GUESSED
    customary = parts["mark"] == "." and conventions.order == "DMY" and day == readings.get("DMY")
    others = () if stated or customary else tuple(each for each in readings.values() if each != day)
    return Day(day, Guess.ORDER if others else None, others)


def _likeliest(readings: dict[str, date], mark: str | None, conventions: Conventions) -> date | None:
    if conventions.now and (conventions.order is None or conventions.order_is is Certainty.GUESSED):
        today = conventions.now.date()
        if len(fresh := {day for day in readings.values() if -1 <= (today - day).days <= _FRESH}) == 1:
            return fresh.pop()
    if conventions.order in readings or conventions.order_is is Certainty.SOLE:
        return readings.get(conventions.order or "")
    readings.pop("YMD", None)
    if mark == "." and "DMY" in readings:
        return readings["DMY"]  # nearly everyone who writes dots puts the day first
    possible = set(readings.values())
    if len(possible) > 1 and conventions.now:
        possible = {day for day in possible if day <= conventions.now.date() + timedelta(days=1)}
    return possible.pop() if len(possible) == 1 else None


def _readings(first: str, second: str, last: str) -> Iterator[tuple[str, date]]:
    orders = {"DMY": (last, second, first), "MDY": (last, first, second)}
    if len(first) == len(last) == 2:
        orders["YMD"] = (first, second, last)
    for order, (year, month, day) in orders.items():
        if valid := valid_day(whole_year(year), int(month), int(day)):
            yield order, valid


def whole_year(written: str) -> int:
    year = int(written)
    if year < 100:
        return year + (2000 if year < 70 else 1900)
    return year - _BUDDHIST_ERA if year > 2400 else year


def valid_day(year: int, month: int, day: int) -> date | None:
    try:
        return date(year, month, day)
    except ValueError:
        return None
