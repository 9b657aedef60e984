"""Calendar days: their words in many languages, finding them in text, and settling a part that was guessed.

words.json is made by tools/date_words.py from the Unicode CLDR (© Unicode, Inc., Unicode License v3).
"""

import json
import re
import unicodedata
from collections.abc import Iterator
from datetime import date, datetime, timedelta
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from newsbeat.extraction.dates._moment import Certainty, Conventions, Guess, Moment

# Spellings that sites use and the CLDR lacks.
_MORE_MONTHS = {
    "sept": 9, "mrz": 3, "maerz": 3, "feber": 2, "fev": 2, "avr": 4, "jui": 7, "setiembre": 9, "сен": 9, "ноя": 11,
    "фев": 2, "pebruari": 2, "nopember": 11, "फरवरी": 2, "सितम्बर": 9, "अक्टूबर": 10, "नवम्बर": 11, "दिसम्बर": 12,
    "يونيه": 6, "يوليه": 7,
}  # fmt: skip
_MORE_AGO = {
    "second": ["#secs ago", "#s ago"],
    "minute": ["#mins ago", "#m ago", "منذ#دقيقة", "منذ#دقائق", "há#min", "#menit lalu"],
    "hour": ["#hrs ago", "#h ago", "منذ#ساعة", "منذ#ساعات", "#jam lalu", "#个小时前"],
    "day": ["#d ago", "منذ#يوم", "منذ#أيام", "#hari lalu"],
    "week": ["#w ago", "منذ#أسابيع"],
}
# Phrases that hold their own number.
SPELLED_AGO = {
    "an hour ago": ("hour", 1), "a minute ago": ("minute", 1), "a day ago": ("day", 1), "just now": ("minute", 0),
    "час назад": ("hour", 1), "минуту назад": ("minute", 1), "только что": ("minute", 0), "годину тому": ("hour", 1),
    "vor einer stunde": ("hour", 1), "vor einer minute": ("minute", 1), "vor einem tag": ("day", 1),
    "il y a une heure": ("hour", 1), "hace una hora": ("hour", 1), "há uma hora": ("hour", 1), "un'ora fa": ("hour", 1),
    "godzinę temu": ("hour", 1), "刚刚": ("minute", 0), "半小时前": ("minute", 30),
    "منذ ساعتين": ("hour", 2), "قبل ساعتين": ("hour", 2), "منذ ساعة": ("hour", 1), "قبل ساعة": ("hour", 1),
    "منذ يومين": ("day", 2), "قبل يومين": ("day", 2),
}  # fmt: skip
DAYS_BACK = {
    word: days
    for days, words in enumerate((
        "today|heute|aujourd'hui|hoy|hoje|oggi|vandaag|сегодня|сьогодні|dziś|dzisiaj|dnes|idag|i dag|tänään|azi|"
        "astăzi|днес|σήμερα|bugün|danas|данас|hari ini|hôm nay|اليوم|امروز|היום|आज|วันนี้|今天|今日|오늘",
        "yesterday|gestern|hier|ayer|ontem|ieri|gisteren|вчера|вчора|учора|wczoraj|včera|igår|i går|eilen|tegnap|χθες|"
        "dün|jučer|juče|јуче|kemarin|hôm qua|أمس|امس|الأمس|دیروز|אתמול|เมื่อวาน|昨天|昨日|어제",
        "vorgestern|avant-hier|anteayer|anteontem|eergisteren|позавчера|позавчора|przedwczoraj|前天|一昨日",
    ))
    for word in words.split("|")
}  # fmt: skip
_ACCENTS = re.compile("[\u0300-\u036f\u064b-\u0655\u093c.\u0970\u05f3\u200e\u200f]")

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

