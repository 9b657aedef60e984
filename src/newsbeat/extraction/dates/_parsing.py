"""Reads dates from attributes, text and addresses: absolute, or relative ("2 hours ago")."""

import re
import unicodedata
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from functools import lru_cache

from newsbeat.extraction.dates._days import (
    DAYS_BACK,
    SPELLED_AGO,
    ago_phrases,
    day_of,
    find_days,
    fold,
    month_number,
    valid_day,
    whole_year,
)
from newsbeat.extraction.dates._eras import with_gregorian_years
from newsbeat.extraction.dates._hijri import SOLAR_LANGUAGES
from newsbeat.extraction.dates._moment import Conventions, Day, Guess, Moment, find_time
from newsbeat.text.lazy_patterns import compile_lazily
from newsbeat.text.unspaced import UNSPACED

_ISO = re.compile(r"\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d[\d:.,+Z-]*)?|\d{8}(?:T\d{4,6}[\d:+Z-]*)?", re.ASCII)
_USUAL_ISO = re.compile(r"(20\d\d-\d\d-\d\dT\d\d:\d\d:\d\d)(?:\.\d+)?(Z|[+-]\d\d:\d\d)", re.ASCII)
_LONGEST_ISO = 40  # characters
_WORDS = r"[ -/:-~¡-ſ–—•’]"  # Latin, with no figure
_SOLE_DAY = re.compile(
    rf"((?! )(?:{_WORDS}*? )??)(?:([0-3]?[0-9])\.? ([A-Za-zà-ÿ]{{3,9}}),?|([A-Za-z]{{3,9}})\.? ([0-3]?[0-9]),?)"
    rf" (20[0-9][0-9]){_WORDS}*"
).fullmatch
_OTHER_CENTURIES = ("13", "14", "25")  # Hijri and Buddhist
_PLACEHOLDER = re.compile(r"1400-01-01[T ]00:00").match  # the earliest day that Boost knows
_UNIX = re.compile(r"1\d{9}(?:\d{3})?", re.ASCII)
_COMPACT = re.compile(r"(20\d{6})(\d{4}|\d{6})", re.ASCII)
_C_STYLE = re.compile(r"([A-Z][a-z]{2} \d\d?) (\d\d:\d\d:\d\d(?: \S+)?) (\d{4})")
_ENGLISH_MONTH = r"(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]{0,6}\.?"
_DAY_AND_MONTH = rf"(?<![\d:])(?:\d\d? {_ENGLISH_MONTH}|{_ENGLISH_MONTH} \d\d?,)"
# RFC 822 allows a year of two digits. In prose, only the time that follows tells it from another number.
_SHORT_YEAR_AND_TIME = compile_lazily(rf"({_DAY_AND_MONTH} )(\d\d)(?=,? \d\d?:\d\d)", re.I)
_SHORT_YEAR_MAY_COME = re.compile(r" \d\d,? \d\d?:\d\d").search
_SHORT_YEAR_ALONE = compile_lazily(rf"((?:[a-z]{{3,9}},? )?{_DAY_AND_MONTH} )(\d\d)", re.I)
_SHORT_YEAR_FIRST = re.compile(r"()(\d\d)(?=-\d\d-\d\dT\d)", re.ASCII)
_DIGIT = re.compile("[0-9]").search
_FIGURE = re.compile(r"[\d年]").search
_SPELLED = re.compile("|".join(SPELLED_AGO)).search
_TWO_NUMBERS = re.compile(r"\d\D{1,40}\d").search
_OTHER_DIGIT = re.compile(r"(?![0-9])\d")
_INVISIBLE = re.compile("[\u200b-\u200f\u202a-\u202e\u2066-\u2069\u061c]")
_FOUR_FIGURES = re.compile(r"(?:1[349]|20)[0-9][0-9]").search
_IN_ADDRESS = re.compile(
    r"(?<![\da-z])((?:19|20)\d\d)(?:([/_-])([01]?\d)(?:\2|/|-)([0-3]?\d)(?=[/_.-]|$)|/?([01]\d)/?([0-3]\d)(?=[/_.-]))"
)
_WORDS_IN_ADDRESS = re.compile(r"/(20\d\d)/([A-Za-z]{3,9})/([0-3]?\d)(?=/)")
_SOLAR_IN_ADDRESS = re.compile(r"(?<=/)1[34]\d\d/[01]?\d/[0-3]?\d(?=/)")
_LONGEST = 300
_TIME_AFTER = 22  # characters between a day and its time: " года, понедельник, в "
_TIME_BEFORE = 18
_ADJACENT = 2
_RECURRING_LINES = 1024  # such as "Share" and "5 min read", which all of a site's stories have
_AROUND = 60  # characters on either side of a day, in which its time is looked for

