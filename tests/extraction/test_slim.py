import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from newsbeat import extract
from newsbeat.extraction import Rules, read_page, slim_page
from newsbeat.markup import parse

from support.clock import START
from support.paper import as_html, page, paragraphs, story

URL = "https://example.org/news/1"
TEXT = as_html(paragraphs("slim"))
LINKS = "".join(f'<a href="/{number}">GONE</a>' for number in range(6))


def slimmed(html, **fields):
    return slim_page(html.encode(), URL, START, None, Rules(fields)).html.decode()


@pytest.mark.parametrize(
    "part",
    [
        "<script>GONE()</script>",
        "<style>.GONE{}</style>",
        "<!-- GONE -->",
        '<svg><path d="GONE"/></svg>',
        '<link rel="stylesheet" href="GONE.css">',
        f'<img src="data:image/png;base64,{"GONE" * 40}">',
        f"<header>{LINKS}</header>",
        f'<div id="header"><h1 class="site-title"><a href="/">GONE</a></h1>{LINKS}</div>',
        "<nav>GONE</nav>",
        f'<ul class="main-menu"><li>{LINKS}</li></ul>',
        "<footer>GONE</footer>",
        '<div class="footer">© GONE</div>',
        f'<section id="comments">{as_html(["GONE " * 90] * 9)}</section>',
        f'<div class="kommentare"><h1>9 Stimmen</h1>{as_html(["GONE " * 90] * 9)}</div>',
        f'<article class="comment"><p>{"GONE " * 90}</p></article>' * 3,
        '<ol class="comment-list"><li><span itemprop="author">GONE</span></li></ol>',
    ],
)
def test_what_is_not_the_story_goes(part):
    html = slimmed(story(after=part))
    assert "GONE" not in html and "Ferry service returns" in html


@pytest.mark.parametrize(
    "content",
    [
        f"<article><header>KEPT{LINKS}</header><h1>Title</h1>{TEXT}</article>",
        f"<article><h1>Title</h1>{TEXT}<footer>KEPT © {LINKS}</footer></article>",
        f'<div><h1>Title</h1>{TEXT}<div class="entry-footer">KEPT{LINKS}</div></div>',
        f"<div><h1>Title</h1>{TEXT}<footer>By KEPT</footer></div>",
        f"<div><h1>Title</h1>{TEXT}<footer><time>KEPT</time> © Agency {LINKS}</footer></div>",
        f'<main><h1>Title</h1>{TEXT}<nav aria-label="Tags">KEPT</nav></main>',
        f'<h1>Title</h1><div class="date-comments">KEPT, 3 comments</div>{TEXT}',
        f'<h1>Title</h1><div class="body comments-enabled">{TEXT}<ul>{"<li>KEPT" * 5}</ul></div>',
        f"<header><nav>{LINKS}</nav><h1>KEPT</h1></header>{TEXT}",
        f'<header>{LINKS}<ol class="breadcrumbs"><li>KEPT</li></ol></header><h1>Title</h1>{TEXT}',
        f'<nav aria-label="Breadcrumb">KEPT</nav><h1>Title</h1>{TEXT}',
        f'<h1>Title</h1>{TEXT}<footer><script type="application/ld+json">{{"name": "KEPT"}}</script></footer>',
        f'<h1>Title</h1><div class="comment">{TEXT}<p>KEPT</p></div>',
        f'<div class="has-comments"><h1>Title</h1><span data-by="KEPT"></span>{TEXT}</div>',
        f'<h1>Title</h1><p>Write srcset="KEPT {"x" * 90}" in the tag.</p>{TEXT}',
    ],
)
def test_what_may_be_the_story_stays(content):
    assert "KEPT" in slimmed(page(content))


def test_what_a_rule_matches_stays_even_in_the_page_frame():
    html = story(after='<footer><i class="desk">Night desk</i></footer>')
    assert "Night desk" not in slimmed(html) and "Night desk" in slimmed(html, authors=(".desk",))


def test_a_rule_may_read_a_long_script():
    code = "var a = 1; " * 60
    assert code in slimmed(f"<script id=data>{code}</script>", title=("#data",))


def test_long_json_ld_stays_when_its_type_is_written_with_an_entity():
    data = json.dumps({"@type": "NewsArticle", "description": "KEPT " * 200})
    assert "KEPT" in slimmed(f'<script type="application/ld&#x2B;json">{data}</script>{TEXT}')


def test_a_selector_by_position_finds_the_same_element_as_in_a_browser():
    html = page(f"<nav>menu</nav><script>x()</script><div>one</div><div>two</div>{TEXT}")
    assert parse(slimmed(html).encode()).css_first("body > :nth-child(4)").text() == "two"


def test_the_slim_page_says_that_it_is_utf8():
    html = slimmed(story(head='<meta http-equiv="Content-Type" content="text/html; charset=koi8-r">'))
    assert '<meta charset="utf-8">' in html and "koi8" not in html


def test_json_stays_as_inert_data_only_where_the_text_is_nowhere_else():
    data = json.dumps({"article": {"body": TEXT}}).replace("</", "<\\/")
    script = f"<script>window.__STATE__ = {data}; start()</script>"
    html = slimmed(page(f"<div id=app></div>{script}"))
    assert "start()" not in html and extract(html, URL).body == "\n\n".join(paragraphs("slim"))
    assert "<script" not in slimmed(story(body=as_html(paragraphs("shown", 8)), after=script))


PARTS = [TEXT, "<h1>Title</h1>", f"<nav>{LINKS}</nav>", "<script>a<b</script>", '<p class="byline">By Wren Quill</p>',
         "<footer>© 2020</footer>", '<div id="comments"><p>Me too.</p></div>', "<time>3 May 2020</time>", "<br>",
         f"<aside>{TEXT}</aside>", "<!-- x -->", "loose text", "<style>p{}</style>"]  # fmt: skip
TREES = st.recursive(
    st.sampled_from(PARTS),
    lambda inner: st.builds(
        lambda tag, parts: f"<{tag}>{''.join(parts)}</{tag}>",
        st.sampled_from(["div", "article", "main", "section"]),
        st.lists(inner, max_size=5),
    ),
    max_leaves=12,
)


@given(TREES)
def test_a_page_and_its_slim_page_give_the_same_article(content):
    html = page(content)
    stored = slim_page(html.encode(), URL, START, None, Rules())
    assert read_page(stored, Rules()).article == extract(html, URL, fetched=START)