_ZONES = timedelta(days=1)  # by so much, two sources may differ on the day of one moment
_A_WEEK = timedelta(days=7)
_A_MONTH = timedelta(days=31)
_YEAR_IN_ADDRESS = r"(?P<year>(?:19|20)\d\d)"
_YEAR_AND_MONTH = re.compile(rf"/{_YEAR_IN_ADDRESS}[/-]?(?P<month>[01]?\d|[a-z]{{3,9}})(?=/)", re.I)
_YEAR_ALONE = re.compile(rf"/{_YEAR_IN_ADDRESS}/(?=.)")


def fold(word: str) -> str:
    """Without case, dots and accents, which sites drop freely."""
    return _ACCENTS.sub("", unicodedata.normalize("NFD", word.replace("ı", "i").casefold()))


def relative_key(phrase: str) -> str:
    """A phrase whose number is written "#", in the form in which it is looked up."""
    return re.sub(" ?# ?", "#", " ".join(fold(phrase).split()))


@cache
def _data() -> dict[str, Any]:
    words: dict[str, Any] = json.loads(Path(__file__).with_name("words.json").read_bytes())
    return words


@cache
def _months_of_any_language() -> dict[str, int]:
    """Short names are taken from English alone: in another tongue they are likelier to be ordinary words."""
    merged = dict(_data()["months"]["en"])
    for table in _data()["months"].values():
        for name, number in table.items():
            if len(name) > 3 or not name.isascii() or name in ("mai", "mei", "maj", "okt", "dez", "dic", "ene", "abr"):
                merged.setdefault(name, number)
    return {fold(name): number for name, number in _MORE_MONTHS.items()} | merged


@lru_cache(4096)
def month_number(word: str, language: str | None) -> int | None:
    name = fold(word)
    own: dict[str, int] = _data()["months"].get("nb" if language in ("no", "nn") else language, {})
    return own.get(name) or _months_of_any_language().get(name) or own.get(name.removeprefix("ב"))


@cache
def ago_phrases() -> dict[str, list[tuple[str, str, str]]]:
    """What stands before the number, what stands after it, and the unit: by the first letter after, longest first."""
    keys = {relative_key(key): unit for table in (_MORE_AGO, _data()["ago"]) for unit in table for key in table[unit]}
    phrases: dict[str, list[tuple[str, str, str]]] = {"": []}
    for key in sorted(keys, key=len, reverse=True):
        lead, _, tail = key.partition("#")
        phrases.setdefault(tail[:1], []).append((lead, tail, keys[key]))
    return phrases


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
        return Day(it) if (it := _valid_day(whole_year(written), month, day)) else None
    if era := parts.get("reiwa"):
        return Day(it) if (it := _valid_day(_REIWA_ERA + int(era), month, day)) else None
    if (now := conventions.local_now) is None:
        return None
    days = filter(None, (_valid_day(year, month, day) for year in (now.year, now.year - 1)))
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
        if valid := _valid_day(whole_year(year), int(month), int(day)):
            yield order, valid


def whole_year(written: str) -> int:
    year = int(written)
    if year < 100:
        return year + (2000 if year < 70 else 1900)
    return year - _BUDDHIST_ERA if year > 2400 else year


def _valid_day(year: int, month: int, day: int) -> date | None:
    try:
        return date(year, month, day)
    except ValueError:
        return None


def completed(guessed: Moment, stated: Moment) -> Moment | None:
    """None if the two cannot be the same date."""
    day, own = stated.value.date(), guessed.value.date()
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
    return stated


def completed_by_address(guessed: Moment, url: str, conventions: Conventions) -> Moment | None:
    """By an address that has a part of the date, as /2019/03/ferry does, or has the day first."""
    own, today = guessed.value.date(), conventions.now.date() if conventions.now else date.max - _ZONES
    if guessed.guess is Guess.YEAR:
        days = (_valid_day(year, own.month, own.day) for year in _years_in(url, own, today, conventions))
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
    return filter(None, (_valid_day(each, day.month, day.day) for each in (year, year - 1, year + 1)))


def _on(moment: Moment, day: date) -> Moment:
    return Moment(datetime.combine(day, moment.value.timetz()), moment.has_time)
