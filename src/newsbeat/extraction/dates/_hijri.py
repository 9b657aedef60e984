"""Finds days of the Solar Hijri calendar (Iran, Afghanistan) and the Islamic one, in words and in figures."""

import re
import unicodedata
from collections.abc import Iterator
from datetime import date, timedelta

from newsbeat.extraction.dates._calendars import SIGHTINGS_APART, from_islamic, from_solar_hijri
from newsbeat.extraction.dates._moment import Certainty, Conventions, Day, Guess
from newsbeat.text.lazy_patterns import compile_lazily

# A month's spellings: Iranian, Dari, Pashto and in Latin letters.
_SOLAR_MONTHS = (
    "فروردین|حمل|وری|farvardin|hamal", "اردیبهشت|ثور|غویی|غوایی|غویي|ordibehesht|sawr|saur",
    "خرداد|جوزا|غبرګولی|khordad|jawza", "تیر|سرطان|چنګاښ|tir|saratan", "مرداد|امرداد|اسد|زمری|mordad|amordad|asad",
    "شهریور|سنبله|وږی|shahrivar|sunbula|sonbola", "مهر|میزان|تله|mehr|mizan", "آبان|عقرب|لړم|aban|aqrab",
    "آذر|قوس|لیندۍ|azar|qaws|qaus", "دی|جدی|مرغومی|dey|dei|jadi|jaddi", "بهمن|دلو|دلوه|سلواغه|bahman|dalw|dalwa",
    "اسفند|حوت|کب|esfand|hoot|hut",
)  # fmt: skip
# Arabic, Persian and Urdu; English, Malay and Turkish.
_ISLAMIC_MONTHS = (
    "محرم|المحرم|محرم الحرام|muharram|muharam|muharrem", "صفر|صفر الخیر|صفر المظفر|safar|shafar|safer",
    "ربيع الأول|ربيع أول|rabi al-awwal|rabi ul-awwal|rabiulawal|rabi i|rebiülevvel",
    "ربيع الآخر|ربيع الثاني|ربيع آخر|ربيع ثاني|rabi al-thani|rabi al-akhir|rabi us-sani|rabiulakhir|rabi ii|rebiülahir",
    "جمادى الأولى|جمادى الأول|جمادى أول|jumada al-awwal|jumada al-ula|jumadilawal|jamadilawal|jumada i|cemaziyelevvel",
    "جمادى الآخرة|جمادى الآخر|جمادى الثانية|جمادى الثاني|جمادى ثاني|jumada al-thani|jumada al-akhirah|jumadilakhir|"
    "jamadilakhir|jumada ii|cemaziyelahir",
    "رجب|رجب المرجب|rajab|rejab|recep", "شعبان|شعبان المعظم|shaban|shaaban|syaban|syaaban|şaban",
    "رمضان|رمضان المبارك|ramadan|ramadhan|ramazan|ramzan", "شوال|شوال المكرم|shawwal|syawal|şevval",
    "ذو القعدة|ذي القعدة|ذیقعده|ذیقعد|ذوالقعد|dhu al-qadah|dhu al-qidah|dhul-qadah|dhul-qidah|"
    "zulkaidah|zulkaedah|zilkade",
    "ذو الحجة|ذي الحجة|ذیحجه|ذوالحج|dhu al-hijjah|dhul-hijjah|zulhijah|zulhijjah|dzulhijjah|zilhicce",
)  # fmt: skip
_WEEKDAYS = ("الاثنين", "الثلاثاء", "الأربعاء", "الخميس", "الجمعة", "السبت", "الأحد")
SOLAR_LANGUAGES = frozenset({"fa", "prs", "ps", "ku", "ckb", "azb"})
_LANGUAGES = SOLAR_LANGUAGES | {None, "ar", "ur"}  # in others, such a year is likelier of history, or a file's number
_ALIKE = str.maketrans("يىېۍكګةۃہھ", "ییییکگهههه", "ـʻʿʼ")