_NUMBER = re.compile(r"(?<![\d:])\d{1,3}(?![\d:])")
_LETTER = rf"[^\W\d{UNSPACED}]"
_A_LETTER = compile_lazily(_LETTER)
_MAY_HAVE_A_DAY_WORD = re.compile("|".join(DAYS_BACK)).search  # several times quicker
_DAY_WORD = compile_lazily(rf"(?<!{_LETTER})(?:{'|'.join(sorted(DAYS_BACK, key=len, reverse=True))})(?!{_LETTER})")
_NEAR = 10  # characters between a word such as "yesterday" and its time


def parse_date(text: str, conventions: Conventions) -> Moment | None:
    """The date that `text` is, or else the first that it holds."""
    text = text.strip()
    if len(text) <= _LONGEST_ISO and (exact := _usual_iso(text)):
        return exact if conventions.now is None or exact.is_plausible(conventions.now) else None
    if text[2:3] == "-" and (short := _SHORT_YEAR_FIRST.match(text)):
        text = _with_century(short) + text[short.end() :]
    if moment := _machine_written(text, conventions):
        return moment if moment.is_plausible(conventions.now) else None
    if short := _SHORT_YEAR_ALONE.fullmatch(text):
        text = _with_century(short)
    return next((moment for moment, _ in find_dates(text, conventions)), None)


@lru_cache(8)
def _usual_iso(text: str) -> Moment | None:
    """A page states one moment in several tags."""
    if (usual := _USUAL_ISO.fullmatch(text)) is None:
        return None
    try:
        return Moment(datetime.fromisoformat(usual[1] + usual[2]), has_time=True)
    except ValueError:
        return None


def find_dates(text: str, conventions: Conventions, longest: int = _LONGEST) -> list[tuple[Moment, str]]:
    """Each date at the start of a line of text, up to `longest` characters, with the words that lead up to it."""
    if conventions.now is None and not _TWO_NUMBERS(text) and "年" not in text:
        return []  # a whole date has a day and a year
    if not _FIGURE(text):
        relative = _spelled_out(text, conventions)
        return [(relative, text)] if relative else []
    if len(text) <= longest and (sole := _sole_day(text, conventions)):
        return [sole] if sole[0].is_plausible(conventions.now) else []
    return _each_date(text, conventions, longest)


def _sole_day(text: str, conventions: Conventions) -> tuple[Moment, str] | None:
    """For the commonest line by far: one day with the name of its month, and no time."""
    if (found := _SOLE_DAY(text)) is None or "  " in text:
        return None
    lead, day, name, first_name, later_day, year = found.groups()
    month = month_number(name or first_name, conventions.language)
    if not (month and (valid := valid_day(int(year), month, int(day or later_day)))):
        return None
    if first_name is None and lead and month_number(lead.split()[-1], conventions.language):
        return None
    return Moment(datetime(valid.year, month, valid.day), False), lead


def _each_date(text: str, conventions: Conventions, longest: int) -> list[tuple[Moment, str]]:
    text = with_gregorian_years(plain(text, longest), conventions)
    if _SHORT_YEAR_MAY_COME(text):
        text = _SHORT_YEAR_AND_TIME.sub(_with_century, text)
    days = find_days(text, conventions) if _DIGIT(text) else []
    found, reached = [], 0
    for number, (day, start, end) in enumerate(days):
        limit = days[number + 1][1] if number + 1 < len(days) else len(text)
        before = text[reached:start]
        moment, used = _with_time(day, before, text[end:limit], conventions)
        found.append((moment, before))
        reached = end + used
    if not days and len(text) <= _LONGEST and (relative := find_relative(text, conventions)):
        found.append((relative, text))
    return [each for each in found if each[0].is_plausible(conventions.now)]


