from datetime import UTC, date, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from babel.dates import format_date, format_timedelta
from hypothesis import given
from hypothesis import strategies as st

import newsbeat
from newsbeat.extraction.dates._moment import Conventions
from newsbeat.extraction.dates._parsing import _each_date, date_in_address, find_dates, parse_date

from support.clock import START
from support.paper import story

LANGUAGES = """en de fr es pt it nl ru uk pl cs sk sv da nb fi et lv lt hu ro bg el tr sr sl hr ca id ms sw az kk he
    ar hi bn th vi zh ja ko""".split()
DAYS = st.dates(date(1990, 1, 1), date(2030, 12, 31))


def read(text, **conventions):
    moment = parse_date(text, Conventions(**conventions))
    return moment and moment.iso


@pytest.mark.parametrize(
    ("text", "iso"),
    [
        ("2026-03-04T09:30:15.123Z", "2026-03-04T09:30:15+00:00"),
        ("2026-03-04 09:30:15 +0530", "2026-03-04T09:30:15+05:30"),
        ("20260304", "2026-03-04"),
        ("1772616600000", "2026-03-04T09:30:00+00:00"),
        ("Wed, 04 Mar 2026 09:30:00 GMT", "2026-03-04T09:30:00+00:00"),
        ("Wed Mar 04 09:30:00 CET 2026", "2026-03-04T09:30:00+01:00"),
        ("Sept. 4th, 2026 at 12:05 a.m. ET", "2026-09-04T00:05:00-04:00"),
        ("9:30 PM PST, March 4, 2026", "2026-03-04T21:30:00-08:00"),
        ("March 4, 2026 3 pm GMT+5:30", "2026-03-04T15:00:00+05:30"),
        ("Mittwoch, 4.3.26, 9.30 Uhr MEZ", "2026-03-04T09:30:00+01:00"),
        ("le 1er août 2026 à 9h30", "2026-08-01T09:30:00"),
        ("4 марта 2026 года, 09:30 мск", "2026-03-04T09:30:00+03:00"),
        ("2026年3月4日 下午3:30", "2026-03-04T15:30:00"),
        ("令和8年3月4日 9時30分", "2026-03-04T09:30:00"),
        ("الأربعاء ٤ آذار ٢٠٢٦ - ٠٩:٣٠ م", "2026-03-04T21:30:00"),
        ("4 มีนาคม 2569", "2026-03-04"),
        ("25/03/2026", "2026-03-25"),
        ("Datum:4. März 202609:30", "2026-03-04T09:30:00"),
    ],
)
def test_a_date_is_read_as_it_is_shown(text, iso):
    assert read(text) == iso


@pytest.mark.parametrize(
    "text",
    ["© 2026", "March 2026", "04/03/2026", "31.02.2026", "0001-01-01T00:00:00Z", "1970-01-01", "4 March", "yesterday"],
)
def test_what_is_not_certainly_a_date_is_none(text):
    assert read(text) is None


def test_the_site_s_order_and_zone_settle_what_the_text_leaves_open():
    paris = ZoneInfo("Europe/Paris")
    assert read("04/03/26 09:30", order="MDY", zone=paris) == "2026-04-03T09:30:00+02:00"
    assert read("04/03/26", order="YMD", zone=paris) == "2004-03-26"
    assert read("4 March 2026 09:30 EST", zone=paris) == "2026-03-04T09:30:00-05:00"
    assert read("4 March 2026 09:30 CST", zone=ZoneInfo("Asia/Shanghai")) == "2026-03-04T09:30:00+08:00"


def test_a_month_s_name_means_what_it_does_in_the_page_s_language():
    assert [read("4. listopada 2025", language=each) for each in ("pl", "hr")] == ["2025-11-04", "2025-10-04"]