_YEAR = r"(?P<year>1[34]\d\d)(?:(?!\d)|(?=\d\d:))"
_DAY = r"(?P<day>[0-3]?\d)(?!\d)(?: ?ام|م\b|مه\b|st|nd|rd|th)?"
_WORD = r"(?:[^\W\d_]|[\u064b-\u0655'’‘`]){1,16}+"
_NAME = rf"(?P<name>{_WORD}(?:[ -]{_WORD}){{0,4}})"
_GAP = r" ?[,،/-]? ?"
_HIJRI = r"(?:ه[ـ. ]{0,3}|هجری )?"
_ERA = compile_lazily(
    rf" ?(?:(?P<solar>{_HIJRI}(?:ش|شمسی|خورشیدی)|S\.?H|A\.?P)|{_HIJRI}(?:ق|قمری)|هـ?|ھ|هجر[يی]ة?|A\.?H|H)\b\.?"
)
_IN_WORDS = tuple(
    compile_lazily(shape, re.I)
    for shape in (
        rf"(?<![\d:]){_DAY}{_GAP}{_NAME}{_GAP}{_YEAR}",
        rf"(?<![\w'’‘`]){_NAME}{_GAP}{_DAY}{_GAP}{_YEAR}",
        rf"(?<!\d){_YEAR}{_GAP}{_NAME}{_GAP}{_DAY}(?!:)",
    )
)
_WITHOUT_CENTURY = compile_lazily(
    rf"(?<![\d:]){_DAY} (?P<name>{_WORD}(?: ماه| ال\w+)?)(?: (?P<year>\d\d)(?![\d:]))?(?!,? ?\d{{3}})"
)
_IN_FIGURES = compile_lazily(
    rf"(?<![\d./-]){_YEAR} ?(?P<mark>[/.-]) ?(?P<month>[01]?\d) ?(?P=mark) ?(?P<day>[0-3]?\d)(?:(?!\d)|(?=\d\d:))"
)
_YEAR_LAST = compile_lazily(rf"(?<![\d./-])(?P<day>[0-3]?\d) ?(?P<mark>[/.-]) ?(?P<month>[0-3]?\d) ?(?P=mark) ?{_YEAR}")
_SHORT_FIGURES = compile_lazily(r"(?<![\d./-])(?P<year>[0189]\d)/(?P<month>[01]?\d)/(?P<day>[0-3]?\d)(?![\d/])")
_FILLERS = frozenset({"ماه", "سال", "من", "شهر", "عام", "لعام", "سنة", "لسنة", "د", "کال", "of"})
_HAS_A_YEAR = re.compile(r"1[34]\d\d").search
_ARABIC_SCRIPT = re.compile("[\u0621-\u06d3]").search
_TIME_FOLLOWS = re.compile(r"[T ,-]{1,3}(?!00:00)\d\d?:\d\d").match

_EARLIEST_IN_FIGURES = 1350
_LAST_SOLAR_YEAR = 1419  # where the day of the fetch is unknown: the next is 2041, or 1999 in the Islamic calendar
_BESIDE = 20  # characters
_SOLAR_OFFSET = 621


def _key(name: str) -> str:
    words = (word for word in name.casefold().removesuffix("ماه").split() if word not in _FILLERS)
    return "".join(filter(str.isalpha, unicodedata.normalize("NFD", "".join(words)).translate(_ALIKE)))


_MONTHS = {
    _key(name): (is_solar, number)
    for is_solar, months in ((True, _SOLAR_MONTHS), (False, _ISLAMIC_MONTHS))
    for number, names in enumerate(months, 1)
    for name in names.split("|")
}


def find_hijri_days(text: str, conventions: Conventions) -> Iterator[tuple[Day, int, int]]:
    """Each with where it begins and ends. They may overlap, the likelier first."""
    if _HAS_A_YEAR(text):
        for shape in _IN_WORDS:
            yield from filter(None, (_in_words(match) for match in shape.finditer(text)))
        for shape in (_IN_FIGURES, _YEAR_LAST):
            yield from filter(None, (_in_figures(match, conventions) for match in shape.finditer(text)))
    may_be_year_first = conventions.order_is is Certainty.GUESSED or conventions.order in (None, "YMD")
    if conventions.language in SOLAR_LANGUAGES and may_be_year_first:
        for match in _SHORT_FIGURES.finditer(text):
            if day := from_solar_hijri(_with_century(match["year"]), int(match["month"]), int(match["day"])):
                yield Day(day), *match.span()
    if not text.isascii() and _ARABIC_SCRIPT(text):
        for match in _WITHOUT_CENTURY.finditer(text):
            if found := _without_century(match, conventions):
                yield found, *match.span()


