"""Reads dates from attributes, text and addresses."""

import re
import unicodedata
from contextlib import suppress
from datetime import UTC, datetime

from newsbeat.extraction.dates._days import Day, find_days, whole_year
from newsbeat.extraction.dates._moment import Conventions, Moment
from newsbeat.extraction.dates._relative import find_relative
from newsbeat.extraction.dates._times import find_time

_ISO = re.compile(r"\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d[\d:.,+Z-]*)?|\d{8}(?:T\d{4,6}[\d:+Z-]*)?", re.ASCII)
_UNIX = re.compile(r"1\d{9}(?:\d{3})?", re.ASCII)
_COMPACT = re.compile(r"(20\d{6})(\d{4}|\d{6})", re.ASCII)
_C_STYLE = re.compile(r"([A-Z][a-z]{2} \d\d?) (\d\d:\d\d:\d\d(?: \S+)?) (\d{4})")
_ENGLISH_MONTH = r"(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]{0,6}\.?"
_DAY_AND_MONTH = rf"(?<![\d:])(?:\d\d? {_ENGLISH_MONTH}|{_ENGLISH_MONTH} \d\d?,)"
# RFC 822 allows a year of two digits. In prose, only the time that follows tells it from another number.
_SHORT_YEAR_AND_TIME = re.compile(rf"({_DAY_AND_MONTH} )(\d\d)(?=,? \d\d?:\d\d)", re.I)
_SHORT_YEAR_ALONE = re.compile(rf"((?:[a-z]{{3,9}},? )?{_DAY_AND_MONTH} )(\d\d)", re.I)
_SHORT_YEAR_FIRST = re.compile(r"()(\d\d)(?=-\d\d-\d\dT\d)", re.ASCII)
_DIGIT = re.compile("[0-9]").search
_TWO_NUMBERS = re.compile(r"\d\D{1,40}\d").search
_OTHER_DIGIT = re.compile(r"(?![0-9])\d")
_INVISIBLE = re.compile("[\u200b-\u200f\u202a-\u202e\u2066-\u2069\u061c]")
_IN_ADDRESS = re.compile(
    r"(?<![\da-z])((?:19|20)\d\d)(?:([/_-])([01]?\d)(?:\2|/|-)([0-3]?\d)(?=[/_.-]|$)|/?([01]\d)/?([0-3]\d)(?=[/_.-]))"
)
_LONGEST = 300
_TIME_AFTER = 22  # characters between a day and its time: " года, понедельник, в "
_TIME_BEFORE = 18
_ADJACENT = 2


def parse_date(text: str, conventions: Conventions) -> Moment | None:
    """The date that `text` is, or else the first that it holds."""
    text = text.strip()
    if short := _SHORT_YEAR_FIRST.match(text) or _SHORT_YEAR_ALONE.fullmatch(text):
        text = _with_century(short) + text[short.end() :]
    if moment := _machine_written(text, conventions):
        return moment if moment.is_plausible(conventions.now) else None
    return next((moment for moment, _ in find_dates(text, conventions)), None)


def find_dates(text: str, conventions: Conventions) -> list[tuple[Moment, str]]:
    """Each date in a line of text, with the words that lead up to it."""
    if conventions.now is None and not _TWO_NUMBERS(text):
        return []  # a whole date has a day and a year
    text = plain(text)
    if ":" in text:
        text = _SHORT_YEAR_AND_TIME.sub(_with_century, text)
    days = find_days(text, conventions) if _DIGIT(text) else []
    found, reached = [], 0
    for number, (day, start, end) in enumerate(days):
        limit = days[number + 1][1] if number + 1 < len(days) else len(text)
        before = text[reached:start]
        moment, used = _with_time(day, before, text[end:limit], conventions)
        found.append((moment, before))
        reached = end + used
    if not days and (relative := find_relative(text, conventions)):
        found.append((relative, text))
    return [each for each in found if each[0].is_plausible(conventions.now)]


def date_in_address(url: str, conventions: Conventions) -> Moment | None:
    for found in _IN_ADDRESS.finditer(url.partition("?")[0]):
        with suppress(ValueError):
            moment = Moment(datetime(int(found[1]), int(found[3] or found[5]), int(found[4] or found[6])), False)
            if moment.is_plausible(conventions.now):
                return moment
    return None


def plain(text: str) -> str:
    text = " ".join(text[:_LONGEST].split())
    if not text.isascii():
        text = _OTHER_DIGIT.sub(lambda digit: str(unicodedata.digit(digit[0])), _INVISIBLE.sub("", text))
    return _C_STYLE.sub(r"\1 \3 \2", text) if text.count(":") > 1 else text


def _with_century(short: re.Match[str]) -> str:
    return f"{short[1]}{whole_year(short[2])}"


def _machine_written(text: str, conventions: Conventions) -> Moment | None:
    if _UNIX.fullmatch(text):
        return Moment(datetime.fromtimestamp(int(text[:10]), conventions.zone or UTC), True)
    if compact := _COMPACT.fullmatch(text):
        text = f"{compact[1]}T{compact[2]}"
    if not _ISO.fullmatch(text):
        return None
    try:
        value = datetime.fromisoformat(text).replace(microsecond=0)
    except ValueError:
        return None
    has_time = len(text) > 10
    return Moment(value.replace(tzinfo=value.tzinfo or conventions.zone) if has_time else value, has_time)


def _with_time(day: Day, before: str, after: str, conventions: Conventions) -> tuple[Moment, int]:
    """The day with the time beside it, and how much of `after` that took."""
    later, earlier = find_time(after, conventions), find_time(before, conventions) if before else None
    gap = len(before) - earlier[2] if earlier else _LONGEST
    # In "09:10, 3 March | Updated 11:30, 3 March", the time after the day belongs to the next.
    if later and later[1] <= _TIME_AFTER and not gap <= _ADJACENT < later[1]:
        shown, used = later, later[2]
    elif earlier and gap <= _TIME_BEFORE:
        shown, used = earlier, 0
    else:
        return Moment(datetime.combine(day.value, datetime.min.time()), False, day.guess, day.others), 0
    value = datetime.combine(day.value, shown[0], shown[0].tzinfo or conventions.zone)
    return Moment(value, True, day.guess, day.others), used
