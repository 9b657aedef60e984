"""Dates in calendars other than the Gregorian."""

from datetime import UTC, date, datetime, timedelta
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from newsbeat.extraction import Rules, extract
from newsbeat.extraction.dates._calendars import from_islamic, from_solar_hijri
from newsbeat.extraction.dates._formats import read_format
from newsbeat.extraction.dates._moment import Conventions
from newsbeat.extraction.dates._parsing import date_in_address, find_dates, parse_date

NOW = datetime(2026, 6, 30, 12, tzinfo=UTC)
TEXT = "<p>اداره بندر گفت که کشتی مسافری پس از یک زمستان تعمیر دوباره به سوی جزیره‌ها حرکت خواهد کرد.</p>" * 6
PERSIAN_DIGITS = str.maketrans("0123456789", "۰۱۲۳۴۵۶۷۸۹")
IRANIAN = "فروردین اردیبهشت خرداد تیر مرداد شهریور مهر آبان آذر دی بهمن اسفند".split()
AFGHAN = "حمل ثور جوزا سرطان اسد سنبله میزان عقرب قوس جدی دلو حوت".split()
ISLAMIC = "محرم|صفر|ربيع الأول|ربيع الآخر|جمادى الأولى|جمادى الآخرة|رجب|شعبان|رمضان|شوال|ذو القعدة|ذو الحجة".split("|")


def read(text, language, now=None):
    moment = parse_date(text, Conventions(language, "DMY" if language == "th" else None, now=now))
    return moment and moment.iso


def published(top, language="fa", head="", rules=Rules()):  # noqa: B008 (it is frozen)
    html = f'<html lang="{language}">{head}<article><h1>کشتی مسافری دوباره حرکت کرد</h1>{top}{TEXT}</article>'
    return extract(html, "https://gazette.example/news/1", rules=rules).published


