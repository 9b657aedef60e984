import json
from dataclasses import replace

import pytest

from newsbeat import extract
from newsbeat.extraction import Rules, read_page, slim_page
from newsbeat.extraction._boilerplate import hash_of
from newsbeat.records import Entry, LearntRule, Page, Part, Rule

from support.clock import START
from support.paper import as_html, page, paragraphs, story
from support.reading import URL, read

TEXT = paragraphs("links", 4)
REPORT = {"url": "https://port.example/report", "text": "the report"}
BOAT = {"url": "https://gazette.example/boat.jpg", "caption": "The ferry leaves.", "credit": "Osk Tarn"}
CAPTION = '<figcaption>The ferry leaves. Photo: <a href="/osk">Osk Tarn</a></figcaption>'
FIGURE = f'<figure><img src="/boat.jpg">{CAPTION}</figure>'


def citing(href, words="the report", at=0):
    return f'<p>{TEXT[at]} So says <a href="{href}">{words}</a>.</p>'


HTML = citing(REPORT["url"]) + FIGURE + as_html(TEXT[1:])


def test_links_are_whole_addresses_in_order_and_each_once():
    hrefs = ["../b?x=1&amp;y=2", "//port.example/a#top", "https://port.example/a", "#note", f"{URL}#note",
             "mailto:a@b.example", "javascript:go()", " https://app.example/#/case/7 "]  # fmt: skip
    body = "".join(citing(href, f"<b>source</b>\n{at}", at % 4) for at, href in enumerate(hrefs))
    assert read(story(body=body)).links == [
        {"url": "https://gazette.example/b?x=1&y=2", "text": "source 0"},
        {"url": "https://port.example/a", "text": "source 1"},
        {"url": "https://app.example/#/case/7", "text": "source 7"},
    ]


def test_only_the_body_s_links_count():
    related = '<aside class="related"><a href="/other">Another story on the ferry</a></aside>'
    top = '<p class="byline">By <a href="/wren">Wren Quill</a></p>'
    article = read(story(top, HTML + related, '<footer><a href="/about">About</a></footer>'))
    assert (article.links, article.sources["links"]) == ([REPORT], "page")
    assert read(story(top, HTML), markdown=True).links == [REPORT]


def test_boilerplate_takes_its_links_with_it():
    html, rules = (
        story(body=HTML + citing("/give", "our editor", 3)),
        Rules(furniture=frozenset({hash_of(f"{TEXT[3]} So says our editor.")})),
    )
    assert len(read(html).links) == 2 and read(html, rules).links == [REPORT]


def test_the_page_s_base_counts_and_without_an_address_only_whole_ones_do():
    html = story(body=HTML + citing("a", "a note"), head='<base href="/files/">')
    assert read(html).links[1]["url"] == "https://gazette.example/files/a" and extract(html).links == [REPORT]


@pytest.mark.parametrize(
    "rules",
    [
        Rules({"body": (".nothing", ".own > p")}),
        Rules({"body": (Rule(".own", without="figure, .plug"),)}),
        Rules(learnt=(LearntRule("body", Rule(".own", without="figure, .plug"), START),)),
    ],
)
def test_a_rule_s_body_has_its_own_links_and_pictures(rules):
    other = citing("/other") + as_html(paragraphs("longer", 9))
    article = read(
        story(body=other, after=f'<div class="own">{HTML}<div class="plug">{citing("/shop")}</div></div>'), rules
    )
    assert (article.links, article.images) == ([REPORT], [BOAT])


def rich_text(link):
    picture = {"type": "image", "url": "/boat.jpg", "caption": BOAT["caption"], "credit": BOAT["credit"]}
    return [link, picture, *({"type": "paragraph", "text": each} for each in TEXT[1:])]


OPENING = {"type": "text", "text": TEXT[0] + " See "}


@pytest.mark.parametrize(
    "body",
    [
        HTML,
        rich_text({"type": "paragraph", "text": citing(REPORT["url"])}),
        rich_text(
            {
                "type": "p",
                "content": [
                    OPENING,
                    {"type": "hyperlink", "data": {"uri": REPORT["url"]}, "content": [{"value": "the report"}]},
                ],
            }
        ),
        rich_text(
            {
                "type": "p",
                "content": [
                    OPENING,
                    {"text": "the report", "marks": [{"type": "link", "attrs": {"href": REPORT["url"]}}]},
                ],
            }
        ),
        rich_text(
            {
                "children": [OPENING, {"text": "the report", "marks": ["k"]}],
                "markDefs": [{"_key": "k", "href": REPORT["url"]}],
            }
        ),
    ],
)
def test_a_body_from_data_has_links_and_pictures(body):
    article = read(page(f"<script>window.data = {json.dumps({'story': {'body': body}})}</script>"))
    assert (article.sources["body"], article.links, article.images) == ("embedded json", [REPORT], [BOAT])


def test_a_feed_s_text_has_them():
    counter = '<img src="https://feeds.example/n/1" width="1" height="1">'
    entry = Entry(URL, "Ferry", content=f'{HTML}<p>{TEXT[0]} <a href="/more">Read more</a></p>{counter}')
    article = read_page(Page(URL, b"", START, 0, entry), Rules()).article
    assert (article.links, article.images, article.sources["links"]) == ([REPORT], [BOAT], "feed")


def test_later_pages_add_theirs():
    more = citing("/second", at=1) + citing(REPORT["url"], at=2) + citing(URL, at=3) + FIGURE + '<img src="/quay.jpg">'
    first, second = (slim_page(story(body=each).encode(), URL, START, None, Rules()) for each in (HTML, more))
    article = read_page(replace(first, parts=(Part(f"{URL}?page=2", second.html),)), Rules()).article
    assert [each["url"][-6:] for each in article.links + article.images] == ["report", "second", "at.jpg", "ay.jpg"]


def test_a_site_s_keys_are_taken_out_of_both():
    key = "s3cr3tk3y0123456789"
    html = story(
        body=citing(f"/a?token={key}", key) + FIGURE.replace("leaves", key).replace(".jpg", f".jpg?token={key}") + HTML
    )
    assert key in str(read(html).links) and key in str(read(html).images)
    assert key not in str(read(html).without_keys(frozenset({key})).to_dict())