@pytest.mark.parametrize(
    ("text", "iso"),
    [
        ("Published 2 hours ago", "2026-03-04T13:00:00+03:00"),
        ("an hour ago", "2026-03-04T14:00:00+03:00"),
        ("vor 3 Tagen", "2026-03-01"),
        ("вчера в 14:05", "2026-03-03T14:05:00+03:00"),
        ("昨天 08:15", "2026-03-03T08:15:00+03:00"),
        ("منذ ٥ دقائق", "2026-03-04T14:55:00+03:00"),
        ("Yesterday", "2026-03-03"),
        ("28 декабря, 10:00", "2025-12-28T10:00:00+03:00"),
        ("He said yesterday that it was fine", None),
        ("5 min read", None),
        ("4 March 2027", None),
    ],
)
def test_a_relative_date_is_counted_from_the_fetch(text, iso):
    assert read(text, now=START, zone=ZoneInfo("Europe/Moscow")) == iso


@pytest.mark.parametrize("language", LANGUAGES)
def test_each_language_s_own_way_of_writing_a_day_and_an_age_is_read(language):
    for day in (date(2025, month, 2 * month + 1) for month in range(1, 13)):
        assert read(format_date(day, "long", language), language=language) == day.isoformat()
    age = format_timedelta(-timedelta(hours=5), add_direction=True, locale=language)
    assert read(age, now=START) == "2026-03-04T07:00:00+00:00"


@given(DAYS, st.times(), st.sampled_from(["%d.%m.%Y, %H:%M", "%B %d, %Y %I:%M %p", "%H:%M %d %b %Y", "%Y/%m/%d %H:%M"]))
def test_what_is_written_is_read_back(day, time, shape):
    moment = datetime.combine(day, time.replace(second=0, microsecond=0))
    assert read(moment.strftime(shape)) == moment.isoformat()


@given(
    st.lists(
        st.sampled_from([*"0123456789 :./-+年月日T", "2026", "March", " ago", "pm", "GMT", "٣", "²", "вчера"]),
        max_size=14,
    )
)
def test_any_text_gives_a_day_that_had_come_or_none(pieces):
    moment = parse_date("".join(pieces), Conventions(now=START, zone=UTC))
    assert moment is None or moment.aware <= START + timedelta(days=2)


@pytest.mark.parametrize(
    ("path", "iso"),
    [("/2026/03/04/a", "2026-03-04"), ("/c/20260304/1", "2026-03-04"), ("/2026/03/a", None), ("/id/2026030412", None)],
)
def test_an_address_gives_a_day_only_if_it_has_a_whole_one(path, iso):
    moment = date_in_address("https://example.org" + path, Conventions())
    assert (moment and moment.iso) == iso


@pytest.mark.parametrize(("shown", "language"), [("03/04/26", "es"), ("04.03.26", "ja"), ("04/03/2026", "en")])
def test_of_an_unstated_order_the_reading_next_to_the_fetch_is_taken(shown, language):
    html = story(f"<p>{shown}</p>", lang=language)
    assert newsbeat.extract(html, "https://example.org/1", fetched=START).published == "2026-03-04"


@given(
    st.sampled_from(["", "By Ann Osk • ", "Montag, ", "May ", "by June ", "Posted: ", "le ", "a.", " "]),
    DAYS,
    st.sampled_from(["%B {}, %Y", "%b. {} %Y", "{} %B %Y", "{}. %b, %Y", "%d Mär %Y", "{} de %Y", "Page {}, %Y"]),
    st.sampled_from(["", " | Ports", " May", ". March", "/jun", "s", " ago", ", yesterday"]),
    st.sampled_from([None, datetime(2026, 6, 1, tzinfo=UTC)]),
)
def test_the_quick_reading_of_a_line_with_one_day_equals_the_full_one(lead, day, shape, rest, now):
    text, conventions = lead + day.strftime(shape).format(day.day) + rest, Conventions("de", now=now)
    assert find_dates(text, conventions) == _each_date(text, conventions, len(text))
