import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from newsbeat.extraction import Doubt, Rules, read_page, slim_page
from newsbeat.extraction._story_score import WEIGHTS_FILE
from newsbeat.records import Entry

from support.clock import START
from support.other_pages import WEBSITE, landing_page, linked_data, product_page
from support.paper import as_html, page, paragraphs, story, words

URL = "https://example.org/news/some-words-of-a-title-7001"
MUG = "Enamel camping mug with a lid"
OFFER = linked_data(**{"@type": "Product", "name": MUG, "offers": {"price": "12.50"}})
BYLINE = '<p class="byline">By Wren Quill</p><time datetime="2026-03-03">3 March 2026</time>'
TITLES = "".join(f'<h3><a href="/{n}">Another headline about ferry number {n}</a></h3>' for n in range(8))
UPDATES = "".join(
    f'<div class="update-{n}"><time>1{n}:05</time><h3>{words(n, 3)}</h3><p>{words((n, 1), 14)}.</p></div>'
    for n in range(9)
)
TEASERS = "".join(
    f'<div><div><a href="/{n}">{words(n, 8)}</a></div><p>{words((n, 1), 18)}…</p><i>{n + 1} May 2026</i></div>'
    for n in range(12)
)


def reading(html, vouched=False, entry=None, url=URL):
    return read_page(slim_page(html.encode(), url, START, entry, Rules()), Rules(), vouched=vouched)


OTHERS = {
    "a product by its type": (product_page('<meta property="og:type" content="product">'), "shop_page"),
    "a product by its offer": (product_page(OFFER), "shop_page"),
    "a product by its basket": (
        product_page(top='<p>12,50 €</p><form><input name="quantity"><button>Kaufen</button></form>'),
        "shop_page",
    ),
    "a service": (landing_page("Dental care"), "standing_page"),
    "a service in another script": (landing_page("Грузовые перевозки", lang="ru"), "standing_page"),
    "a job": (product_page(linked_data(**{"@type": "JobPosting", "title": MUG})), "standing_page"),
    "a section whose titles are no headings": (page(f"<h1>Transport</h1>{TEASERS}", title="Transport"), "listing"),
    "the same under a long title": (
        page(f"<h1>All the latest on island transport</h1>{TEASERS}", title="All the latest on island transport"),
        "listing",
    ),
}


@pytest.mark.parametrize("name", OTHERS)
def test_these_are_refused_on_any_site(name):
    html, why = OTHERS[name]
    assert reading(html).refusal == why


@pytest.mark.parametrize("name", OTHERS)
def test_a_rule_a_feed_or_a_news_sitemap_speaks_for_a_page_and_an_ordinary_sitemap_does_not(name):
    html, why = OTHERS[name]
    spoken_for = [
        reading(html, True),
        *(reading(html, entry=each) for each in (Entry(URL, MUG), Entry(URL, "", START))),
    ]
    assert [each.doubt for each in spoken_for] == [None] * 3
    assert reading(html, entry=Entry(URL, modified=START)).refusal == why


STORIES = {
    "a bare press release": story(head=WEBSITE),
    "one with a single word for a headline": story(title="Schneechaos", lang="de"),
    "one with no heading": page(as_html(paragraphs("text"), "div"), title=""),
    "one that speaks as its firm": story(
        body=as_html(["Our new ferry is our gift to your island, and to our crew."] * 8)
    ),
    "a brief": story(BYLINE, as_html([f"The {words(1, 12)}."]), after=f"<div>{TITLES}</div>"),
    "a live blog": page(
        f"<h1>Storm closes the ferry port: live</h1>{UPDATES}", title="Storm closes the ferry port: live"
    ),
    "a round-up of other sites' pages": story(body=TEASERS.replace('href="/', 'href="https://elsewhere.example/')),
    "a review": product_page(OFFER, BYLINE),
    "a story beside a shop's basket": story(after='<aside><p>Mug</p><button class="add-to-cart">Buy</button></aside>'),
    "a video": story(
        "<video></video>",
        "<p>The first crossing, from the air.</p>",
        head='<meta property="og:type" content="video.other">',
    ),
    "a video among teasers": story(
        "<video></video>",
        "<p>The first crossing of the new ferry, from the air.</p>",
        f"<div>{TITLES}</div>",
        linked_data(**{"@type": "VideoObject", "name": "Ferry service returns to the outer islands"}),
    ),
    "a paywalled teaser": story(body=as_html(paragraphs(1, 1)) + '<div class="paywall">Subscribe to read on</div>'),
    "a declared story laid out like a landing page": landing_page(
        "How the islands got their ferry back", linked_data(**{"@type": "NewsArticle"})
    ),
}


@pytest.mark.parametrize("name", STORIES)
def test_these_need_no_word_from_their_site(name):
    read = reading(STORIES[name])
    assert read.not_story is None and read.doubt in (None, Doubt.BARE)


def test_the_site_decides_about_a_bare_story_a_blog_s_page_and_a_landing_page_with_a_headline():
    pages = (
        story(),
        story().replace("<body>", '<body class="page page-id-2">'),
        landing_page("We move your home with care"),
    )
    assert [(reading(html).refusal, reading(html).doubt) for html in pages] == [
        (None, Doubt.BARE),
        (None, Doubt.NO_POST),
        (None, Doubt.UNLIKE),
    ]


def test_a_page_with_article_metadata_is_not_weighed(monkeypatch):
    monkeypatch.delattr("newsbeat.extraction._story_verdict.story_score")
    assert reading(story(head=linked_data(**{"@type": "NewsArticle"}))).doubt is None


def test_no_mark_of_a_story_counts_against_a_page():
    weights = json.loads(WEIGHTS_FILE.read_bytes())
    assert min(weights[name] for name in ("date_shown", "author", "byline", "og_article")) >= 0


@settings(max_examples=40, derandomize=True, deadline=None)
@given(
    st.integers(1, 9),
    st.integers(2, 12),
    st.sampled_from(["article", "div", "main", "section"]),
    st.sampled_from(["h1", "h2", "div"]),
    st.sampled_from(["", WEBSITE]),
    st.sampled_from([URL, "https://example.org/about/x", "https://example.org/?p=1"]),
)
def test_a_headline_over_paragraphs_is_never_refused_by_its_own_evidence(length, count, box, heading, head, url):
    title = words(count, length)
    html = page(f"<{box}><{heading}>{title}</{heading}>{as_html(paragraphs(1, count))}</{box}>", head, title=title)
    assert reading(html, url=url).doubt is Doubt.BARE
