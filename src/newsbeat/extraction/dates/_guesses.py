"""Settles the part of a date that was guessed, by what another source states."""

import re
from collections.abc import Iterator
from datetime import date, datetime, timedelta

from newsbeat.extraction.dates._calendars import SIGHTINGS_APART
from newsbeat.extraction.dates._days import month_number, valid_day
from newsbeat.extraction.dates._moment import Conventions, Guess, Moment

_ZONES = timedelta(days=1)  # by so much, two sources may differ on the day of one moment
_A_WEEK = timedelta(days=7)
_A_MONTH = timedelta(days=31)
_YEAR_IN_ADDRESS = r"(?P<year>(?:19|20)\d\d)"
_YEAR_AND_MONTH = re.compile(rf"/{_YEAR_IN_ADDRESS}[/-]?(?P<month>[01]?\d|[a-z]{{3,9}})(?=/)", re.I)
_YEAR_ALONE = re.compile(rf"/{_YEAR_IN_ADDRESS}/(?=.)")


def completed(guessed: Moment, stated: Moment) -> Moment | None:
    """None if the two cannot be the same date."""
    day, own = stated.value.date(), guessed.value.date()
    if guessed.guess is Guess.SIGHTING:
        return _on(guessed, day) if abs(own - day) <= SIGHTINGS_APART else None
    if guessed.guess is Guess.DAY:
        if abs(own - day) > (_ZONES if guessed.has_time else _A_WEEK):
            return None
        if stated.has_time or not guessed.has_time:
            return stated
        return _on(guessed, own if guessed.value.tzinfo else day)
    days = _around(own, day.year) if guessed.guess is Guess.YEAR else (own, *guessed.other_days)
    return next((_on(guessed, each) for each in days if abs(each - day) <= _ZONES), None)


def overruled(guessed: Moment, stated: Moment) -> Moment:
    """For two that differ, where `stated` is known to be of the same story. What the text does state stays."""
    own, day = guessed.value.date(), stated.value.date()
    if guessed.guess is Guess.YEAR:
        near = next((each for each in _around(own, day.year) if abs(each - day) <= _A_MONTH), own)
        return _on(guessed, near) if near != own or abs(own - day) <= _A_MONTH or own.year == day.year else stated
    if guessed.guess is Guess.ORDER:
        near = min((own, *guessed.other_days), key=lambda each: abs(each - day))
        return _on(guessed, near) if abs(near - day) <= _A_MONTH else stated
    return guessed if guessed.guess is Guess.SIGHTING else stated


def completed_by_address(guessed: Moment, url: str, conventions: Conventions) -> Moment | None:
    """By an address that has a part of the date, as /2019/03/ferry does, or has the day first."""
    own, today = guessed.value.date(), conventions.now.date() if conventions.now else date.max - _ZONES
    if guessed.guess is Guess.YEAR:
        days = (valid_day(year, own.month, own.day) for year in _years_in(url, own, today, conventions))
    elif guessed.guess is Guess.ORDER:
        months = set(_months_in(url, conventions))
        days = (each for each in (own, *guessed.other_days) if (each.year, each.month) in months)
    else:
        return None
    return next((_on(guessed, day) for day in days if day and day <= today + _ZONES), None)


def not_after(guessed: Moment, limit: date) -> Moment:
    """A day with no year, in the last year that does not put it after `limit`."""
    own = guessed.value.date()
    if guessed.guess is not Guess.YEAR or own <= limit + _ZONES:
        return guessed
    return _on(guessed, max((day for day in _around(own, limit.year) if day <= limit + _ZONES), default=own))


def first_after(guessed: Moment, start: date) -> Moment:
    """A day with no year, in the first year that does not put it before `start`."""
    own = guessed.value.date()
    days = _around(own, start.year) if guessed.guess is Guess.YEAR else ()
    return _on(guessed, min((day for day in days if start - _ZONES <= day <= own), default=own))


def _years_in(url: str, day: date, today: date, conventions: Conventions) -> Iterator[int]:
    numbers = rf"0?{day.day}[-_./]?0?{day.month}|0?{day.month}[-_./]?0?{day.day}"
    for whole in (
        rf"(?:{numbers})[-_./]?{_YEAR_IN_ADDRESS}",
        rf"{_YEAR_IN_ADDRESS}[-_./]?{day.month:02}[-_./]?{day.day:02}",
    ):
        yield from (int(found["year"]) for found in re.finditer(rf"(?<!\d){whole}(?!\d)", url))
    for year, month in _months_in(url, conventions):
        begun = date(year, month, 1)
        yield from (each.year for each in _around(day, year) if -_A_MONTH <= each - begun <= 2 * _A_MONTH)
    if today - day > _A_WEEK:  # in the address of a fresh story, a year alone is likelier to name its subject
        yield from (int(found["year"]) for found in _YEAR_ALONE.finditer(url))


def _months_in(url: str, conventions: Conventions) -> Iterator[tuple[int, int]]:
    for year, written in _YEAR_AND_MONTH.findall(url):
        month = int(written) if written.isdigit() else month_number(written, conventions.language)
        if month and month <= 12:
            yield int(year), month


def _around(day: date, year: int) -> Iterator[date]:
    return filter(None, (valid_day(each, day.month, day.day) for each in (year, year - 1, year + 1)))


def _on(moment: Moment, day: date) -> Moment:
    return Moment(datetime.combine(day, moment.value.timetz()), moment.has_time)