@pytest.mark.parametrize(
    ("language", "text", "iso"),
    [
        ("fa", "دوشنبه ۱۲ آبان ۱۴۰۴ ساعت ۰۹:۳۰", "2025-11-03T09:30:00"),
        ("fa", "۱۸:۲۰ - ۱ فروردین‌ماه ۱۴۰۳", "2024-03-20T18:20:00"),
        ("fa", "تاریخ انتشار: دی ۱۱, ۱۴۰۲", "2024-01-01"),
        ("fa", "منتشر شده در دی ۱۱, ۱۴۰۲", "2024-01-01"),
        ("fa", "۱۴۰۲ دي ۱۱, دوشنبه", "2024-01-01"),
        ("fa", "۱۱ام دی ماه سال ۱۴۰۲، ۳:۱۵ ب.ظ", "2024-01-01T15:15:00"),
        ("fa", "۱۱ / دی / ۱۴۰۲", "2024-01-01"),
        ("fa", "۳۰ اسفند ۱۴۰۳", "2025-03-20"),
        ("fa", "۲۲ بهمن ۹۸ - ۱۰:۰۵", "2020-02-11T10:05:00"),
        ("fa", "۱۴۰۳/۰۲/۳۱ ۰۸:۰۰", "2024-05-20T08:00:00"),
        ("fa", "31/02/1403", "2024-05-20"),
        ("fa", "۹۸/۱۱/۲۲", "2020-02-11"),
        ("fa", "۱۴۴۵/۰۹/۰۱", "2024-03-11"),
        ("en", "1403-02-31T08:00:00+03:30", "2024-05-20T08:00:00+03:30"),
        ("en", "Tir 4, 1399", "2020-06-24"),
        ("ar", "1403/02/31", "2024-05-20"),
        ("fa", "۲۴ اسد ۱۴۰۰", "2021-08-15"),
        ("ps", "۲۴ زمری ۱۴۰۰", "2021-08-15"),
        ("ar", "١ رمضان ١٤٤٥ هـ", "2024-03-11"),
        ("ar", "15 من ربيع الاول لعام 1446هـ 10:30 ص", "2024-09-18T10:30:00"),
        ("ar", "9 ذي الحجة 1445", "2024-06-15"),
        ("ar", "الأحد 9 ذي الحجة 1445", "2024-06-16"),
        ("ar", "1445/09/01 هـ", "2024-03-11"),
        ("ar", "01-09-1445", "2024-03-11"),
        ("ar", "1410/09/01 هـ", "1990-03-27"),
        ("ur", "9 ذوالحجہ 1445ھ", "2024-06-15"),
        ("en", "9 Dhul-Hijjah 1445 AH", "2024-06-15"),
        ("en", "15 Rabi' al-Awwal 1446", "2024-09-18"),
        ("id", "1 Syawal 1445 H", "2024-04-10"),
        ("zh", "中華民國 113 年 2 月 29 日 下午 3:05", "2024-02-29T15:05:00"),
        ("zh", "民國99年12月1日", "2010-12-01"),
        ("zh", "發布日期：113-02-29", "2024-02-29"),
        ("zh", "113/2/29 15:05", "2024-02-29T15:05:00"),
        ("zh", "113.02.29", "2024-02-29"),
        ("zh", "113年2月29日", "2024-02-29"),
        ("zh", "中華民國一百一十三年二月二十九日", "2024-02-29"),
        ("zh", "民國一〇九年十月十日", "2020-10-10"),
        ("zh", "二〇二四年十二月三十一日", "2024-12-31"),
        ("ja", "令和6年2月29日", "2024-02-29"),
        ("ja", "令和元年５月１日", "2019-05-01"),
        ("ja", "平成31年4月30日 17時00分", "2019-04-30T17:00:00"),
        ("ja", "令和6年（2024年）2月29日", "2024-02-29"),
        ("ja", "2024（令和6）年2月29日", "2024-02-29"),
        ("ja", "2024年(令和6年)2月29日", "2024-02-29"),
        ("ja", "R6.2.29", "2024-02-29"),
        ("th", "29 กุมภาพันธ์ พ.ศ. 2567 เวลา 14.05 น.", "2024-02-29T14:05:00"),
        ("th", "29 ก.พ. 67", "2024-02-29"),
        ("th", "๒๙ กุมภาพันธ์ ๒๕๖๗", "2024-02-29"),
        ("th", "29/02/2567", "2024-02-29"),
        ("th", "29/02/67", "2024-02-29"),
        ("th", "2567-02-29T14:05:00+07:00", "2024-02-29T14:05:00+07:00"),
    ],
)
@pytest.mark.parametrize("now", [None, NOW])
def test_a_date_of_another_calendar_is_converted(language, text, iso, now):
    assert read(text, language, now) == iso


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("fa", "۳۰ اسفند ۱۴۰۴"),  # no leap year
        ("fa", "۳۱ مهر ۱۴۰۳"),
        ("fa", "۱ مهر ۱۴۰۶"),  # yet to come
        ("fa", "۱۲ نفر در سال ۱۴۰۳"),
        ("ar", "31 رمضان 1445"),
        ("en", "The battle of 25/10/1415"),
        ("de", "Az. 1403-02-11"),
        ("en", "1400-01-01T00:00:00"),
        ("en", "Version 113.2.29"),
        ("zh", "位址 113.2.29.7"),
        ("en", "Room H12.3.4"),
    ],
)
def test_what_only_looks_like_one_is_none(language, text):
    assert read(text, language, NOW) is None


def test_a_day_with_no_year_is_the_last_before_the_fetch():
    days = [read(text, "fa", NOW) for text in ("۴ تیر، ۱۴:۰۵", "۲۲ بهمن", "1 رمضان")]
    assert days == ["2026-06-25T14:05:00", "2026-02-11", "2026-02-18"]
    assert read("۴ تیر", "fa") is None


@pytest.mark.parametrize(
    "text",
    [
        "1 رمضان 1445 هـ - 12 مارس 2024 م 10:30",
        "10:30 | 12 مارس 2024 الموافق 1 رمضان 1445 هـ",
        "1 رمضان 1445 هـ، 10:30 (2024/03/12)",
        "1445/09/01 - 12/03/2024 10:30",
        "22 اسفند 1402 / 1 رمضان 1445 / 12 March 2024 10:30",
    ],
)
def test_a_gregorian_date_beside_it_wins(text):
    assert [moment.iso for moment, _ in find_dates(text, Conventions("ar", "DMY"))] == ["2024-03-12T10:30:00"]


@pytest.mark.parametrize("rules", [Rules(), Rules({"published": (".date",)})])
def test_so_does_one_in_the_next_line(rules):
    assert published('<p class="date">1 رمضان 1445</p><p>12 مارس 2024</p>', "ar", rules=rules) == "2024-03-12"


