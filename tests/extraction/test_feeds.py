import gzip
import json
import random
from datetime import UTC, datetime
from xml.sax.saxutils import escape

import pytest
from hypothesis import given
from hypothesis import strategies as st

from newsbeat import read_links
from newsbeat.errors import MarkupError
from newsbeat.extraction import _feeds, read_feed
from newsbeat.extraction.dates._moment import Conventions
from newsbeat.extraction.dates._parsing import parse_date

BASE = "https://example.org/feed"
NOON = datetime(2026, 3, 4, 12, tzinfo=UTC)
FORMATS = {
    "rss": "<rss><channel><link>https://example.org/</link><item><title><![CDATA[Tide & time]]></title>"
    "<link>/a?x=1&copy=2</link>"
    "<description><link>/no</link></description><pubDate>Wed, 04 Mar 2026 13:00:00 +0100</pubDate></item>",
    "atom": '\n<?xml version="1.0"?><feed><entry><link rel="enclosure" href="/no.mp3"/><link href="/a?x=1&amp;copy=2"/>'
    "<source><title>No</title></source><title>Tide&nbsp;&amp; time</title><published>2026-03-04T12:00:00Z</published>"
    "</entry></feed>",
    "json": json.dumps(
        {"items": [{"url": "/a?x=1&copy=2", "title": "Tide & time", "date_published": NOON.isoformat()}]}
    ),
    "sitemap": "<urlset><url><image:image><image:loc>/no.jpg</image:loc></image:image><loc>/a?x=1&amp;copy=2</loc>"
    "<news:news><news:title>Tide &amp; time</news:title><news:publication_date>2026-03-04T12:00Z"
    "</news:publication_date></news:news></url></urlset>",
}


@pytest.mark.parametrize(
    "pack", [str.encode, lambda text: gzip.compress(text.encode()), lambda text: text.encode("utf-16")]
)
@pytest.mark.parametrize("name", FORMATS)
def test_each_format_gives_the_address_the_title_and_the_time(name, pack):
    (entry,) = read_links(pack(FORMATS[name]), BASE)
    assert (entry.url, entry.text, entry.published) == ("https://example.org/a?x=1&copy=2", "Tide & time", NOON)


def test_a_web_page_is_no_feed_even_if_it_speaks_of_one():
    with pytest.raises(MarkupError, match="not a feed"):
        read_links(b"<html><body><rss ><item><link>/a</link></item>", BASE)


def test_entities_that_a_feed_defines_are_not_expanded():
    feed = (
        b'<!DOCTYPE rss [<!ENTITY x SYSTEM "file:///etc/hostname">]><rss><item><title>&x;</title><link>/a</link></item>'
    )
    assert read_links(feed, BASE)[0].text == "&x;"


@given(st.lists(st.text(st.characters(categories=["L", "N", "P"], exclude_characters="&"), min_size=1), max_size=5))
def test_no_title_loses_an_item(titles):
    items = "".join(f"<item><title>{escape(title)}</title><link>/{n}</link></item>" for n, title in enumerate(titles))
    assert [entry.text for entry in read_links(f"<rss>{items}</rss>".encode(), BASE)] == titles


@given(st.sampled_from(list(FORMATS.values())), st.integers(0, 300), st.integers(0, 30), st.binary(max_size=4))
def test_a_damaged_feed_gives_web_addresses_or_nothing(text, at, length, junk):
    feed = read_feed(text.encode()[:at] + junk + text.encode()[at + length :], BASE)
    assert feed is None or all(entry.url.startswith("http") for entry in feed.entries)


@pytest.mark.parametrize(
    "feed",
    [
        '<feed xml:base="/news/"><entry><link href="a?x=1&amp;y=2"/></entry></feed>',
        "<feed><entry><link rel=ALTERNATE href=/news/a?x=1&y=2 /></entry></feed>",
        "<rss><item><link>example.org/news/a?x=1&amp;y=2</link></item></rss>",
        "<rss><item><link>/news/a?x=1&amp;amp;y=2</link></item></rss>",
        "<rss><item><link>&lt;![CDATA[/news/a?x=1&y=2]]&gt;</link></item></rss>",
        '<rss><item><media:thumbnail url="a.jpg"><link>/news/a?x=1&y=2</link></item></rss>',
        "<rss><item><link>https://example.org/</link><guid>https://example.org/news/a?x=1&y=2</guid></item></rss>",
    ],
)
def test_an_untidy_link_leads_where_it_was_meant_to(feed):
    assert [entry.url for entry in read_links(feed.encode(), BASE)] == ["https://example.org/news/a?x=1&y=2"]


def test_every_member_of_a_gzip_file_is_read():
    packed = gzip.compress(b"<urlset><url><loc>/a</loc></url>") + gzip.compress(b"<url><loc>/b</loc></url></urlset>")
    assert len(read_links(packed + bytes(4), BASE)) == 2


def test_the_usual_dates_of_rss_are_read_as_the_general_reader_reads_them():
    chance = random.Random(1)
    for _ in range(2000):
        month, year = chance.choice(_feeds._MONTHS), chance.randint(2000, 2099)
        day = f"{chance.randrange(33):0{chance.choice('12')}} {month} {year}"
        time = ":".join(f"{chance.choice([0, chance.randrange(most)]):02}" for most in (25, 60, 61))
        zone = chance.choice(["GMT", f"{chance.choice('+-')}{chance.randrange(15):02}{chance.choice(['00', '30'])}"])
        text = f"{chance.choice(['Mon', 'Tue', 'Wed', 'Thu', 'Fri', 'Sat', 'Sun'])}, {day} {time} {zone}"
        quick, general = _feeds._moment([text]), parse_date(text, Conventions())
        assert (quick and quick.isoformat()) == (general and general.value.isoformat()), text
