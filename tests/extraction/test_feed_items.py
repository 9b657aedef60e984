"""Which elements of a feed are an entry's own, and how they are read."""

from dataclasses import replace
from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from newsbeat import read_links
from newsbeat.extraction import read_feed
from newsbeat.records import Entry

SITE = "https://example.org"
NOON = datetime(2026, 3, 4, 12, tzinfo=UTC)
OTHERS = (
    "<link>/no</link><title>No</title><pubDate>1 Jan 2001</pubDate><dc:creator>No One</dc:creator>"
    "<category>no</category><loc>/no</loc><updated>2001-01-01</updated><author><name>No One</name></author>"
)
FOREIGN = [
    *(f"<{tag}>{OTHERS}</{tag}>" for tag in ("x:related", "source", "related", "video:video", "contributor")),
    f'<media:content url="a.jpg">{OTHERS}</media:content>',
    f"<x:a><x:a></x:a>{OTHERS}</x:a>",
    f"<x:list><item>{OTHERS}</item><entry>{OTHERS}</entry><url>{OTHERS}</url></x:list>",
    f"<x:item>{OTHERS}</x:item>",
    "<x:link>/no</x:link><x:date>2001-01-01</x:date><x:creator>No One</x:creator><x:title>No</x:title>",
    '<link xmlns="urn:x">/no</link><atom:link xmlns:atom="urn:x" href="/no"/>',
    '<link rel="related">/no</link><atom:link rel="replies" href="/no"/>',
    "<contributor><name>No One</name></contributor><dc:contributor>No One</dc:contributor>",
    '<media:thumbnail url="left-open.jpg">',
    "<image:image><image:loc>/no</image:loc><image:title>No</image:title></image:image>",
]
OWN = {
    "<rss><channel><item>{}</item></channel></rss>": [
        "<link>/a</link>",
        "<title>Tide</title>",
        "<pubDate>Wed, 04 Mar 2026 12:00:00 GMT</pubDate>",
    ],
    "<feed><entry>{}</entry></feed>": [
        '<link href="/a"/>',
        '<title type="xhtml"><div>T<b>id</b>e</div></title>',
        "<published>2026-03-04T12:00:00Z</published>",
    ],
    '<urlset xmlns:g="http://www.google.com/schemas/sitemap-news/0.9"><url>{}</url></urlset>': [
        "<loc>/a</loc>",
        "<g:news><g:publication><g:name>Gazette</g:name></g:publication><g:title>Tide</g:title>"
        "<g:publication_date>2026-03-04T12:00Z</g:publication_date></g:news>",
    ],
}


def entries(text):
    return [replace(each, guid="") for each in read_links(text.encode(), f"{SITE}/feed")]


@pytest.mark.parametrize("form", OWN)
@given(st.data())
def test_nothing_in_an_extension_is_taken_for_the_entry_s_own(form, data):
    parts = data.draw(st.permutations(OWN[form] + data.draw(st.lists(st.sampled_from(FOREIGN), max_size=4))))
    assert entries(form.format("".join(parts))) == [Entry(f"{SITE}/a", "Tide", NOON)]


@pytest.mark.parametrize(
    "people",
    [
        "<author><name>Ann Lee</name><email>a@example.org</email><title>Editor</title></author><author>"
        "<x:employer><name>Acme</name></x:employer><name>Bo Ek</name></author>",
        '<d:creator xmlns:d="http://purl.org/dc/elements/1.1/">Ann Lee</d:creator>'
        '<creator xmlns="http://purl.org/dc/elements/1.1/">Bo Ek</creator>',
        "<dc:creator><rdf:Seq><rdf:li>Ann Lee</rdf:li><rdf:li>Bo Ek</rdf:li></rdf:Seq></dc:creator>",
    ],
)
def test_authors_are_their_names_alone(people):
    (entry,) = entries(f"<rss><item>{people}<link>/a</link></item></rss>")
    assert (entry.authors, entry.text) == (("Ann Lee", "Bo Ek"), "")


def test_each_level_s_base_counts_from_the_one_around_it_and_ends_with_its_element():
    feed = (
        '<a:feed xmlns:a="http://www.w3.org/2005/Atom" xml:base="/news/"><a:link rel="next" xml:base="p/" href="2"/>'
        '<a:entry xml:base="2026/"><a:link xml:base="03/" href="a"/></a:entry>'
        '<a:entry xml:base="2026/"><a:content xml:base="/no/"/><a:link href="b"/></a:entry>'
        '<a:entry><a:link href="c"/></a:entry></a:feed>'
    )
    assert [entry.url for entry in entries(feed)] == [f"{SITE}/news/{path}" for path in ("2026/03/a", "2026/b", "c")]
    assert read_feed(feed.encode(), SITE).older == f"{SITE}/news/p/2"
    rss = '<rss xml:base="/a/"><channel xml:base="b/"><item xml:base="c/"><link>d</link></item></channel></rss>'
    assert entries(rss)[0].url == f"{SITE}/a/b/c/d"


def test_items_and_elements_that_are_left_open_cost_no_entry():
    feed = "<rss><channel><item><title>A<link>/a<item><enclosure url=x><link>/b</link><item><link>/c</link></item>"
    assert [entry.url for entry in entries(feed)] == [f"{SITE}/{name}" for name in "abc"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Wed, 04 Mar 26 12:00:00 GMT", NOON),
        ("4 Mar 26 07:00 EST", NOON),
        ("Wednesday, 04-Mar-26 12:00:00 GMT", NOON),
        ("26-03-04T12:00:00Z", NOON),
        ("Thu, 04 Mar 99 13:00:00 +0100", NOON.replace(year=1999)),
        ("Wed, 04 Mar 26", datetime(2026, 3, 4)),
        ("26-03-04 12:00", None),
    ],
)
def test_a_year_may_have_two_digits(text, expected):
    assert entries(f"<rss><item><link>/a</link><pubDate>{text}</pubDate></item></rss>")[0].published == expected