def test_metadata_and_addresses_may_have_them():
    head = '<meta property="article:published_time" content="۱۴۰۳-۰۲-۳۱T08:00:00+03:30">'
    assert published("", head=head) == "2024-05-20T08:00:00+03:30"
    url = "https://gazette.example/fa/news/1403/02/31/3087/ferry"
    assert date_in_address(url, Conventions("fa")).iso == "2024-05-20"
    assert date_in_address(url, Conventions("en")) is None


@pytest.mark.parametrize(
    ("form", "text", "iso"),
    [
        ("%Y|%m|%d", "۱۴۰۳|۰۲|۳۱", "2024-05-20"),
        ("%B %d (%Y)", "اردیبهشت ۳۱ (۱۴۰۳)", "2024-05-20"),
        ("%d %B %Y", "15 ربيع الأول 1446", "2024-09-18"),
        ("%Y%m%d", "1130229", "2024-02-29"),
        ("%d|%m|%Y", "29|02|2567", "2024-02-29"),
    ],
)
def test_a_rule_s_format_reads_them(form, text, iso):
    assert read_format(text, form, Conventions()).iso == iso


def test_a_raised_figure_is_no_month():
    assert read_format("5 ² 1403", "%d %B %Y", Conventions()) is None


def test_the_solar_days_follow_one_another_from_equinox_to_equinox():
    every = (from_solar_hijri(y, m, d) for y in range(1370, 1420) for m in range(1, 13) for d in range(1, 32))
    assert {after - day for day, after in pairwise(filter(None, every))} == {timedelta(days=1)}
    assert {f"{from_solar_hijri(year, 1, 1):%d %B}" for year in range(1370, 1420)} == {"20 March", "21 March"}


def test_each_islamic_month_begins_just_after_a_new_moon():
    new_moon, lunation = date(2000, 1, 6).toordinal() + 0.76, 29.530588
    starts = [from_islamic(year, month, 1) for year in range(1380, 1520) for month in range(1, 13)]
    assert all((start.toordinal() - new_moon + 1) % lunation < 4 for start in starts)
    assert all(28 <= (after - start).days <= 31 for start, after in pairwise(starts))


@given(st.integers(1380, 1404), st.integers(1, 12), st.integers(1, 29), st.booleans(), st.data())
def test_a_solar_day_is_read_however_it_is_written(year, month, day, own_digits, data):
    name = data.draw(st.sampled_from([IRANIAN, AFGHAN]))[month - 1]
    ways = [f"{day} {name} {year}", f"{name} {day}, {year}", f"{year}/{month:02}/{day:02}", f"{day}-{month}-{year}"]
    text = data.draw(st.sampled_from(ways)).translate(PERSIAN_DIGITS if own_digits else {})
    assert read(f"کد خبر: 5821 | {text} - 14:05", "fa", NOW) == f"{from_solar_hijri(year, month, day)}T14:05:00"


@given(st.integers(1421, 1447), st.integers(1, 12), st.integers(1, 30), st.sampled_from(["", " هـ", "هـ"]), st.data())
def test_so_is_an_islamic_day(year, month, day, era, data):
    text = data.draw(st.sampled_from([f"{day} {ISLAMIC[month - 1]} {year}", f"{year}/{month}/{day}"]))
    assert read(text + era, "ar", NOW) == from_islamic(year, month, day).isoformat()


@given(st.dates(date(2019, 5, 1), date(2026, 6, 1)))
def test_the_years_of_an_era_are_read_back(day):
    year, rest = day.year, f"年{day.month}月{day.day}日"
    written = {
        f"民國{year - 1911}{rest}": "zh", f"{year - 1911}-{day:%m-%d}": "zh", f"令和{year - 2018}{rest}": "ja",
        f"{day:%d/%m}/{year + 543}": "th", f"{day:%d/%m}/{(year + 543) % 100}": "th",
    }  # fmt: skip
    assert {read(text, language, NOW) for text, language in written.items()} == {day.isoformat()}


PIECES = [
    *"0139 /-.:()年月日十百元〇",
    "1403",
    "1445",
    "113",
    "民國",
    "令和",
    "تیر",
    "رمضان",
    "ربيع",
    "هـ",
    "ก.พ.",
    "2024",
]


@given(st.lists(st.sampled_from(PIECES), max_size=14), st.sampled_from(["fa", "ar", "zh", "ja", "th", None]))
def test_any_text_gives_a_day_that_had_come_or_none(pieces, language):
    assert (read("".join(pieces), language, NOW) or "2000") < "2026-07-04"
