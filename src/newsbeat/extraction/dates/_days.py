"""Calendar days: their words in many languages, and finding them in text.

words.json is made by tools/date_words.py from the Unicode CLDR (© Unicode, Inc., Unicode License v3).
"""

import json
import re
import unicodedata
from collections.abc import Iterator
from datetime import date, timedelta
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from newsbeat.extraction.dates._calendars import SIGHTINGS_APART
from newsbeat.extraction.dates._eras import BUDDHIST_ERA, MINGUO_ERA
from newsbeat.extraction.dates._hijri import find_hijri_days, hijri_day
from newsbeat.extraction.dates._moment import Certainty, Conventions, Day, Guess
from newsbeat.text.lazy_patterns import compile_lazily

# Spellings that sites use and the CLDR lacks.
_MORE_MONTHS = {
    "sept": 9, "mrz": 3, "maerz": 3, "feber": 2, "fev": 2, "avr": 4, "jui": 7, "setiembre": 9, "сен": 9, "ноя": 11,
    "фев": 2, "pebruari": 2, "nopember": 11, "फरवरी": 2, "सितम्बर": 9, "अक्टूबर": 10, "नवम्बर": 11, "दिसम्बर": 12,
    "يونيه": 6, "يوليه": 7,
}  # fmt: skip
_MORE_AGO = {
    "second": ["#secs ago", "#s ago"],
    "minute": ["#mins ago", "#m ago", "منذ#دقيقة", "منذ#دقائق", "há#min", "#menit lalu", "#دقیقه قبل"],
    "hour": ["#hrs ago", "#h ago", "منذ#ساعة", "منذ#ساعات", "#jam lalu", "#个小时前", "#ساعت قبل"],
    "day": ["#d ago", "منذ#يوم", "منذ#أيام", "#hari lalu", "#روز قبل"],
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
_ALL_NUMBERS = (
    r"(?<![\d./])(?<!\d:)(?P<first>[0-3]?\d)(?P<mark>[-/.]| \|) ?(?P<second>[0-3]?\d)(?P=mark) ?"
    r"(?P<year>(?:19|2[05])\d\d(?:(?!\d)|(?=\d\d:))|\d\d(?![\d:]|\.\d))"
)
# Each shape comes after a sign of it that is quicker to rule out.
_SIGN_OF_A_YEAR = "[12][0-9]{3}"
_SHAPES = tuple(
    (re.compile(sign).search, compile_lazily(shape, re.I))
    for sign, shape in (
        (
            rf"{_SIGN_OF_A_YEAR} ?[-/.年년]",
            rf"(?<![\d.]){_YEAR} ?[-/.年년] ?(?P<month>[01]?\d) ?[-/.月월] ?"
            r"(?P<day>[0-3]?\d)(?:[日일号]|(?!\d)|(?=\d\d:))",
        ),
        (r"[-/.|] ?[0-9]", _ALL_NUMBERS),
        (r" [tT][hH][áÁgG]", rf"(?<!\d){_DAY} (?:tháng|thg) (?P<month>[01]?\d),? (?:năm )?{_YEAR}"),
        (rf"{_SIGN_OF_A_YEAR}\.? \D", rf"(?<!\d){_YEAR}\.? (?:m\. )?{_MONTH} {_DAY}\.?(?![:\d])"),
        (rf"{_SIGN_OF_A_YEAR}\.? [gGжЖ]", rf"(?<!\d){_YEAR}\.? (?:gada|ж\.|жылғы) {_DAY}\.? {_MONTH}"),
        (
            r"[0-9][ ./-]{0,2}[^ -@]",
            rf"(?<!\d)(?<!\d:){_DAY}(?:\. ?|[ /-])?(?:of |de |d['’])?{_MONTH}(?:/ ?{_LETTERS}+(?: ال\w+)?)?"
            rf"(?:(?: ?[,،] ?|[ /-])?(?:del? |[พค]\.ศ\. ?)?{_YEAR}|(?:-| ['’])(?P<short>\d\d)(?![\d:]))?",
        ),
        (
            r"[0-9](?:(?<=[^ -@].)|(?<=[^ -@][ ./-].)|(?<=[^ -@][ ./-]{2}.))[0-9]?(?![0-9])",
            rf"(?<!\w){_MONTH}[ /-]?{_DAY}(?![:.]\d\d(?!\d))(?:(?: ?, ?|[ /-]|\. ){_YEAR})?",
        ),
        ("[月월]", r"(?<![\d年])(?P<month>[01]?\d)[月월] ?(?P<day>[0-3]?\d)[日일]"),
        ("-[0-9][0-9] ", r"(?<![\d./-])(?P<month>[01]\d)-(?P<day>[0-3]\d)(?= [012]\d:\d\d)"),
    )
)
_ALL_NUMBER_DATE = compile_lazily(_ALL_NUMBERS, re.I)
_FRESH = 3  # days; a reading this close to the fetch is no coincidence
_ONLY_JOINS = re.compile(r"\W{0,4}(?:م\W{1,4})?(?:(?:الموافق|برابر با|مطابق|مصادف با)\W{0,3}(?:لـ?\W?)?)?").fullmatch

Placed = tuple[Day, int, int]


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


def find_days(text: str, conventions: Conventions) -> list[Placed]:
    """Each day in `text`, with where it begins and ends."""
    found = [
        (not parts.get("year"), match.start(), match.end(), day)
        for has_sign, shape in _SHAPES
        if has_sign(text)
        for match in shape.finditer(text)
        if (day := _day(parts := match.groupdict(), conventions))
    ]
    hijri = list(find_hijri_days(text, conventions))
    # Where two readings overlap, the one with a year is right.
    gregorian = [(day, start, end) for _, start, end, day in sorted(found, key=lambda each: (*each[:3], each[3].value))]
    if len(hijri) + len(gregorian) < 2:
        return hijri + gregorian
    taken, days = bytearray(len(text)), []
    for day, start, end in hijri + gregorian:
        if not any(taken[start:end]):
            taken[start:end] = b"\1" * (end - start)
            days.append((day, start, end))
    days.sort(key=lambda each: each[1])
    return _each_once(days, set(hijri), text) if hijri else days


def _each_once(days: list[Placed], hijri: set[Placed], text: str) -> list[Placed]:
    """Where a day is given in two calendars, the Gregorian one is kept. It takes the other's place in the text too."""

    def calendar(placed: Placed) -> int:
        """0 for the Gregorian, 1 for the solar and 2 for the Islamic one."""
        return (placed in hijri) * (1 + (placed[0].guess is Guess.SIGHTING))

    kept: list[Placed] = []
    for one in days:
        last = kept[-1] if kept else None
        if last is None or calendar(last) == calendar(one):
            kept.append(one)
            continue
        between = text[last[2] : one[1]]
        best, other = sorted((last, one), key=calendar)
        same = min((best[0].value, *best[0].others), key=lambda day: abs(day - other[0].value))
        if abs(same - other[0].value) > SIGHTINGS_APART and not _ONLY_JOINS(between):
            kept.append(one)
        else:
            day = Day(same) if best[0].guess is Guess.ORDER else best[0]
            kept[-1] = (day, *best[1:]) if ":" in between else (day, last[1], one[2])
            if best in hijri:
                hijri.add(kept[-1])
    return kept


def has_all_number_date(text: str) -> bool:
    """Such as 04/03/26, which may be read in several orders."""
    return bool(_ALL_NUMBER_DATE.search(text))


def _day(parts: dict[str, str | None], conventions: Conventions) -> Day | None:
    if parts.get("first"):
        return _all_numbers(parts, conventions)
    month = month_number(name, conventions.language) if (name := parts.get("name")) else int(parts["month"] or 0)
    if not month:
        return None
    day = int(parts["day"] or 0)
    if written := parts.get("year") or parts.get("short"):
        return Day(it) if (it := valid_day(whole_year(written), month, day)) else None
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
    return year + BUDDHIST_ERA if year > 2400 else year


def day_of(year: str, month: str, day: str, conventions: Conventions) -> Day | None:
    """For the parts of what is known to be a date, in any calendar. The month is a number or a name."""
    if len(year) == 3:
        year = str(MINGUO_ERA + int(year))
    if year.startswith(("13", "14")) and len(year) == 4:
        return hijri_day(int(year), int(month) if month.isdecimal() else month, int(day), conventions)
    number = int(month) if month.isdecimal() else month_number(month, conventions.language)
    return Day(found) if (found := valid_day(whole_year(year), number or 0, int(day))) else None


def valid_day(year: int, month: int, day: int) -> date | None:
    try:
        return date(year, month, day)
    except ValueError:
        return None