def hijri_day(year: int, month: int | str, day: int, conventions: Conventions) -> Day | None:
    """For the parts of what is known to be a date. A month's name tells the calendar, or else the year does."""
    if isinstance(month, str):
        return _converted(*found, year, day) if (found := _MONTHS.get(_key(month))) else None
    return _converted(_is_solar(year, conventions), month, year, day) if year >= _EARLIEST_IN_FIGURES else None


def _is_solar(year: int, conventions: Conventions) -> bool:
    return year <= (conventions.now.year - _SOLAR_OFFSET if conventions.now else _LAST_SOLAR_YEAR)


def _converted(is_solar: bool, month: int, year: int, day: int) -> Day | None:
    found = (from_solar_hijri if is_solar else from_islamic)(year, month, day)
    return Day(found, None if is_solar else Guess.SIGHTING) if found else None


def _in_words(match: re.Match[str]) -> tuple[Day, int, int] | None:
    words, start = match["name"].split(" "), match.start()
    # A name that opens the date has taken in the words before it.
    for skipped in range(len(words) if match.start("name") == start else 1):
        if month := _MONTHS.get(_key(" ".join(words[skipped:]))):
            start += sum(len(word) + 1 for word in words[:skipped])
            return _placed(_converted(*month, int(match["year"]), int(match["day"])), match, start)
    return None


def _in_figures(match: re.Match[str], conventions: Conventions) -> tuple[Day, int, int] | None:
    text, (year, month, day) = match.string, map(int, match.group("year", "month", "day"))
    month_first = conventions.order == "MDY" and conventions.order_is is not Certainty.GUESSED and day <= 12
    if match.re is _YEAR_LAST and (month > 12 or month_first):
        month, day = day, month
    if era := _ERA.match(text, match.end()):
        return _placed(_converted(bool(era["solar"]), month, year, day), match, match.start())
    is_among_arabic = _ARABIC_SCRIPT(text, max(0, match.start() - _BESIDE), match.end() + _BESIDE)
    if conventions.language in _LANGUAGES or is_among_arabic or _TIME_FOLLOWS(text, match.end()):
        return _placed(hijri_day(year, month, day, conventions), match, match.start())
    return None


def _placed(day: Day | None, match: re.Match[str], start: int) -> tuple[Day, int, int] | None:
    if day is None:
        return None
    era = _ERA.match(match.string, match.end())
    if day.guess is Guess.SIGHTING and (
        stated := _on_its_weekday(day.value, match.string[max(0, start - _BESIDE) : start])
    ):
        day = Day(stated)
    return day, start, (era or match).end()


def _on_its_weekday(day: date, before: str) -> date | None:
    near = (day + timedelta(days=shift) for shift in range(-SIGHTINGS_APART.days, SIGHTINGS_APART.days + 1))
    return next((each for each in near if _key(_WEEKDAYS[each.weekday()]) in _key(before)), None)


def _with_century(short: str) -> int:
    return int(short) + (1300 if int(short) >= 50 else 1400)


def _without_century(match: re.Match[str], conventions: Conventions) -> Day | None:
    """With no year at all, it is the last such day before the fetch."""
    if (month := _MONTHS.get(_key(match["name"]))) is None:
        return None
    day = int(match["day"])
    if match["year"]:
        return _converted(*month, _with_century(match["year"]), day) if month[0] else None
    if (now := conventions.local_now) is None:
        return None
    latest = now.year - _SOLAR_OFFSET if month[0] else (now.year - _SOLAR_OFFSET) * 34 // 33 + 1
    days = filter(None, (_converted(*month, year, day) for year in range(latest, latest - 4, -1)))
    return next((Day(each.value, Guess.DAY) for each in days if each.value <= now.date() + timedelta(days=1)), None)