def _spelled_out(text: str, conventions: Conventions) -> Moment | None:
    """For a text with no figure. Nearly all are ruled out at once."""
    lower = plain(text).lower().replace("’", "'")
    return find_relative(lower, conventions) if is_a_day_in_words(lower) else None


@lru_cache(_RECURRING_LINES)
def is_a_day_in_words(text: str) -> bool:
    """As "Yesterday" and "an hour ago" are."""
    lower = text.lower().replace("’", "'")
    return lower.strip(" .,\u200e\u200f") in DAYS_BACK or _SPELLED(lower) is not None


def date_in_address(url: str, conventions: Conventions) -> Moment | None:
    if not _FOUR_FIGURES(path := url.partition("?")[0]):
        return None
    for found in _IN_ADDRESS.finditer(path):
        with suppress(ValueError):
            moment = Moment(datetime(int(found[1]), int(found[3] or found[5]), int(found[4] or found[6])), False)
            if moment.is_plausible(conventions.now):
                return moment
    for year, name, day in _WORDS_IN_ADDRESS.findall(path):
        if named := parse_date(f"{day} {name} {year}", conventions):
            return named
    if conventions.language in SOLAR_LANGUAGES and (solar := _SOLAR_IN_ADDRESS.search(path)):
        return parse_date(solar[0], conventions)
    return None


def plain(text: str, longest: int = _LONGEST) -> str:
    """With single spaces and ASCII digits."""
    text = " ".join(text[:longest].split())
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
    if text.startswith(_OTHER_CENTURIES) and text[4] == "-":
        if _PLACEHOLDER(text) or (day := day_of(text[:4], text[5:7], text[8:10], conventions)) is None:
            return None
        text = day.value.isoformat() + text[10:]
    try:
        value = datetime.fromisoformat(text).replace(microsecond=0)
    except ValueError:
        return None
    has_time = len(text) > 10
    return Moment(value.replace(tzinfo=value.tzinfo or conventions.zone) if has_time else value, has_time)


def _with_time(day: Day, before: str, after: str, conventions: Conventions) -> tuple[Moment, int]:
    """The day with the time beside it, and how much of `after` that took."""
    before, after = before[-_AROUND:], after[:_AROUND]
    later, earlier = (find_time(each, conventions) if _DIGIT(each) else None for each in (after, before))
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


def find_relative(text: str, conventions: Conventions) -> Moment | None:
    now = conventions.local_now
    if now is None:
        return None
    lower = text.lower().replace("’", "'")
    if ago := _counted(lower) or next((value for phrase, value in SPELLED_AGO.items() if phrase in lower), None):
        unit, count = ago
        then = (conventions.now or now) - timedelta(**{unit + "s": count})
        then = then.astimezone(now.tzinfo).replace(second=0, microsecond=0)
        return Moment(then, unit not in ("day", "week"), Guess.DAY)
    if _MAY_HAVE_A_DAY_WORD(lower) and (word := _DAY_WORD.search(lower)):
        day = now.date() - timedelta(days=DAYS_BACK[word[0]])
        shown = find_time(text[word.end() :], conventions)
        if shown and shown[1] <= _NEAR:
            return Moment(datetime.combine(day, shown[0], shown[0].tzinfo or conventions.zone), True, Guess.DAY)
        if len(lower.strip(" .,")) == len(word[0]):  # in a sentence, such a word dates nothing
            return Moment(datetime(day.year, day.month, day.day), False, Guess.DAY)
    return None


@lru_cache(_RECURRING_LINES)
def _counted(text: str) -> tuple[str, int] | None:
    for number in _NUMBER.finditer(text):
        before, after = fold(text[: number.start()]).rstrip(), fold(text[number.end() :]).lstrip()
        for lead, tail, unit in ago_phrases().get(after[:1], []) + ago_phrases()[""]:
            if after.startswith(tail) and before.endswith(lead):
                beyond = after[len(tail) :][:1] * bool(tail), before[: len(before) - len(lead)][-1:] * bool(lead)
                if not any(each and _A_LETTER.match(each) for each in beyond):
                    return unit, int(number[0])
    return None
