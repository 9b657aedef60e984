import json
from html import escape

import pytest
from hypothesis import given
from hypothesis import strategies as st

from newsbeat import extract, read_links
from newsbeat.extraction import Rules, read_page
from newsbeat.extraction._joining import joined
from newsbeat.records import Entry, Page

from support.clock import START
from support.paper import as_html, page, paragraphs, story

URL, TITLE = "https://gazette.example/news/55501", "Ferry service returns"
TEXT = ["Fares of < £5 & more are back, the council said.", *paragraphs(TITLE, 3)]
HTML = as_html(map(escape, TEXT))
RSS = f"<rss><channel><item><title>{TITLE}</title><link>{URL}</link>{{}}</item></channel></rss>"
ATOM = f'<feed xmlns="http://www.w3.org/2005/Atom"><entry><title>{TITLE}</title>{{}}<link href="{URL}"/></entry></feed>'
PLAIN = "\n\n".join(TEXT)


def article_of(entry, **options):
    return read_page(Page(URL, b"", START, 0, entry), Rules(), **options).article


def as_json(**values):
    return json.dumps({"items": [{"url": URL, "title": TITLE, **values}]})


FEEDS = {
    "CDATA": RSS.format(f"<description>Boats.</description><content:encoded><![CDATA[{HTML}]]></content:encoded>"),
    "escaped": RSS.format(f"<content:encoded>{escape(HTML)}</content:encoded>"),
    "escaped by number": RSS.format(f"<c:encoded>{escape(HTML).replace('&lt;', '&#60;')}</c:encoded>"),
    "not escaped": RSS.format(f"<description>{HTML}</description>"),
    "all in the description": RSS.format(f"<description>{escape(HTML)}</description>"),
    "plain text": RSS.format(f"<yandex:full-text>{escape(PLAIN)}</yandex:full-text>"),
    "beside a picture's": RSS.format(
        f"<media:content><media:description>A boat.</media:description></media:content><body>{HTML}</body>"
    ),
    "Atom html": ATOM.format(f'<summary>Boats.</summary><content type="html">{escape(HTML)}</content>'),
    "Atom xhtml": ATOM.format(
        f'<content type="xhtml"><div xmlns="http://www.w3.org/1999/xhtml">{HTML}</div></content>'
    ),
    "Atom text": ATOM.format(f'<content type="text">{escape(PLAIN)}</content>'),
    "JSON html": as_json(content_html=HTML, summary="Boats."),
    "JSON text": as_json(content_text=PLAIN),
}


@pytest.mark.parametrize("name", FEEDS)
def test_the_whole_text_is_read_however_a_feed_holds_it(name):
    (entry,) = read_links(FEEDS[name].encode(), URL)
    article = article_of(entry)
    assert (article.title, article.body, article.partial, article.sources["body"]) == (TITLE, PLAIN, False, "feed")


@pytest.mark.parametrize(
    ("ending", "left", "partial"),
    [
        (f'<p><a href="{URL}#more-1">Continue reading »</a></p>', "", True),
        (f'<p>It sails at six. <a href="{URL}">Read more</a></p>', "It sails at six.", True),
        ("<p>It sails at six […]</p>", "It sails at six […]", True),
        (f'<p>The post <a href="{URL}">{TITLE}</a> appeared first on The Gazette.</p>', "", False),
        ('<figure><img src="/a.jpg"><figcaption>A boat.</figcaption></figure>', "", False),
        ("<p>Read more books, the mayor told the pupils.</p>", "Read more books, the mayor told the pupils.", False),
    ],
)
def test_what_a_feed_adds_to_a_text_is_left_out_and_a_cut_is_marked(ending, left, partial):
    article = article_of(Entry(URL, TITLE, content=f"<h1>{TITLE}</h1>{HTML}{ending}"))
    assert (article.body, article.partial) == (f"{PLAIN}\n\n{left}".strip(), partial)


def test_a_summary_that_is_given_as_the_content_too_is_a_summary():
    assert article_of(Entry(URL, TITLE, summary=TEXT[1], content=f"<p>{TEXT[1]}</p>")).partial


def test_an_entry_keeps_its_links_in_markdown():
    entry = Entry(URL, TITLE, content='<p>See the <a href="/times">timetable</a> for more.</p>')
    assert article_of(entry, markdown=True).body == "See the [timetable](https://gazette.example/times) for more."


@given(st.lists(st.sampled_from(["<description>", "</description>", "<![CDATA[", "]]>", "<p>", "&lt;", "a", "<item>"])))
def test_no_text_costs_the_next_entry_its_own(pieces):
    junk = "".join(pieces) + "]]>"
    feed = RSS.format(f"{junk}</item><item><link>{URL}2</link><description>Boats.</description>")
    assert (URL + "2", "Boats.") in [(each.url, each.summary) for each in read_links(feed.encode(), URL)] or (
        "<item>" in pieces
    )


LOCKED = '<script type="application/ld+json">{"@type": "NewsArticle", "isAccessibleForFree": false%s}</script>'


@pytest.mark.parametrize(
    ("html", "partial"),
    [
        (story(), False),
        (story(body=as_html(paragraphs(1, 12)), head=LOCKED % ""), False),
        (story(body=as_html(paragraphs(1, 12)), head=LOCKED % ', "wordCount": 2000'), True),
        (story(body=as_html(paragraphs(1, 1)), head=LOCKED % ""), True),
        (story(after='<div class="paywall">Subscribe to read on</div>'), True),
        (page('<div id="root"></div>'), True),
        (story(body='<video src="/a.mp4"></video>'), False),
    ],
)
def test_a_page_is_partial_only_where_it_is_known_to_lack_text(html, partial):
    assert extract(html, URL).partial is partial


@given(st.lists(st.integers(1, 4), min_size=2, max_size=5), st.booleans(), st.booleans())
def test_joining_keeps_each_paragraph_once_and_in_order(sizes, with_standfirst, with_note):
    pages = [paragraphs(number, size) for number, size in enumerate(sizes)]
    top, foot = ["Boats are back."] * with_standfirst, ["Wren Quill writes on ports."] * with_note
    text = ""
    for each in pages:
        text = joined(text, "\n\n".join([*top, *each, *foot]))
    whole = "\n\n".join([*top, *(line for each in pages for line in each), *foot])
    assert text == whole == joined("\n\n".join([*top, *pages[0], *foot]), whole)


def test_only_the_last_few_lines_are_taken_for_what_a_feed_adds():
    article = article_of(Entry(URL, TITLE, content=HTML + "<p>" + f'<a href="{URL}">Here</a><br>' * 50))
    assert article.body.count("Here") == 46


@pytest.mark.parametrize("html", ["", page('<div id="app"></div>', lang="en")], ids=["no page", "an empty page"])
def test_the_language_is_that_of_the_feed_s_text(html):
    text = "Die Fähre fährt ab Montag wieder zu den Inseln, teilte die Gemeinde nach einer langen Sitzung mit."
    (entry,) = read_links(RSS.format(f"<content:encoded>{text}</content:encoded>").encode(), URL)
    article = read_page(Page(URL, html.encode(), START, 0, entry), Rules()).article
    assert (article.language, article.sources["language"]) == ("de", "feed")
